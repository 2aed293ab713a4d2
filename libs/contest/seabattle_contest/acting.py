"""Carries out an act of the staff's or only rehearses it, and says what it does to people's grades."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Connection

from seabattle_arena.arena import LocalArena
from seabattle_competition.contest.points import as_float
from seabattle_competition.contest.state import Contest
from seabattle_store import contests

T = TypeVar("T")


@dataclass
class GradeChange:
    """One person's points in one assignment. They are null while they are not final."""

    account: str
    assignment: str
    before: float | None
    after: float | None


class Grades:
    """Everybody's points as they are now, to be compared once the contest has changed."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._before = self._now()

    def _now(self) -> dict[tuple[str, str], float | None]:
        contest = self._contest
        return {
            (person, name): as_float(contest.result_of(assignment, person).points)
            for name, assignment in contest.assignments.items()
            for person in sorted(contest.people)
        }

    def changes(self) -> list[GradeChange]:
        pairs = ((key, self._before.get(key), after) for key, after in self._now().items())
        return [
            GradeChange(*key, before, after) for key, before, after in pairs if (before or 0) != (after or 0)
        ]


async def carry_out(arena: LocalArena, act: Callable[..., T], *arguments: Any, dry_run: bool) -> T:
    """Call `act` with a connection and the actor. A dry run does the very same, and is rolled back."""

    def rehearse(connection: Connection) -> T:
        with contests.own_copies(connection), connection.begin_nested() as savepoint:
            answer = act(connection, arena.actor, *arguments)
            savepoint.rollback()
        return answer

    if dry_run:
        return await arena.database.write(rehearse)
    return await arena.database.write(act, arena.actor, *arguments)
