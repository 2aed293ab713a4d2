"""Sends a hand-in, or a whole class's work, from this machine to a gateway, and waits for the verdicts."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from seabattle_accounts.students import Student
from seabattle_arena.arena import RemoteArena
from seabattle_errors import ConflictError, InputError, TooManyError, UnavailableError
from seabattle_protocol import names
from seabattle_runner.hand_ins.archives import A_CLASS, ONE_BOT, Files, pack
from seabattle_runner.hand_ins.bounds import too_large
from seabattle_runner.hand_ins.folders import read_path
from seabattle_sdk.parameters import split_target
from seabattle_store.versions import UNFINISHED, Version

from .class_entries import Match, entries_of, match_entries
from .coursework import OwnAssignment, show_coursework
from .hand_ins import show_version
from .teams import Team

_AT_ONCE = 8
_POLL_SECONDS = 0.1
_LONGEST_POLL_SECONDS = 1
_PREVIEW_SECONDS = 300


def upload_of(name: str, files: Files) -> tuple[str, bytes]:
    """Give a filename and its bytes. Junk is left out here, so that it is not sent."""
    if len(files) == 1 and "/" not in (only := next(iter(files))) and files[only]:
        filename, data = only, files[only]
    else:
        filename, data = name if name.lower().endswith(".zip") else f"{name}.zip", pack(files)
    if len(data) > ONE_BOT.archive_bytes:
        raise too_large(filename, ONE_BOT.archive_bytes)
    return filename, data


def read_upload(path: Path, home: Path) -> tuple[str, bytes]:
    """Read a file or a folder. `home` has the arena's keys, so it is never sent."""
    if split_target(path.name)[1] and not path.exists():
        raise InputError(
            f'to hand in a class with parameters, write main = "{path.name[:200]}" in a bot.toml '
            "beside it, and hand in their folder"
        )
    file, _, kind = path.name.rpartition(":")
    if kind.isidentifier() and file.endswith(".py") and not path.exists():
        raise InputError(
            f"leave out :{kind[:60]}, and hand in the file or its folder; the arena finds the class"
        )
    return upload_of(path.resolve().name or "bot", read_path(path, leaving_out=[home]))


class Purpose(NamedTuple):
    """What a hand-in is for, if not the assignment that is due next, and why the organiser makes it."""

    assignment: str | None = None
    reason: str | None = None


async def points_at_stake(
    arena: RemoteArena, bots: Iterable[str], purpose: Purpose
) -> dict[str, OwnAssignment]:
    """Give, by account, the assignment whose points a hand-in by the organiser would take back."""
    found = {bot: await _own(arena, bot, purpose.assignment) for bot in bots}
    return {bot: own for bot, own in found.items() if own and own.frozen and own.most_points is not None}


async def _own(arena: RemoteArena, bot: str, assignment: str | None) -> OwnAssignment | None:
    found = await show_coursework(arena, bot)
    return next((one for one in found.assignments if one.name == (assignment or found.present)), None)


async def upload(
    arena: RemoteArena, bot: str, filename: str, data: bytes, purpose: Purpose, *, go_back: bool = True
) -> Version:
    names.check_name(bot)
    query = {
        "filename": filename,
        "go_back": go_back,
        **purpose._asdict(),
    }
    path = ("api", "bots", bot, "versions")
    version: Version = await arena.api.call("POST", *path, gives=Version, body=data, query=query, once=True)
    return version


async def await_verdict(
    arena: RemoteArena, version: Version, watch: Callable[[Version], None] = lambda _: None
) -> Version:
    """Wait for it, through a restart too, unless the arena says at once that it cannot build it now."""
    if version.status == "waiting" and version.log:
        return version
    pauses = _pauses()
    while version.status in UNFINISHED:
        watch(version)
        await asyncio.sleep(next(pauses))
        with suppress(UnavailableError):
            version = await show_version(arena, version.bot, version.version)
    return version


async def preview_of(arena: RemoteArena, version: Version, assignment: str | None) -> OwnAssignment | None:
    """Give that assignment, or else the one that is due next, if this is the version that counts there."""
    own = await _own(arena, version.bot, assignment)
    return own if own and own.hand_in and own.hand_in.version == version.version else None


async def await_preview(arena: RemoteArena, version: Version, own: OwnAssignment) -> OwnAssignment | None:
    """Wait for it, through a restart too, but not for ever. It is None once another version counts."""
    found: OwnAssignment | None = own
    with suppress(TimeoutError):
        async with asyncio.timeout(_PREVIEW_SECONDS):
            for seconds in _pauses():
                if not (found and found.previewing):
                    break
                await asyncio.sleep(seconds)
                with suppress(UnavailableError):
                    found = await preview_of(arena, version, own.name)
    return found


def _pauses() -> Iterator[float]:
    seconds = _POLL_SECONDS
    while True:
        yield (seconds := min(seconds * 1.05, _LONGEST_POLL_SECONDS))


@dataclass
class Outcome:
    """`entry` is its name in the folder or archive. An account that has none is `missing`."""

    bot: str | None
    entry: str | None
    status: Literal["accepted", "rejected", "waiting", "unmatched", "missing"]
    version: str | None = None
    log: str = ""
    plays: bool = False
    renamed: dict[str, str] = field(default_factory=dict)  # The files that lost a number from Canvas.


def read_class(path: Path, home: Path, students: Sequence[Student], teams: Sequence[Team]) -> list[Match]:
    return match_entries(entries_of(read_path(path, A_CLASS, [home])), students, teams)


async def submit_class(
    arena: RemoteArena,
    matches: Sequence[Match],
    expected: Collection[str],
    on_done: Callable[[Outcome], None],
    purpose: Purpose,
) -> list[Outcome]:
    """Send the entries. The unmatched ones come first, since nothing of theirs was handed in."""
    turns = asyncio.Semaphore(_AT_ONCE)

    async def in_turn(match: Match) -> Outcome:
        async with turns:
            on_done(outcome := await _submit(arena, match, purpose))
            return outcome

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(in_turn(match)) for match in matches]
    outcomes = [task.result() for task in tasks]
    matched = {outcome.bot for outcome in outcomes}
    outcomes += [Outcome(account, None, "missing") for account in expected if account not in matched]
    return sorted(outcomes, key=lambda one: (one.status != "unmatched", one.bot or "", one.entry or ""))


async def _submit(arena: RemoteArena, match: Match, purpose: Purpose) -> Outcome:
    bot, label = match.account, match.entry.label
    if match.problem or bot is None:
        return Outcome(bot, label, "unmatched", log=match.problem or "")
    try:
        packed = await asyncio.to_thread(upload_of, label, match.entry.files)
        # A class is often handed in again, which must not undo what its authors have sent since.
        sent = await upload(arena, bot, *packed, purpose, go_back=False)
        version = await await_verdict(arena, sent)
    except ConflictError:
        raise  # The arena takes no hand-ins, which is nobody's fault.
    except (InputError, TooManyError) as error:
        return Outcome(bot, label, "rejected", log=str(error))
    return Outcome(
        bot,
        label,
        "waiting" if version.status == "building" else version.status,
        version.version,
        version.log,
        version.chosen,
        dict(match.entry.renamed),
    )
