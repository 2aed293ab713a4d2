"""Every student with her results and the hand-in that counts, and the hand-ins that are identical."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations, takewhile
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_accounts.kinds import REGISTERED, REMOVED
from seabattle_accounts.students import Student
from seabattle_arena import reading
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import (
    OptionalAssignment,
    OptionalContest,
    OptionalLadder,
    OptionalTournament,
)
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.plan import most_points
from seabattle_competition.contest.points import as_float
from seabattle_competition.contest.state import Assignment, Contest, Result
from seabattle_competition.ladder.table import LadderReport, RatedVersion
from seabattle_competition.rulings import Rulings, ruled_table
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol.entries import read_stamp
from seabattle_readmodel.ladder_tables import ladder_report, removed_versions
from seabattle_store import contests, log, versions
from seabattle_store.choices import Choices, InTime
from seabattle_store.database import time_now

from . import sign_up
from .assignments import ContestReport, report_of
from .freezing import CountedHandIn, counted_in
from .roster.comparing import with_telling_titles
from .teams import Team, teams_in
from .windows import Window, assignment_in, window_in

AsOf = Annotated[int | None, Field(ge=1, lt=2**31, description="As it stood after this act of the history.")]
# A whole class may hand in the starter, and each would list all the others.
_IDENTICAL_LISTED = 30
_FOLLOWING = ("versions_frozen", "table_recorded", "points_given")


@dataclass
class LadderResult:
    """`number` is that of the version which is rated. A `provisional` result is not from a closing round."""

    rank: int | None
    number: int | None
    elo: float | None
    low: float | None
    high: float | None
    games: int
    opted_out: bool = False
    taken_off: bool = False  # It was the organiser who opted her out.
    provisional: bool = False


@dataclass
class Placing:
    """`version` is the hash of the hand-in that played, and `number` its number."""

    place: int
    points: float
    withdrawn: bool
    version: str | None = None
    number: int | None = None


def _ladder_results(connection: Connection, report: LadderReport) -> dict[str, LadderResult]:
    """By account."""
    results = {}
    # One who was restored after the ladder closed has no place in its table, and still has her rating.
    for one in removed_versions(connection, report.name):
        if one.account and versions.is_kept(connection, one.account, one.version or ""):
            results[one.account] = _result_of(one, None)
    for account in report.opted_out:
        is_taken_off = account in report.taken_off
        results[account] = LadderResult(
            None, None, None, None, None, 0, opted_out=True, taken_off=is_taken_off
        )
    for row in report.standings:
        if row.account:
            results[row.account] = _result_of(row, row.rank)
    for apart in report.rated_apart:
        results[apart.account] = LadderResult(None, apart.number, apart.elo, None, None, apart.games)
    return results


def _result_of(one: RatedVersion, rank: int | None) -> LadderResult:
    return LadderResult(rank, one.number, one.elo, one.low, one.high, one.games, provisional=one.provisional)


def placings(tournament: Tournament, rulings: Rulings) -> dict[str, Placing]:
    """By account. One that is struck has none."""
    if rulings.annulled:
        raise ConflictError(f"{tournament.id} is annulled, so it gives no places").coded("no_final_places")
    if tournament.cancelled:
        raise ConflictError(f"{tournament.id} was cancelled, so it gives no places").coded("no_final_places")
    if not tournament.over:
        raise ConflictError(f"{tournament.id} is {tournament.status}, so its places are not final").coded(
            "no_final_places"
        )
    accounts = {one.name: one.version for one in tournament.setup.players if one.account}
    scoreboard, ranks = ruled_table(tournament, rulings)
    records = scoreboard.records
    return {
        one.bot: Placing(
            one.rank, records[one.bot].half_points / 2, one.bot in tournament.withdrawn, accounts[one.bot]
        )
        for one in ranks
        if one.bot in accounts
    }


@dataclass
class Grade:
    """`version` is the hash of the one that is frozen. Both it and `points` are null until they are final.

    `player` is the account whose work it is, which may be a team's. One that is `struck` has been
    disqualified.
    """

    points: float | None
    version: str | None
    player: str
    struck: bool


@dataclass
class ListedStudent:
    """`identical_to` has the accounts whose hand-ins that count are the same as this one's, up to 30.

    `desk` and `hand_in` are of one assignment, and `grades` of each. `total` sums the points that are final.

    `name` is her own account, and `player` the one whose hand-in counts for her. `team` is her team's label.
    `is_title_telling` marks a public title that shows her private details, or a classmate's.
    """

    name: str
    title: str | None
    roster_id: str | None
    full_name: str | None
    email: str | None
    login: str | None
    given_name: str | None
    family_name: str | None
    canvas_id: str | None
    team: str | None
    player: str
    desk: Window
    hand_in: CountedHandIn | None
    identical_to: list[str]
    ladder: LadderResult | None = None
    tournament: Placing | None = None
    is_title_telling: bool = False
    grades: dict[str, Grade] = field(default_factory=dict)
    total: float | None = None


@dataclass
class Copy:
    """One of some identical versions. `counts` marks the one that counts for its account."""

    bot: str
    number: int
    at: int
    counts: bool


@dataclass
class ClassList:
    """Each list in `identical` has versions of two accounts or more, oldest first.

    `applicants` have signed up, and wait for approval.
    """

    desk: Window
    sign_up: sign_up.Link | None
    students: list[ListedStudent]
    identical: list[list[Copy]]
    removed: list[Student]
    contest: ContestReport
    teams: list[Team]
    applicants: list[Student]


@use_case("GET /api/contest/students")
async def class_list(
    arena: LocalArena,
    ladder: OptionalLadder = None,
    tournament: OptionalTournament = None,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    as_of: AsOf = None,
) -> ClassList:
    """Every student with her grades and the hand-in that counts, the deadline, and what is identical.

    Unless an assignment is named, the grades are of them all, and the rest is of the one that is due next.
    A ladder names its own contest.
    """
    report = await arena.database.read(ladder_report, ladder) if ladder else None
    if report and contest not in (None, report.contest):
        raise ConflictError(f"{ladder} is a ladder of {report.contest}, so it rates nobody in {contest}")
    listed = await arena.database.read(_class_list, report.contest if report else contest, assignment, as_of)
    if report:
        await arena.database.read(_add_ratings, listed, report)
    if tournament:
        stream = await reading.tournament_stream(arena, tournament)
        placed = placings(stream.tournament, await reading.tournament_rulings(arena, tournament))
        await arena.database.read(_add_places, listed, placed, stream.started_at)
    return listed


def _add_ratings(connection: Connection, listed: ClassList, report: LadderReport) -> None:
    """Give each her rating. In a team, it is that of the one she is graded with, or was in at the close."""
    contest, rated = contests.find(connection, report.contest), _ladder_results(connection, report)
    assignment, until = contest.assignments.get(report.assignment or ""), math.inf
    if report.status == "closed" and (receipt := log.last_entry(connection, report.name)):
        until = read_stamp(log.page(connection, report.name, receipt.seq - 2, 1)[0].body).at
    struck = contest.struck_from(report.assignment)
    for one in listed.students:
        player = (
            contest.player_of(assignment, one.name)
            if assignment
            else contest.team_at(one.name, until) or one.name
        )
        one.ladder = rated.get(player) if struck.isdisjoint((one.name, player)) else None


def _add_places(connection: Connection, listed: ClassList, placed: dict[str, Placing], began: int) -> None:
    """A person has the place of the team that she was in when it began, unless she played by herself."""
    contest = contests.find(connection, listed.contest.name)
    choices, struck = Choices(connection, contest=contest.name), contest.struck_from(None)
    for one in listed.students:
        player = one.name if one.name in placed else contest.team_at(one.name, began) or one.name
        if one.name not in struck and (place := placed.get(player)):
            own = (version for version, _ in choices.in_time(player, None))
            place.number = next((version.number for version in own if version.version == place.version), None)
            one.tournament = place


def _class_list(connection: Connection, name: str | None, wanted: str | None, as_of: int | None) -> ClassList:
    contest, at = contests.find(connection, name), time_now(connection)
    everybody = registry.people(connection, contest.name)
    if as_of:
        contest, at = _as_it_stood(connection, contest.name, as_of)
        known = sorted((*everybody[REGISTERED], *everybody[REMOVED]), key=lambda one: one.name)
        for kind, names in ((REGISTERED, contest.accounts), (REMOVED, contest.removed)):
            everybody[kind] = [one for one in known if one.name in names]
    shown = assignment_in(contest, wanted, at)
    graded = [shown] if wanted else list(contest.assignments.values())
    choices = (
        _EarlierChoices(connection, contest.name, at) if as_of else Choices(connection, contest=contest.name)
    )
    results = {one.name: contest.result_of(shown, one.name) for one in everybody[REGISTERED]}
    hand_ins = {name: counted_in(shown, one.player, choices, one.frozen) for name, one in results.items()}
    counts = {(results[name].player, one.version) for name, one in hand_ins.items() if one}
    identical, telling = _identical(connection, contest, counts), with_telling_titles(everybody)
    labels = registry.full_names(connection, contest.name) if contest.teams else {}
    alike: dict[str, list[str]] = {}
    for group in identical:
        bots = sorted(copy.bot for copy in group if copy.counts)
        alike |= dict.fromkeys(bots, bots[: _IDENTICAL_LISTED + 1])
    students = []
    for one in everybody[REGISTERED]:
        own, player = {each: contest.result_of(each, one.name) for each in graded}, results[one.name].player
        final = [result.points for result in own.values() if result.points is not None]
        team = contest.team_of.get(one.name)
        listed = ListedStudent(
            **vars(replace(one, team=team and (labels.get(team) or team))),
            player=player,
            desk=window_in(contest, shown, contest.hands_in_as(shown, one.name), at),
            hand_in=hand_ins[one.name],
            identical_to=[other for other in alike.get(player, ()) if not contest.are_one(other, player)][
                :_IDENTICAL_LISTED
            ],
            is_title_telling=one.name in telling,
            grades={each.name: _grade(each, result) for each, result in own.items()},
            total=float(sum(final)) if final else None,
        )
        students.append(listed)
    report, link = report_of(contest, at), sign_up.current(connection, contest.name)
    report.assignments = [one for one in report.assignments if wanted in (None, one.name)]
    teams, waiting = teams_in(connection, contest.name), registry.applicants(connection, contest.name)
    return ClassList(
        window_in(contest, shown, None, at),
        link,
        students,
        identical,
        everybody[REMOVED],
        report,
        teams,
        waiting,
    )


def _as_it_stood(connection: Connection, name: str, act: int) -> tuple[Contest, int]:
    """Give the contest after an act of its history, and that act's time."""
    entries, see = contests.entries(connection, name, act), f"seabattle contest history --contest {name}"
    if entries[-1].seq < act:
        raise NotFoundError(f"the history of {name} has no act {act}", see=see)
    if entries[-1].type in (
        "account_disqualified",
        "choice_undone",
        "team_changed",
    ):  # With what came of it at once.
        at, later = read_stamp(entries[-1].body).at, log.page(connection, entries[-1].stream, act)
        entries += takewhile(lambda one: one.type in _FOLLOWING and read_stamp(one.body).at == at, later)
    if not (contest := contests.stream_of(entries).contest).assignments:
        raise NotFoundError(f"{name} had no assignment after act {act}", see=see)
    return contest, read_stamp(entries[-1].body).at


class _EarlierChoices(Choices):
    """Those that had been made by a moment."""

    def __init__(self, connection: Connection, contest: str, at: int) -> None:
        super().__init__(connection, contest=contest)
        self._at = at

    def in_time(self, account: str, until: int | None, assignment: str = "") -> Iterator[InTime]:
        made = super().in_time(account, min(until or self._at, self._at), assignment)
        return (one for one in made if one.version.at <= self._at)


def _grade(assignment: Assignment, result: Result) -> Grade:
    player, frozen, points, is_struck = result
    is_final = points is not None or most_points(assignment.plan) is None
    version = frozen.grading.version if is_final and frozen and frozen.grading else None
    return Grade(as_float(points), version, player, is_struck)


def _identical(connection: Connection, contest: Contest, counts: set[tuple[str, str]]) -> list[list[Copy]]:
    """`counts` has each account with the version that counts for it."""
    return [
        [Copy(one.bot, one.number, one.at, (one.bot, one.version) in counts) for one in group]
        for group in versions.by_fingerprint(connection, contest.name)
        if not all(contest.are_one(*pair) for pair in combinations({one.bot for one in group}, 2))
    ]
