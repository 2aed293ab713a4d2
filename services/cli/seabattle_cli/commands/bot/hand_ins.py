"""`bot submit`, and the other commands for an account's versions."""

import re
import sys
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count as numbers
from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument, Exit, Option

from seabattle_accounts.kinds import REGISTERED
from seabattle_arena.arena import RemoteArena
from seabattle_competition.events import MAIN
from seabattle_contest import hand_ins
from seabattle_contest.accounts import everybody
from seabattle_contest.coursework import OwnAssignment
from seabattle_contest.hand_ins import Versions
from seabattle_contest.trials import NewTrial, start_trial
from seabattle_contest.uploads import (
    Outcome,
    Purpose,
    await_preview,
    await_verdict,
    points_at_stake,
    preview_of,
    read_class,
    read_upload,
    submit_class,
    upload,
)
from seabattle_errors import InputError
from seabattle_store.versions import Version
from seabattle_tournaments.jobs.toolchains import Toolchains
from seabattle_tournaments.runs import follow

from ...arenas import authors_account, authors_arena, gateway_address
from ...options import (
    ArenaUrl,
    Commands,
    Json,
    tidied,
)
from ...output import count, moment, plain, print_json, print_table, short_hash, some_of
from ...progress import progress_bar
from ...reports import print_report
from ...settings import read_settings
from ...wiring import open_remote
from ..contest.asking import NoQuestions, go_ahead
from ..contest.options import Reason
from ..contest.wording import window_in_words
from .previews import preview_lines

_PATIENCE_SECONDS = 5
_WHY_CHARACTERS = 160
_TROUBLE = re.compile(r"^FAIL|\berror\b|^\s*\w*(Error|Exception)\b")

Account = Annotated[
    str | None, Option("--as", metavar="NAME", help="The account, if it is not the one in the arena's URL.")
]
Wanted = Annotated[str, Argument(metavar="VERSION", help="Its number, or its hash or the start of that.")]

ForAssignment = Annotated[
    str | None,
    Option(
        "--assignment",
        metavar="NAME",
        callback=tidied,
        help="The one that is due next unless set. The organiser may name one that has closed.",
    ),
]

app = Commands()


