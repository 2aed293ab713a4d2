"""`bot submit`, for one author or for a whole class."""

import re
import sys
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import count as numbers
from pathlib import Path
from typing import Annotated

import msgspec
from typer import Argument, Exit, Option

from seabattle_accounts.kinds import REGISTERED
from seabattle_contest import hand_ins
from seabattle_contest.accounts import everybody
from seabattle_contest.teams import list_teams
from seabattle_contest.uploads import (
    Outcome,
    Purpose,
    await_preview,
    await_verdict,
    preview_of,
    read_class,
    read_upload,
    submit_class,
    upload,
)
from seabattle_errors import InputError
from seabattle_runner.hand_ins.siblings import siblings_remark
from seabattle_store.versions import Version

from ...arenas import authors_account, authors_arena, gateway_address
from ...options import (
    ArenaUrl,
    Commands,
    Json,
    tidied,
)
from ...output import plain, print_json, print_table, short_hash, warn
from ...remote import open_remote
from ...settings import read_settings
from ..contest.asking import NoQuestions
from ..contest.options import Reason
from .hand_ins import (
    Account,
    ForAssignment,
    agree_to_ruling,
    label_of,
    print_log,
    show_absences,
    show_preview,
)

_PATIENCE_SECONDS = 5

_WHY_CHARACTERS = 160

_TROUBLE = re.compile(r"^FAIL|\berror\b|^\s*\w*(Error|Exception)\b")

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


async def _submit_one(path: Path, account: str | None, purpose: Purpose, *, yes: bool, as_json: bool) -> bool:
    packed = read_upload(path, read_settings().folder)
    async with authors_arena(account) as arena:
        bot = await authors_account(arena, account, purpose.assignment)
        await agree_to_ruling(arena, [bot] if account else [], purpose, yes=yes)
        version, follower = await upload(arena, bot, *packed, purpose), _Follower(quiet=as_json)
        version = await await_verdict(arena, version, follower.show)
        if not as_json:
            follower.show(version)
            kept = (await hand_ins.list_versions(arena, bot)).versions
            _show_verdict(version, next((one for one in kept if one.chosen), None))
        if version.status == "rejected" and (remark := siblings_remark(path)):
            warn(remark)
        own = await preview_of(arena, version, purpose.assignment) if version.status == "accepted" else None
        if own and own.previewing:
            if not as_json:
                print(f"Trying it for {own.name}. It counts even if you stop this.", file=sys.stderr)
            own = await await_preview(arena, version, own)
            follower.show(version := await hand_ins.show_version(arena, bot, version.version))
    if as_json:
        print_json(msgspec.to_builtins(version) | {"counts_for": own})
    else:
        show_preview(version, own)
    return version.status == "accepted"


async def _submit_class(
    path: Path, contest: str | None, purpose: Purpose, *, yes: bool, as_json: bool
) -> bool:
    settings = read_settings()
    async with open_remote(settings, gateway_address(settings)) as arena:
        students = (await everybody(arena, contest))[REGISTERED]
        teams = await list_teams(arena, contest, purpose.assignment)
        matches = read_class(path, settings.folder, students, teams)
        expected = {one.name for one in students} | {team.name for team in teams if team.members}
        expected -= {member for team in teams for member in team.members}
        bots = [match.account for match in matches if match.account and not match.problem]
        await agree_to_ruling(arena, bots, purpose, yes=yes)
        show = _class_progress(len(matches), quiet=as_json)
        outcomes = await submit_class(arena, matches, expected, show, purpose)
    if as_json:
        print_json({"entries": outcomes})
    else:
        _show_class(
            outcomes, {one.name: one.full_name for one in students} | {one.name: one.label for one in teams}
        )
    return all(outcome.status in ("accepted", "missing") for outcome in outcomes)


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
            print_log(version.log.removeprefix(self._shown).lstrip("\n"))
            self._shown = version.log


def _show_verdict(version: Version, playing: Version | None) -> None:
    if playing is None:
        then = f"@{version.bot} has no accepted version yet."
    elif playing.version == version.version:
        then = f"It plays as @{version.bot}."
    else:
        then = f"{label_of(playing)} plays on."
    print(f"{label_of(version)} is {version.status}. {then}", flush=True)
    show_absences(version)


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


def _show_class(outcomes: Sequence[Outcome], called: Mapping[str, str | None]) -> None:
    rows = (
        [one.bot, one.status, short_hash(one.version), called.get(one.bot or ""), one.entry, _why(one)]
        for one in outcomes
    )
    print_table(["bot", "status", "version", "who", "entry", "why"], rows)
    tally = Counter(outcome.status for outcome in outcomes)
    print("\n" + ", ".join(f"{times:,} {status}" for status, times in sorted(tally.items())) + ".")
    if renamed := [one for one in outcomes if one.renamed]:
        print("Canvas numbers a file that is sent again, so these have lost their numbers:")
        for one in renamed:
            print(
                plain(f"  {one.bot}: {', '.join(f'{old} is now {new}' for old, new in one.renamed.items())}")
            )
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
