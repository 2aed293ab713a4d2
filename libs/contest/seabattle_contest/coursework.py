"""An author's assignments: what is due and when, which version counts, and what she has earned."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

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
from seabattle_store.choices import Choices
from seabattle_store.database import time_now
from seabattle_store.previews import Tried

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
    `player` is the account whose work it is, which may be a team's. One that is `struck` has been
    disqualified.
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
    player: str
    struck: bool


@dataclass
class OwnTeam:
    name: str
    label: str | None
    members: int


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
    team: OwnTeam | None


@use_case("GET /api/bots/{name}/assignments")
async def show_coursework(arena: LocalArena, name: BotName) -> Coursework:
    """What is due and when, which version counts, how it would do, and what it has earned.

    One of a team gets her own grades, which differ from its grades if she joined it later.
    """
    person = arena.caller.person if arena.caller and arena.caller.account == name else None
    return await arena.database.read(_coursework, person or name)


def _coursework(connection: Connection, account: str) -> Coursework:
    contest, at = contests.find(connection, registry.find(connection, account).contest), time_now(connection)
    acting = contest.team_of.get(account, account)
    work = cache(partial(_work_of, connection))
    own = [_own(contest, one, account, work, at) for one in contest.assignments.values()]
    label = registry.find(connection, acting).full_name
    earned = [one.points for one in own if one.points is not None]
    most = [one.most_points for one in own if one.most_points is not None]
    return Coursework(
        contest.name,
        contest.title,
        contest.zone,
        contest.present(acting, at).name,
        own,
        round(sum(earned), 2) if earned else None,
        round(sum(most), 2) if most else None,
        OwnTeam(acting, label, len(contest.members(acting))) if acting in contest.teams else None,
    )


class _Work(NamedTuple):
    choices: Choices
    checked: dict[str, tuple[Check, ...]]  # By version.
    tried: dict[tuple[str, str], Tried]


def _work_of(connection: Connection, account: str) -> _Work:
    checked = {one.version: one.checks for one in versions.accepted(connection, account).get(account, [])}
    return _Work(Choices(connection, account=account), checked, previews.of_account(connection, account))


def _own(
    contest: Contest, assignment: Assignment, person: str, work_of: Callable[[str], _Work], at: int
) -> OwnAssignment:
    plan, account = assignment.plan, contest.hands_in_as(assignment, person)
    player, frozen, earned, is_struck = contest.result_of(assignment, person)
    if not assignment.is_past(account, at):  # It may be open again to one who has left a team.
        player, frozen = account, assignment.frozen.get(account)
    choices, checked, tried = work_of(player)
    counted = counted_in(assignment, player, choices, frozen)
    if player != account:  # She has left that team, and sees only what was frozen.
        counted, checked, tried = counted if frozen else None, {}, {}
    grading = frozen.grading if frozen else None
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
        stage_of(assignment, account, at, is_graded=earned is not None),
        counted,
        frozen is not None,
        fitness if isinstance(fitness, Check) else None,
        version in checked and is_next and is_untried,
        checks,
        _own_ladder(contest, assignment, player, grading) if plan.ladder or assignment.ladder else None,
        as_float(earned),
        as_float(most_points(plan)),
        player,
        is_struck,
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
