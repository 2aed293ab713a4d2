"""Which of a contest's events are rulings, and what each took back. The history and the audit both ask."""

from decimal import Decimal
from typing import NamedTuple

from .events import (
    AccountDisqualified,
    AssignmentDropped,
    AssignmentSet,
    ChoiceUndone,
    ContestEvent,
    DeadlineExtended,
    DeadlineSet,
    HandInsClosed,
    PointsGiven,
    TeamChanged,
    TournamentAnnulled,
    VersionAdmitted,
)
from .plan import terms_of
from .state import Contest
from .transitions import evolve


class Ruled(NamedTuple):
    """The accounts whose frozen versions or points a ruling took back, each with the points that it had."""

    had: dict[str, Decimal | None]


class RulingFinder:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._reopened: set[str] = set()  # Assignments.

    def evolve(self, event: ContestEvent, at: int) -> Ruled | None:
        """Apply an event, and say what it did if it is a ruling. Only by one can a grade change."""
        match event:
            case AccountDisqualified() | TeamChanged():
                return self._regrade(event, at)
            case DeadlineSet() | HandInsClosed() | DeadlineExtended() | VersionAdmitted() | ChoiceUndone():
                return self._reopen(event.assignment, event, at)
            case PointsGiven():  # A new table has moved a bystander.
                given = self._contest.assignments[event.assignment].points
                had: dict[str, Decimal | None] = {one: given[one] for one in event.points if one in given}
                evolve(self._contest, event, at)
                return Ruled(had) if had else None
            case AssignmentDropped():
                return self._reopen(event.assignment, event, at, changes_terms=True)
            case AssignmentSet() if old := self._contest.assignments.get(event.plan.name):
                return self._reopen(
                    old.name, event, at, changes_terms=terms_of(event.plan) != terms_of(old.plan)
                )
        evolve(self._contest, event, at)
        return Ruled({}) if isinstance(event, TournamentAnnulled) else None

    def _reopen(
        self, name: str, event: ContestEvent, at: int, *, changes_terms: bool = False
    ) -> Ruled | None:
        assignment = self._contest.assignments[name]
        had = {one: assignment.points.get(one) for one in assignment.frozen}
        evolve(self._contest, event, at)
        reopened = {one: had[one] for one in sorted(had.keys() - assignment.frozen.keys())}
        if not (reopened or (changes_terms and name in self._reopened)):
            return None
        self._reopened.add(name)
        return Ruled(reopened)

    def _regrade(self, event: AccountDisqualified | TeamChanged, at: int) -> Ruled | None:
        contest = self._contest
        accounts = (*event.joined, *event.left) if isinstance(event, TeamChanged) else (event.account,)

        def grades() -> dict[tuple[str, str], Decimal]:
            return {
                (account, name): points
                for account in accounts
                for name, assignment in contest.assignments.items()
                if (points := contest.result_of(assignment, account).points) is not None
            }

        before = grades()
        evolve(contest, event, at)
        after, had = grades(), dict[str, Decimal | None]()
        changed = {key for key in before.keys() | after.keys() if before.get(key, 0) != after.get(key, 0)}
        for account, name in sorted(changed):
            had[account] = (had.get(account) or 0) + before.get((account, name), Decimal(0))
        return Ruled(had) if had or isinstance(event, AccountDisqualified) else None


def assignment_of(event: ContestEvent) -> str | None:
    return event.plan.name if isinstance(event, AssignmentSet) else getattr(event, "assignment", None)
