"""An author's assignments: what is due and when, which version counts, and what she has earned."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest import points
from seabattle_competition.contest.luck import chance_after
from seabattle_competition.contest.plan import most_points
from seabattle_competition.contest.points import as_float
from seabattle_competition.contest.state import Assignment, Contest, Grading, Task
from seabattle_protocol.contest_stream import match_id
from seabattle_store import contests, previews, versions
from seabattle_store.checks import Check, played, terms_of
from seabattle_store.database import time_now
from seabattle_store.previews import Tried
from seabattle_store.versions import Choices

from .assignments import CheckForm, Stage, rules_of, stage_of
from .freezing import CountedHandIn, counted_in


@dataclass
class Preview:
    """How the version did when it was tried, and the `chance` that it passes in the graded games."""

    wins: int
    games: int
    chance: float


@dataclass
class OwnCheck(CheckForm):
    """`match` is the tournament of its graded games, in which she `won` so many and `earned` so much."""

    preview: Preview | None
    match: str | None
    won: int | None
    earned: float | None


@dataclass
class OwnLadder:
    """`elo` is her final rating, and `marks` are the built-ins'.

    `matches` are those in which she was rated, if her version was frozen too late for the closing round.
    """

    name: str | None
    above: dict[str, float]
    elo: float | None
    marks: dict[str, float]
    matches: list[str]
    taken_off: bool
    earned: float | None


@dataclass
class OwnAssignment:
    """`deadline` is her own. `hand_in` is the version that counts, for good once it is `frozen`.

    `failed_check` is set if that version was accepted under other terms, and fails its check under these.
    `previewing` is true until it has been tried for this assignment. `points` are null until they are final.
    """

    name: str
    title: str | None
    rules: list[str | dict[str, Any]]
    move_ms: int
    game_ms: int | None
    built_ins: bool | None
    opens: int | None
    deadline: int | None
    extended: bool
    status: Stage
    hand_in: CountedHandIn | None
    frozen: bool
    failed_check: Check | None
    previewing: bool
    checks: list[OwnCheck]
    ladder: OwnLadder | None
    points: float | None
    most_points: float | None


@dataclass
class Coursework:
    """`present` is the assignment that a hand-in is now for, and that it is tried for."""

    contest: str
    title: str | None
    zone: str | None
    present: str
    assignments: list[OwnAssignment]
    total: float | None
    most_points: float | None


@use_case("GET /api/bots/{name}/assignments")
async def show_coursework(arena: LocalArena, name: BotName) -> Coursework:
    """What is due and when, which version counts, how it would do, and what it has earned."""
    return await arena.database.read(_coursework, name)


def _coursework(connection: Connection, account: str) -> Coursework:
    contest, at = contests.find(connection, registry.find(connection, account).contest), time_now(connection)
    choices, tried = Choices(connection, account=account), previews.of_account(connection, account)
    checked = {one.version: one.checks for one in versions.accepted(connection, account).get(account, [])}
    own = [_own(contest, one, account, choices, checked, tried, at) for one in contest.assignments.values()]
    earned = [one.points for one in own if one.points is not None]
    most = [one.most_points for one in own if one.most_points is not None]
    return Coursework(
        contest.name,
        contest.title,
        contest.zone,
        contest.present(account, at).name,
        own,
        round(sum(earned), 2) if earned else None,
        round(sum(most), 2) if most else None,
    )


def _own(
    contest: Contest,
    assignment: Assignment,
    account: str,
    choices: Choices,
    checked: dict[str, tuple[Check, ...]],
    tried: dict[tuple[str, str], Tried],
    at: int,
) -> OwnAssignment:
    plan, frozen = assignment.plan, assignment.frozen.get(account)
    counted, grading = counted_in(assignment, account, choices), frozen.grading if frozen else None
    version, checks = counted.version if counted else "", []
    for place, check in enumerate(plan.checks):
        task, found = Task(check.rival, place), tried.get((version, previews.key_of(plan, check)))
        number, score = (grading.matches.get(task), grading.scores.get(task)) if grading else (None, None)
        own = OwnCheck(
            *(check.rival, check.games, check.wins, float(check.points)),
            Preview(*found, round(chance_after(check, *found), 3)) if found and found.games else None,
            match_id(contest.name, number) if number else None,
            score.wins if score else None,
            as_float(points.check_points(assignment, grading, place)) if grading else None,
        )
        checks.append(own)
    fitness = terms_of(plan).fitness(played(checked[version])) if version in checked else True
    is_untried = fitness is False or any((version, key) not in tried for key in previews.by_key(plan))
    is_next = assignment is contest.present(account, at) and not assignment.is_past(account, at)
    return OwnAssignment(
        *(plan.name, plan.title, rules_of(plan), plan.move_ms, plan.game_ms, plan.built_ins, plan.opens),
        assignment.due(account),
        assignment.due(account) != assignment.deadline,
        stage_of(assignment, account, at, is_graded=account in assignment.points),
        counted,
        frozen is not None,
        fitness if isinstance(fitness, Check) else None,
        version in checked and is_next and is_untried,
        checks,
        _own_ladder(contest, assignment, account, grading) if plan.ladder or assignment.ladder else None,
        as_float(assignment.points.get(account)),
        as_float(most_points(plan)),
    )


def _own_ladder(contest: Contest, assignment: Assignment, account: str, grading: Grading | None) -> OwnLadder:
    marks, table = assignment.plan.ladder, assignment.table
    late = [number for task, number in grading.matches.items() if task.check is None] if grading else []
    return OwnLadder(
        assignment.ladder,
        {bot: float(worth) for bot, worth in marks.above.items()} if marks else {},
        as_float(points.rating_of(assignment, grading)) if grading else None,
        {row.bot: float(row.elo) for row in table.rows if row.account is None} if table else {},
        [match_id(contest.name, number) for number in late],
        bool(table and account in table.taken_off),
        as_float(points.ladder_points(assignment, grading)) if grading else None,
    )
