"""A contest's state, and `evolve`, which alone changes it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ..elo import Score
from .events import (
    AccountsChanged,
    AssignmentDropped,
    AssignmentPlan,
    AssignmentSet,
    ContestDescribed,
    ContestEvent,
    Counted,
    DeadlineExtended,
    DeadlineSet,
    FinalRow,
    GradingRecorded,
    GradingStarted,
    HandInsClosed,
    LadderAttached,
    PointsGiven,
    TableRecorded,
    VersionAdmitted,
    VersionsFrozen,
)
from .plan import most_points, play_of, terms_of

# Beside the built-ins, a late version meets so many of the table's hand-ins.
_LATE_RIVALS = 5


class Task(NamedTuple):
    """One match that a grade needs: for the check in this place of the plan, or else for a late rating."""

    rival: str
    check: int | None = None


@dataclass(slots=True)
class Grading:
    """One version's matches for one assignment.

    It outlives its freeze, so a ruling that leaves the version as it was gives nobody new luck.
    """

    account: str
    version: str
    freeze: int  # The number of the freeze whose seeds it has.
    matches: dict[Task, int] = field(default_factory=dict)
    scores: dict[Task, Score] = field(default_factory=dict)
    rivals: tuple[FinalRow, ...] | None = None  # For a late rating, once that has begun.


class Frozen(NamedTuple):
    due: int
    counted: Counted | None
    grading: Grading | None  # None unless an accepted version counts.


class Assignment:
    def __init__(self, plan: AssignmentPlan) -> None:
        self.name = plan.name
        self.plan = plan
        self.set_for = plan.deadline  # The deadline, but for `closed_at`.
        self.closed_at: int | None = None
        self.extensions: dict[str, int] = {}
        self.frozen: dict[str, Frozen] = {}
        self.points: dict[str, Decimal] = {}  # Those that are final.
        self.gradings: dict[tuple[str, str], Grading] = {}  # By account and version.
        self.ladder: str | None = None
        self.table: TableRecorded | None = None
        self.rows: dict[str, FinalRow] = {}  # The table's, by account.

    @property
    def deadline(self) -> int | None:
        """Everybody's deadline."""
        return min((at for at in (self.set_for, self.closed_at) if at is not None), default=None)

    def due(self, account: str | None) -> int | None:
        """Give that account's deadline, or everybody's. An extension never takes time away."""
        common = self.deadline
        return None if common is None else max(common, self.extensions.get(account or "", common))

    def is_past(self, account: str | None, at: int) -> bool:
        return (due := self.due(account)) is not None and due <= at

    def has_opened(self, at: int) -> bool:
        return self.plan.opens is None or self.plan.opens <= at


