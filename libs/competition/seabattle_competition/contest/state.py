"""A contest's state.

Everybody has an account of her own. A team is one more account, which plays and is graded for its members.
So each person's grade in an assignment is that of her *player* there, which is her own account or a team.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ..elo import Score
from .events import AssignmentPlan, ContestDescribed, Counted, FinalRow, TableRecorded
from .plan import most_points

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


@dataclass(slots=True)
class Share:
    """The grade that a person keeps in an assignment, having left a team after its deadline."""

    team: str
    left_at: int
    due: int | None  # Her deadline then. If that moves, or the staff admit a version, she may try by herself.
    frozen: Frozen | None
    points: Decimal | None
    is_admitted: bool = False

    def follows(self, frozen: Frozen) -> bool:
        """Say whether the team's points for this are hers. What it has handed in without her is not."""
        kept = self.frozen.grading if self.frozen and self.points is not None else None
        return kept is None or (frozen.grading is not None and frozen.grading.version == kept.version)


class Result(NamedTuple):
    """An account's standing in an assignment.

    `points` are None until they are final, and 0 if `is_struck`.
    """

    player: str
    frozen: Frozen | None
    points: Decimal | None
    is_struck: bool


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
        self.alone: set[str] = set()  # People who joined their teams after its deadline.
        self.shares: dict[str, Share] = {}  # By person.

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
        self.challenges = described.challenges
        self.accounts: set[str] = set()
        self.removed: set[str] = set()
        self.staff: dict[int, bool] = {}  # By number: whether she still is.
        self.teams: dict[str, set[str]] = {}  # Each with all who have ever been in it.
        self.team_of: dict[str, str] = {}  # By person.
        self.moves: dict[str, list[tuple[int, str | None]]] = {}  # Each time that her team changed.
        self.struck: set[tuple[str, str | None]] = set()  # Accounts, each with an assignment or with none.
        self.annulled: set[str] = set()  # Tournaments.
        self.assignments: dict[str, Assignment] = {}
        self.ever_frozen: dict[str, set[str]] = {}  # Each account's versions.
        self.ladders: set[str] = set()  # All that have been attached.
        self.in_play: dict[int, tuple[Grading, Task]] = {}
        self.matches = self.freezes = 0

    @property
    def has_points(self) -> bool:
        return any(most_points(one.plan) is not None for one in self.assignments.values())

    @property
    def people(self) -> set[str]:
        return self.accounts - self.teams.keys()

    def members(self, team: str) -> list[str]:
        return sorted(one for one in self.teams[team] & self.accounts if self.team_of.get(one) == team)

    def team_at(self, person: str, at: float) -> str | None:
        return next((team for since, team in reversed(self.moves.get(person, ())) if since <= at), None)

    def are_one(self, account: str, other: str) -> bool:
        """Say whether they are the same, or a team and somebody who has been in it.

        Those share their code.
        """
        return (
            account == other or account in self.teams.get(other, ()) or other in self.teams.get(account, ())
        )

    def player_of(self, assignment: Assignment, account: str) -> str:
        """Give the account whose work gives this one its grade."""
        if share := assignment.shares.get(account):
            own = frozen.counted if (frozen := assignment.frozen.get(account)) else None
            is_her_own = own and (share.is_admitted or own.handed_in_at >= share.left_at)
            return account if is_her_own and own and own.status == "accepted" else share.team
        return account if account in assignment.alone else self.team_of.get(account, account)

    def hands_in_as(self, assignment: Assignment, account: str) -> str:
        """Give the account that takes this one's hand-ins and extensions.

        It is never a team that she left.
        """
        return account if account in assignment.shares else self.player_of(assignment, account)

    def players(self, assignment: Assignment) -> set[str]:
        """Give the accounts that are frozen and graded in an assignment."""
        if not self.teams:
            return self.accounts
        trying = (
            one
            for one, share in assignment.shares.items()
            if share.is_admitted or share.due != assignment.due(one)
        )
        return self.accounts & {*trying, *(self.player_of(assignment, one) for one in self.people)}

    def idle(self) -> set[str]:
        """Give the accounts that enter nothing new: teams' members, teams with none, and the disqualified."""
        manned = {team for one, team in self.team_of.items() if one in self.accounts}
        return {*self.team_of, *self.teams.keys() - manned, *self.struck_from(None)}

    def on_ladder(self, assignment: str | None, accounts: Iterable[str]) -> set[str]:
        """Give those of the accounts that may play on a ladder: an assignment's, or with None any other."""
        if (own := self.assignments.get(assignment or "")) is None:
            return set(accounts) - self.idle()
        return set(accounts) - (self.accounts - self.players(own)) - self.struck_from(assignment)

    def struck_from(self, assignment: str | None) -> frozenset[str]:
        """Give the accounts that are struck from an assignment, or with None from everything."""
        return frozenset(account for account, scope in self.struck if scope in (None, assignment))

    def result_of(self, assignment: Assignment, account: str) -> Result:
        player, share = self.player_of(assignment, account), assignment.shares.get(account)
        frozen, points = assignment.frozen.get(player), assignment.points.get(player)
        if share and share.team == player and share.points is not None:
            frozen, points = share.frozen, share.points
        is_struck = any(
            (one, scope) in self.struck for one in (account, player) for scope in (None, assignment.name)
        )
        if is_struck and frozen and most_points(assignment.plan) is not None:
            points = Decimal(0)
        return Result(player, frozen, points, is_struck)

    def ungraded(self, assignment: Assignment) -> set[str]:
        """Give the players that have no final points."""
        lacking = self.players(assignment) - assignment.points.keys()
        return lacking - (self.struck_from(assignment.name) & assignment.frozen.keys())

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
