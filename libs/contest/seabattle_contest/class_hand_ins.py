"""Hands in a whole class's work, each entry for the account that it matches."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from seabattle_accounts.students import Student
from seabattle_arena.arena import RemoteArena
from seabattle_errors import ConflictError, InputError, TooManyError
from seabattle_runner.hand_ins.archives import A_CLASS
from seabattle_runner.hand_ins.folders import read_path

from .class_entries import Match, entries_of, match_entries
from .uploads import await_verdict, upload, upload_of

_AT_ONCE = 8


@dataclass
class Outcome:
    """`entry` is its name in the folder or archive. An account that has none is `missing`."""

    bot: str | None
    entry: str | None
    status: Literal["accepted", "rejected", "waiting", "unmatched", "missing"]
    version: str | None = None
    log: str = ""
    plays: bool = False


def read_class(path: Path, home: Path, students: Sequence[Student]) -> list[Match]:
    return match_entries(entries_of(read_path(path, A_CLASS, [home])), students)


async def submit_class(
    arena: RemoteArena,
    matches: Sequence[Match],
    students: Sequence[Student],
    on_done: Callable[[Outcome], None],
) -> list[Outcome]:
    turns = asyncio.Semaphore(_AT_ONCE)

    async def in_turn(match: Match) -> Outcome:
        async with turns:
            on_done(outcome := await _submit(arena, match))
            return outcome

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(in_turn(match)) for match in matches]
    outcomes = [task.result() for task in tasks]
    matched = {outcome.bot for outcome in outcomes}
    outcomes += [
        Outcome(student.name, None, "missing") for student in students if student.name not in matched
    ]
    return sorted(outcomes, key=lambda outcome: (outcome.bot is None, outcome.bot or "", outcome.entry or ""))


async def _submit(arena: RemoteArena, match: Match) -> Outcome:
    bot, label = match.account, match.entry.label
    if match.problem or bot is None:
        return Outcome(bot, label, "unmatched", log=match.problem or "")
    try:
        packed = await asyncio.to_thread(upload_of, label, match.entry.files)
        # A class is often handed in again, which must not undo what its authors have sent since.
        version = await await_verdict(arena, await upload(arena, bot, *packed, go_back=False))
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
    )