class Contest:
    def __init__(self, name: str, described: ContestDescribed) -> None:
        self.name = name
        self.title, self.zone = described.title, described.zone
        self.accounts: set[str] = set()
        self.removed: set[str] = set()
        self.assignments: dict[str, Assignment] = {}
        self.ever_frozen: dict[str, set[str]] = {}  # Each account's versions.
        self.ladders: set[str] = set()  # All that have been attached.
        self.in_play: dict[int, tuple[Grading, Task]] = {}
        self.matches = self.freezes = 0

    @property
    def has_points(self) -> bool:
        return any(most_points(one.plan) is not None for one in self.assignments.values())

    def present(self, account: str | None, at: int) -> Assignment:
        """Give the assignment that is due next, for an account or for everybody. Failing that, the last."""
        ahead = [one for one in self.assignments.values() if not one.is_past(account, at)]
        if ahead:
            return min(ahead, key=lambda one: (not one.has_opened(at), one.due(account) or math.inf))
        return max(reversed(self.assignments.values()), key=lambda one: one.due(account) or 0)

    def named_or_present(self, name: str | None, account: str, at: int) -> Assignment:
        """Give the assignment of that name. If there is none, give the account's present one."""
        return self.assignments.get(name or "") or self.present(account, at)

    def late_rivals(self, assignment: Assignment, grading: Grading) -> tuple[FinalRow, ...]:
        """Give the built-ins, and hand-ins from all over the table. The audit holds a late rating to this."""
        if grading.rivals is not None:
            return grading.rivals
        rows = assignment.table.rows if assignment.table else ()
        others = [row for row in rows if row.account in self.accounts and row.account != grading.account]
        count = min(len(others), _LATE_RIVALS)
        spread = (others[(2 * place + 1) * len(others) // (2 * count)] for place in range(count))
        return *(row for row in rows if row.account is None), *spread


def evolve(contest: Contest, event: ContestEvent, at: int) -> None:
    match event:
        case ContestDescribed():
            contest.title, contest.zone = event.title, event.zone
        case AccountsChanged():
            contest.accounts.update(event.added)
            contest.accounts.difference_update(event.removed, event.erased)
            contest.removed.update(event.removed)
            contest.removed.difference_update(event.added, event.erased)
        case AssignmentSet():
            _set(contest, event.plan, at)
        case AssignmentDropped():
            del contest.assignments[event.assignment]
        case DeadlineSet():
            _move(contest.assignments[event.assignment], event.deadline, at)
        case HandInsClosed():
            (assignment := contest.assignments[event.assignment]).closed_at = event.since
            _thaw_moved(assignment, assignment.frozen)
        case DeadlineExtended():
            _extend(contest.assignments[event.assignment], event)
        case VersionAdmitted():
            _thaw(contest.assignments[event.assignment], event.account)
        case VersionsFrozen():
            _freeze(contest, event)
        case GradingStarted():
            _start(contest, event)
        case GradingRecorded():
            grading, task = contest.in_play.pop(event.number)
            grading.scores[task] = Score(*event.score)
        case LadderAttached():
            contest.assignments[event.assignment].ladder = event.name
            contest.ladders.add(event.name)
        case TableRecorded():
            (assignment := contest.assignments[event.assignment]).table = event
            assignment.rows = {row.account: row for row in event.rows if row.account}
        case PointsGiven():
            contest.assignments[event.assignment].points |= event.points


def _set(contest: Contest, plan: AssignmentPlan, at: int) -> None:
    assignment = contest.assignments.setdefault(plan.name, Assignment(plan))
    before, assignment.plan = assignment.plan, plan
    if terms_of(plan) != terms_of(before):
        assignment.gradings = {}
    if play_of(plan) != play_of(before):
        assignment.ladder, assignment.table, assignment.rows = None, None, {}
    if plan.deadline not in (before.deadline, assignment.deadline):
        _move(assignment, plan.deadline, at)


def _move(assignment: Assignment, deadline: int | None, at: int) -> None:
    assignment.set_for = deadline
    if deadline is None or deadline > at:
        assignment.closed_at = None
    _thaw_moved(assignment, assignment.frozen)


def _extend(assignment: Assignment, event: DeadlineExtended) -> None:
    if event.until is None:
        assignment.extensions.pop(event.account, None)
    else:
        assignment.extensions[event.account] = event.until
    _thaw_moved(assignment, assignment.frozen.keys() & {event.account})


def _thaw_moved(assignment: Assignment, accounts: Iterable[str]) -> None:
    for account in [one for one in accounts if assignment.frozen[one].due != assignment.due(one)]:
        _thaw(assignment, account)


def _thaw(assignment: Assignment, account: str) -> None:
    assignment.frozen.pop(account, None)
    assignment.points.pop(account, None)


def _freeze(contest: Contest, event: VersionsFrozen) -> None:
    assignment = contest.assignments[event.assignment]
    contest.freezes += 1
    for account, counted in event.counted.items():
        grading = None
        if counted:
            contest.ever_frozen.setdefault(account, set()).add(counted.version)
        if counted and counted.status == "accepted":
            new = Grading(account, counted.version, contest.freezes)
            grading = assignment.gradings.setdefault((account, counted.version), new)
        assignment.frozen[account] = Frozen(assignment.due(account) or 0, counted, grading)


def _start(contest: Contest, event: GradingStarted) -> None:
    assignment, task = contest.assignments[event.assignment], Task(event.rival, event.check)
    grading = assignment.frozen[event.account].grading
    assert grading
    if task.check is None:
        grading.rivals = contest.late_rivals(assignment, grading)
    contest.matches = grading.matches[task] = event.number
    contest.in_play[event.number] = grading, task