@app.command()
async def submit(
    path: Annotated[Path, Argument(metavar="PATH", help="A file, a folder, a zip or a tar.")],
    account: Account = None,
    is_class: Annotated[
        bool, Option("--class", help="It holds a whole class's work, an entry for each student.")
    ] = False,
    contest: Annotated[
        str | None, Option(metavar="NAME", callback=tidied, help="With --class, match only its accounts.")
    ] = None,
    assignment: ForAssignment = None,
    reason: Reason = None,
    yes: NoQuestions = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Hand in a bot for the arena to build and run, and wait for its check and its preview.

    Exits 1 if it is rejected.
    """
    if is_class and account:
        raise InputError("--class finds each entry's account by itself, so leave --as out")
    if contest and not is_class:
        raise InputError("an account has only one contest, so --contest is for --class")
    send, whose = (_submit_class, contest) if is_class else (_submit_one, account)
    raise Exit(0 if await send(path, whose, Purpose(assignment, reason), yes=yes, as_json=as_json) else 1)


@app.command()
async def versions(
    wanted: Annotated[str | None, Argument(metavar="[VERSION]", help="Show this one's log.")] = None,
    account: Account = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """List the versions that an account has handed in."""
    async with authors_arena(account) as arena:
        bot = await authors_account(arena, account)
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
        bot = await authors_account(arena, account)
        await _agree_to_ruling(arena, [bot] if account else [], Purpose(assignment), yes=yes)
        version = await hand_ins.choose_version(arena, bot, wanted, assignment, reason)
        own = None if as_json else await preview_of(arena, version, assignment)
    if as_json:
        print_json(version)
        return
    if version.chosen:
        print(f"{_label(version)} now plays for @{version.bot}.")
    _show_absences(version)
    _show_preview(version, own)


@app.command()
async def download(
    wanted: Wanted,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="NAME-NUMBER.zip unless set.")] = None,
    account: Account = None,
    _: ArenaUrl = None,
) -> None:
    """Save a version's files as a zip."""
    async with authors_arena(account) as arena:
        version = await hand_ins.show_version(arena, bot := await authors_account(arena, account), wanted)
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


@app.command()
async def toolchains(
    contest: Annotated[str | None, Option(metavar="NAME", help="The contest, if it is not your own.")] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Show the languages, Python packages and limits that an arena has for hand-ins."""
    async with authors_arena(None) as arena:
        (print_json if as_json else _show_toolchains)(await hand_ins.offered_toolchains(arena, contest))


async def _agree_to_ruling(arena: RemoteArena, bots: list[str], purpose: Purpose, *, yes: bool) -> None:
    if at_stake := await points_at_stake(arena, bots, purpose):
        each = [
            f"{bot} in {own.name}" + ("" if own.points is None else f" ({own.points:g})")
            for bot, own in at_stake.items()
        ]
        go_ahead(
            [f"This is a ruling. It takes back the points of {some_of(each)}, to grade them again."], yes=yes
        )


async def _submit_one(path: Path, account: str | None, purpose: Purpose, *, yes: bool, as_json: bool) -> bool:
    packed = read_upload(path, read_settings().folder)
    async with authors_arena(account) as arena:
        bot = await authors_account(arena, account)
        await _agree_to_ruling(arena, [bot] if account else [], purpose, yes=yes)
        version, follower = await upload(arena, bot, *packed, purpose), _Follower(quiet=as_json)
        version = await await_verdict(arena, version, follower.show)
        if not as_json:
            follower.show(version)
            kept = (await hand_ins.list_versions(arena, bot)).versions
            _show_verdict(version, next((one for one in kept if one.chosen), None))
        own = await preview_of(arena, version, purpose.assignment) if version.status == "accepted" else None
        if own and own.previewing:
            if not as_json:
                print(f"Trying it for {own.name}. It counts even if you stop this.", file=sys.stderr)
            own = await await_preview(arena, version, own)
            follower.show(version := await hand_ins.show_version(arena, bot, version.version))
    if as_json:
        print_json(msgspec.to_builtins(version) | {"counts_for": own})
    else:
        _show_preview(version, own)
    return version.status == "accepted"


async def _submit_class(
    path: Path, contest: str | None, purpose: Purpose, *, yes: bool, as_json: bool
) -> bool:
    settings = read_settings()
    async with open_remote(settings, gateway_address(settings)) as arena:
        students = (await everybody(arena, contest))[REGISTERED]
        matches = read_class(path, settings.folder, students)
        bots = [match.account for match in matches if match.account and not match.problem]
        await _agree_to_ruling(arena, bots, purpose, yes=yes)
        show = _class_progress(len(matches), quiet=as_json)
        outcomes = await submit_class(arena, matches, students, show, purpose)
    if as_json:
        print_json({"entries": outcomes})
    else:
        _show_class(outcomes)
    return all(outcome.status in ("accepted", "missing") for outcome in outcomes)


def _label(version: Version) -> str:
    return f"Version {version.number} ({short_hash(version.version)})"


def _print_log(log: str) -> None:
    for line in log.splitlines():
        print(plain(line.expandtabs()), flush=True)


class _Follower:
    """Prints a version's log as it grows."""

    def __init__(self, *, quiet: bool) -> None:
        self._quiet = quiet
        self._shown = ""
        self._tell_at: float | None = time.monotonic() + _PATIENCE_SECONDS

    def show(self, version: Version) -> None:
        if self._quiet:
            return
        if (
            version.status == "waiting"
            and not version.log
            and self._tell_at
            and time.monotonic() > self._tell_at
        ):
            print("Waiting for a worker. The arena keeps it even if you stop this.", file=sys.stderr)
            self._tell_at = None
        if version.log:  # Each new try of a version that waits begins with an empty one.
            _print_log(version.log.removeprefix(self._shown).lstrip("\n"))
            self._shown = version.log


def _show_verdict(version: Version, playing: Version | None) -> None:
    if playing is None:
        then = f"@{version.bot} has no accepted version yet."
    elif playing.version == version.version:
        then = f"It plays as @{version.bot}."
    else:
        then = f"{_label(playing)} plays on."
    print(f"{_label(version)} is {version.status}. {then}", flush=True)
    _show_absences(version)


def _show_preview(version: Version, own: OwnAssignment | None) -> None:
    """`own` is the assignment for which it counts. A bare `main` needs no word."""
    if own is None or (own.name == MAIN and not own.rules and version.chosen):
        return
    print(f"Version {version.number} counts for {own.name}.")
    for line in preview_lines(own):
        print(plain(f"  {line}"))
    if own.previewing:
        print("Its preview is not ready yet. For that: seabattle bot assignments")


def _show_absences(version: Version) -> None:
    for one in version.stays_off:
        if one.check:
            said = f"stays off the ladder {one.ladder}. Under {one.check.rules}, {one.check.problem}"
        else:
            said = f"waits to be checked for the ladder {one.ladder}, and joins it if it passes"
        instead = f" Version {one.instead} plays there." if one.instead else ""
        print(plain(f"Version {version.number} {said.rstrip('.')}.{instead}"))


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
            _print_log(f"\n{one.log}")
        if one.stays_off and (with_logs or one.chosen):
            print()
            _show_absences(one)


def _status_of(version: Version) -> str:
    status = "accepted, plays" if version.chosen else version.status
    off = ", ".join(one.ladder for one in version.stays_off if one.check)
    return f"{status}, but not on {off}" if off else status


def _class_progress(total: int, *, quiet: bool) -> Callable[[Outcome], None]:
    done = numbers(1)

    def show(outcome: Outcome) -> None:
        if not quiet:
            print(
                plain(f"{next(done)} of {total}: {outcome.entry} is {outcome.status}"),
                file=sys.stderr,
                flush=True,
            )

    return show


def _show_class(outcomes: Sequence[Outcome]) -> None:
    rows = ([one.bot, one.status, short_hash(one.version), one.entry, _why(one)] for one in outcomes)
    print_table(["bot", "status", "version", "entry", "why"], rows)
    tally = Counter(outcome.status for outcome in outcomes)
    print("\n" + ", ".join(f"{times:,} {status}" for status, times in sorted(tally.items())) + ".")
    if any(one.version and one.status == "rejected" for one in outcomes):
        print("For the whole of a reason: seabattle bot versions VERSION --as BOT")


def _why(outcome: Outcome) -> str:
    lines = outcome.log.splitlines()
    if outcome.status == "accepted" and not outcome.plays:
        return "it was handed in before, and a later choice plays; see `bot versions`"
    if outcome.status == "accepted" or not lines:
        return ""
    said = next((line for line in lines if _TROUBLE.search(line)), lines[0]).strip()
    return textwrap.shorten(said, _WHY_CHARACTERS, placeholder="…") if outcome.version else said


def _show_toolchains(offer: Toolchains) -> None:
    if offer.problem:
        print(plain(f"This arena cannot run hand-ins now: {offer.problem}."))
        return
    print_table(
        ["language", "toolchain"], ([name, ", ".join(tools)] for name, tools in offer.toolchains.items())
    )
    limits, packages = (
        offer.limits,
        ", ".join(f"{name}=={version}" for name, version in offer.packages.items()),
    )
    ladders = " or ".join(f"{name} ({', '.join(rules)})" for name, rules in offer.ladders.items())
    whose = "A version" if offer.assignment == MAIN else f"A version for {offer.assignment}"
    clocks = f"{offer.move_ms:,} ms for a move" + (
        f" and {offer.game_ms:,} ms for a game" if offer.game_ms else ""
    )
    claims = ", unless its bot.toml claims other rules" if offer.may_claim else ""
    paragraphs = (
        f"On {count(offer.workers, 'worker')}, a bot has {limits.memory_mb:,} MB of memory, "
        f"{limits.processes:,} processes and threads, {limits.scratch_mb:,} MB of scratch space, "
        f"and {limits.build_seconds:,} s to build.",
        f"{whose} must pass {', '.join(offer.rules)}{claims}. It has {clocks}."
        if offer.rules
        else f"{whose} must be able to play on an open ladder: {ladders}.",
        f"The built-ins {'may' if limits.built_ins else 'may not'} be imported. Python packages: {packages}",
    )
    for paragraph in paragraphs:
        print(f"\n{textwrap.fill(plain(paragraph), 100, break_on_hyphens=False)}")
