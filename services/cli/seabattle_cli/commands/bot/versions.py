"""The commands for the versions that an account has handed in."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from seabattle_contest import challengers, hand_ins
from seabattle_contest.hand_ins import Versions
from seabattle_contest.trials import NewTrial, start_trial
from seabattle_contest.uploads import (
    Purpose,
    preview_of,
)
from seabattle_errors import InputError
from seabattle_store.versions import Version
from seabattle_tournaments.runs import follow

from ...arenas import authors_account, authors_arena, versions_owner
from ...options import (
    ArenaUrl,
    Commands,
    Json,
)
from ...output import moment, print_json, print_table, short_hash
from ...progress import progress_bar
from ...reports import print_report
from ..contest.asking import NoQuestions
from ..contest.options import Reason
from ..contest.wording import window_in_words
from .hand_ins import (
    Account,
    ForAssignment,
    Wanted,
    agree_to_ruling,
    label_of,
    print_log,
    show_absences,
    show_preview,
)

app = Commands()


@app.command()
async def versions(
    wanted: Annotated[str | None, Argument(metavar="[VERSION]", help="Show this one's log.")] = None,
    account: Account = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """List the versions that an account has handed in."""
    async with authors_arena(account) as arena:
        bot = await versions_owner(arena, account)
        found = (
            Versions([await hand_ins.show_version(arena, bot, wanted)])
            if wanted
            else await hand_ins.list_versions(arena, bot)
        )
    if as_json:
        print_json(found.versions[0] if wanted else found)
        return
    if found.versions:
        _show_versions(found.versions, with_logs=bool(wanted))
    else:
        print(f"{bot} has handed nothing in.", file=sys.stderr)
    if found.desk and found.desk.deadline:
        print(f"\n{window_in_words(found.desk, bot)}")


@app.command()
async def choose(
    wanted: Wanted,
    account: Account = None,
    assignment: ForAssignment = None,
    reason: Reason = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Go back to an earlier version. It plays in the tournaments that start from now on."""
    async with authors_arena(account) as arena:
        bot = await versions_owner(arena, account, assignment)
        await agree_to_ruling(arena, [bot] if account else [], Purpose(assignment), yes=yes)
        version = await hand_ins.choose_version(arena, bot, wanted, assignment, reason)
        own = None if as_json else await preview_of(arena, version, assignment)
    if as_json:
        print_json(version)
        return
    if version.chosen:
        print(f"{label_of(version)} now plays for @{version.bot}.")
    show_absences(version)
    show_preview(version, own)


@app.command()
async def challenges(
    switch: Annotated[
        Literal["on", "off"] | None, Argument(metavar="[on|off]", help="Without it, only say how it is.")
    ] = None,
    account: Account = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Allow or forbid people's games against your hand-in, on the Play screen."""
    async with authors_arena(account) as arena:
        bot = await authors_account(arena, account)
        found = await (
            challengers.set_openness(arena, bot, challengers.Consent(switch == "on"))
            if switch
            else challengers.show_openness(arena, bot)
        )
    if as_json:
        print_json(found)
    elif not found.allowed:
        print(f"People may not play against the hand-in of @{bot}.")
    elif found.contest_allows:
        print(f"People may play against the hand-in of @{bot}.")
    else:
        print(f"@{bot} allows people's games against its hand-in, but its contest forbids them.")


@app.command()
async def download(
    wanted: Wanted,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="NAME-NUMBER.zip unless set.")] = None,
    account: Account = None,
    _: ArenaUrl = None,
) -> None:
    """Save a version's files as a zip."""
    async with authors_arena(account) as arena:
        version = await hand_ins.show_version(arena, bot := await versions_owner(arena, account), wanted)
        data = await hand_ins.version_files(arena, bot, version.version)
    if (file := file or Path(f"{bot}-{version.number}.zip")).exists():
        raise InputError(f"{file} exists already; name another file")
    file.touch(0o600)
    file.write_bytes(data)
    print(f"Wrote {file}")


@app.command()
async def trial(
    rival: Annotated[
        str, Argument(metavar="RIVAL", help="random, hunter, admiral, @NAME, or a version of your own.")
    ],
    version: Annotated[
        str | None, Option("--version", metavar="VERSION", help="Your side; the one that plays unless set.")
    ] = None,
    rules: Annotated[
        str | None,
        Option(
            metavar="R",
            help="A preset, with any options (salvo:shots=3), or a ruleset of your assignment's. "
            "Unless set, its first, or else traditional.",
        ),
    ] = None,
    games: Annotated[int, Option(metavar="N")] = 10,
    account: Account = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Play an unrated match of your hand-in on the arena, and wait for its result."""
    async with authors_arena(account) as arena:
        bot = await authors_account(arena, account)
        begun = await start_trial(arena, bot, NewTrial(rival, version, rules, games))
        with progress_bar(begun.id, quiet=as_json) as watch:
            played = await follow(arena, begun.id, watch)
        await print_report(arena, played, as_json=as_json)
    if not as_json:
        print(f"\nTo watch its games: {arena.web_address}/#/tournaments/{begun.id}")


def _show_versions(versions: Sequence[Version], *, with_logs: bool) -> None:
    rows = (
        [
            one.number,
            short_hash(one.version),
            moment(one.at),
            _status_of(one),
            one.language,
            one.files,
            one.filename,
        ]
        for one in versions
    )
    print_table([">version", "hash", "handed in", "status", "language", ">files", "from"], rows)
    for one in versions:
        if with_logs:
            print_log(f"\n{one.log}")
        if one.stays_off and (with_logs or one.chosen):
            print()
            show_absences(one)


def _status_of(version: Version) -> str:
    status = "accepted, plays" if version.chosen else version.status
    off = ", ".join(one.ladder for one in version.stays_off if one.check)
    return f"{status}, but not on {off}" if off else status
