"""What an audit says of a contest."""

from dataclasses import dataclass

from seabattle_competition.contest.plan import most_points
from seabattle_competition.contest.points import as_float, is_rated_late
from seabattle_competition.contest.state import Assignment, Contest


@dataclass
class Grade:
    """`version` is the hash that is frozen, if one is. `points` are null until they are final.

    `late` marks a version that was handed in after its account's deadline, and `played` one that could play.
    """

    points: float | None
    version: str | None
    late: bool
    played: bool


@dataclass
class GradedAccount:
    """Its `grades` are by assignment. `total` sums the points that are final."""

    name: str
    grades: dict[str, Grade]
    total: float | None


@dataclass
class VerifiedAssignment:
    """So many accounts are `ungraded`, if it has points.

    `rated_late` has the accounts whose frozen versions its ladder's final table lacks.
    """

    name: str
    title: str | None
    deadline: int | None
    most_points: float | None
    ungraded: int
    ladder: str | None
    rated_late: list[str]


@dataclass
class Ruling:
    """An event that took frozen versions back, or changed the terms under which some had been frozen.

    `reopened` has the accounts of those versions, each with the points that it had.
    """

    seq: int
    at: int
    by: str
    type: str
    assignment: str
    reopened: dict[str, float | None]


@dataclass
class VerifiedContest:
    """A contest as of its last signature, after which the arena has so many `unsigned` events.

    So many graded `matches` are recorded, and more may be `playing`.
    """

    name: str
    title: str | None
    seq: int
    signed_at: int
    unsigned: int
    matches: int
    playing: int
    assignments: list[VerifiedAssignment]
    accounts: list[GradedAccount]
    removed: list[str]
    rulings: list[Ruling]


@dataclass
class GradedMatch:
    """One of a contest's matches, in a file that lacks the contest. The score is that of `version`."""

    id: str
    contest: str
    player: str
    version: str | None
    rival: str
    wins: int
    losses: int
    draws: int


def report_of(contest: Contest, seq: int, at: int, unsigned: int, rulings: list[Ruling]) -> VerifiedContest:
    return VerifiedContest(
        contest.name,
        contest.title,
        seq,
        at,
        unsigned,
        contest.matches - len(contest.in_play),
        len(contest.in_play),
        [_assignment(contest, one) for one in contest.assignments.values()],
        [_account(contest, name) for name in sorted(contest.accounts)],
        sorted(contest.removed),
        rulings,
    )


def _assignment(contest: Contest, assignment: Assignment) -> VerifiedAssignment:
    plan, gradings = assignment.plan, (one.grading for one in assignment.frozen.values() if one.grading)
    late = sorted({one.account for one in gradings if is_rated_late(assignment, one)} & contest.accounts)
    most = as_float(most_points(plan))
    ungraded = 0 if most is None else len(contest.accounts - assignment.points.keys())
    return VerifiedAssignment(
        plan.name, plan.title, assignment.deadline, most, ungraded, assignment.ladder, late
    )


def _account(contest: Contest, account: str) -> GradedAccount:
    grades, final = {}, []
    for name, assignment in contest.assignments.items():
        counted = frozen.counted if (frozen := assignment.frozen.get(account)) else None
        final += [] if (points := assignment.points.get(account)) is None else [points]
        is_late = bool(frozen and counted and counted.handed_in_at > frozen.due)
        grades[name] = Grade(
            as_float(points), counted.version if counted else None, is_late, bool(frozen and frozen.grading)
        )
    return GradedAccount(account, grades, float(sum(final)) if final else None)
