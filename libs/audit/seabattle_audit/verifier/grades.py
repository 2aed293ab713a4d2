"""What an audit says of a contest."""

from dataclasses import dataclass

from seabattle_competition.contest.events import (
    AccountDisqualified,
    Actor,
    ContestEvent,
    TeamChanged,
    TournamentAnnulled,
)
from seabattle_competition.contest.plan import most_points
from seabattle_competition.contest.points import as_float, is_rated_late
from seabattle_competition.contest.rulings import Ruled, assignment_of
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_protocol.entries import Entry


@dataclass
class Grade:
    """`version` is the hash that is frozen, if one is. `points` are null until they are final.

    `late` marks a version that was handed in after its account's deadline, and `played` one that could play.
    `team` is set if the work is a team's. One that is `struck` has been disqualified, and has 0.
    """

    points: float | None
    version: str | None
    late: bool
    played: bool
    team: str | None
    struck: bool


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
    """An event that took back frozen versions or points, changed the terms of a grading, or struck something.

    `reopened` has the accounts that it took from, each with the points that it had. `subject` is the account
    that is disqualified, the tournament that is annulled, or the team. `by` is a number for one of the staff.
    """

    seq: int
    at: int
    by: Actor
    type: str
    assignment: str | None
    reopened: dict[str, float | None]
    subject: str | None
    undo: bool


def ruling_of(entry: Entry, at: int, event: ContestEvent, ruled: Ruled) -> Ruling:
    match event:
        case (
            AccountDisqualified(account=subject)
            | TournamentAnnulled(name=subject)
            | TeamChanged(team=subject)
        ):
            about: str | None = subject
        case _:
            about = None
    had = {account: as_float(points) for account, points in ruled.had.items()}
    return Ruling(
        entry.seq, at, event.by, entry.type, assignment_of(event), had, about, getattr(event, "undo", False)
    )


@dataclass
class VerifiedContest:
    """A contest as of its last signature, after which the arena has so many `unsigned` events.

    So many graded `matches` are recorded, and more may be `playing`. `accounts` has each person's own, as a
    gradebook does, and `teams` has each team's present members.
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
    teams: dict[str, list[str]]
    annulled: list[str]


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
        [_account(contest, name) for name in sorted(contest.people)],
        sorted(contest.removed),
        rulings,
        {team: members for team in sorted(contest.teams) if (members := contest.members(team))},
        sorted(contest.annulled),
    )


def _assignment(contest: Contest, assignment: Assignment) -> VerifiedAssignment:
    plan, gradings = assignment.plan, (one.grading for one in assignment.frozen.values() if one.grading)
    late = sorted(
        {one.account for one in gradings if is_rated_late(assignment, one)} & contest.players(assignment)
    )
    most = as_float(most_points(plan))
    ungraded = 0 if most is None else len(contest.ungraded(assignment))
    return VerifiedAssignment(
        plan.name, plan.title, assignment.deadline, most, ungraded, assignment.ladder, late
    )


def _account(contest: Contest, account: str) -> GradedAccount:
    grades, final = {}, []
    for name, assignment in contest.assignments.items():
        player, frozen, points, is_struck = contest.result_of(assignment, account)
        counted = frozen.counted if frozen else None
        final += [] if points is None else [points]
        is_late = bool(frozen and counted and counted.handed_in_at > frozen.due)
        grades[name] = Grade(
            as_float(points),
            counted.version if counted else None,
            is_late,
            bool(frozen and frozen.grading),
            None if player == account else player,
            is_struck,
        )
    return GradedAccount(account, grades, float(sum(final)) if final else None)
