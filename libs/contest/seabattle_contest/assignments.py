"""What anybody may read of a contest: its assignments, and how far each has got."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from sqlalchemy import Connection

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import ContestName, OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.events import AssignmentPlan
from seabattle_competition.contest.plan import most_points
from seabattle_competition.contest.points import as_float
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_competition.events import MAIN
from seabattle_engine import PRESETS
from seabattle_protocol.contest_stream import rulesets_in
from seabattle_store import contests
from seabattle_store.database import time_now

# One with no points is `closed` after its deadline. One with points is `grading` until all who are past their
# deadlines have theirs.
Stage: TypeAlias = Literal["upcoming", "open", "closed", "grading", "graded"]


@dataclass
class CheckForm:
    """It gives `points` for `wins` or more, in `games` against a built-in."""

    rival: str
    games: int
    wins: int
    points: float


@dataclass
class MarksForm:
    """The points for ending `above` each built-in, of which the best counts.

    `games` are each bot's in the closing round.
    """

    above: dict[str, float]
    games: int | None = None


@dataclass
class AssignmentReport:
    """A ruleset is a preset's name, or else whole. `ladder_name` is set once its ladder has begun.

    So many accounts are its `players`, where a team is one. Of those, so many are `extended` and still have
    time, are `frozen`, and are `graded`. Those that are `struck` have been disqualified from it.
    """

    name: str
    title: str | None
    rules: list[str | dict[str, Any]]
    opens: int | None
    deadline: int | None
    move_ms: int
    game_ms: int | None
    built_ins: bool | None
    checks: list[CheckForm]
    ladder: MarksForm | None
    ladder_name: str | None
    most_points: float | None
    status: Stage
    extended: int
    frozen: int
    graded: int
    players: int
    struck: list[str]


@dataclass
class ContestReport:
    """`present` is the assignment that is due next, or else the last. `accounts` counts people.

    The accounts that are `struck` have been disqualified from all of it. `annulled` are tournaments.
    `challenges` says whether people may play against its hand-ins.
    """

    name: str
    title: str | None
    zone: str | None
    accounts: int
    most_points: float | None
    present: str
    assignments: list[AssignmentReport]
    struck: list[str]
    annulled: list[str]
    challenges: bool = True

    @property
    def has_points(self) -> bool:
        return self.most_points is not None


@dataclass
class ContestList:
    """`usual` is the one that is meant where none is named."""

    contests: list[ContestReport]
    usual: str


@use_case("GET /api/contests")
async def list_contests(arena: LocalArena) -> ContestList:
    """Every contest, by name."""

    def read(connection: Connection) -> ContestList:
        found = {MAIN: contests.find(connection, MAIN)}
        found |= {stream.contest.name: stream.contest for stream in contests.stored(connection)}
        at = time_now(connection)
        return ContestList([report_of(found[name], at) for name in sorted(found)], contests.usual(connection))

    return await arena.database.read(read)


@use_case("GET /api/contests/{contest}")
async def show_contest(arena: LocalArena, contest: ContestName) -> ContestReport:
    """A contest's assignments, with their deadlines, rules and points."""
    return await contest_meant(arena, contest)


@use_case("GET /api/contest")
async def contest_meant(arena: LocalArena, contest: OptionalContest = None) -> ContestReport:
    """The contest that is named, or else the one that these routes act on.

    For the staff that is their own. For the organiser it is the only one that has accounts, or else `main`.
    """
    return await arena.database.read(lambda found: report_of(contests.find(found, contest), time_now(found)))


def report_of(contest: Contest, at: int) -> ContestReport:
    most = [found for one in contest.assignments.values() if (found := most_points(one.plan)) is not None]
    return ContestReport(
        contest.name,
        contest.title,
        contest.zone,
        len(contest.people),
        float(sum(most)) if most else None,
        contest.present(None, at).name if contest.assignments else "",
        [_report(contest, one, at) for one in contest.assignments.values()],
        sorted(contest.struck_from(None)),
        sorted(contest.annulled),
        contest.challenges,
    )


def stage_of(assignment: Assignment, account: str | None, at: int, *, is_graded: bool) -> Stage:
    """Say how far it has got, for one account or for everybody."""
    if not assignment.is_past(account, at):
        return "open" if assignment.has_opened(at) else "upcoming"
    if most_points(assignment.plan) is None:
        return "closed"
    return "graded" if is_graded else "grading"


def rules_of(plan: AssignmentPlan) -> list[str | dict[str, Any]]:
    whole = zip(rulesets_in(plan), plan.rules, strict=True)
    return [rules.name if PRESETS.get(rules.name) == rules else fields for rules, fields in whole]


def marks_of(plan: AssignmentPlan) -> MarksForm | None:
    if (marks := plan.ladder) is None:
        return None
    return MarksForm({bot: float(points) for bot, points in marks.above.items()}, marks.games)


def _report(contest: Contest, assignment: Assignment, at: int) -> AssignmentReport:
    plan, accounts = assignment.plan, contest.players(assignment)
    ungraded = contest.ungraded(assignment)
    extended = [
        one for one in assignment.extensions.keys() & accounts if assignment.due(one) != assignment.deadline
    ]
    return AssignmentReport(
        plan.name,
        plan.title,
        rules_of(plan),
        plan.opens,
        assignment.deadline,
        plan.move_ms,
        plan.game_ms,
        plan.built_ins,
        [CheckForm(one.rival, one.games, one.wins, float(one.points)) for one in plan.checks],
        marks_of(plan),
        assignment.ladder,
        as_float(most_points(plan)),
        stage_of(assignment, None, at, is_graded=not any(assignment.is_past(one, at) for one in ungraded)),
        sum(not assignment.is_past(one, at) for one in extended),
        len(accounts & assignment.frozen.keys()),
        len(accounts) - len(ungraded),
        len(accounts),
        sorted(contest.struck_from(assignment.name)),
    )
