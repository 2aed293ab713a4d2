"""Every student with her results and the hand-in that counts, and the hand-ins that are identical."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from seabattle_accounts.kinds import REGISTERED, REMOVED
from seabattle_accounts.registry import people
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
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_competition.ladder.table import LadderReport, RatedVersion
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol.entries import read_stamp
from seabattle_readmodel.ladder_tables import ladder_report, removed_versions
from seabattle_store import contests, versions
from seabattle_store.database import time_now
from seabattle_store.versions import Choices, InTime

from . import sign_up
from .assignments import ContestReport, report_of
from .freezing import CountedHandIn, counted_in
from .roster.comparing import with_telling_titles
from .windows import Window, assignment_in, window_in

AsOf = Annotated[int | None, Field(ge=1, lt=2**31, description="As it stood after this act of the history.")]
# A whole class may hand in the starter, and each would list all the others.
_IDENTICAL_LISTED = 30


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
    return results


def _result_of(one: RatedVersion, rank: int | None) -> LadderResult:
    return LadderResult(rank, one.number, one.elo, one.low, one.high, one.games, provisional=one.provisional)


def placings(tournament: Tournament) -> dict[str, Placing]:
    """By account. A built-in or a program of the organiser's is none, whatever its name."""
    if tournament.cancelled:
        raise ConflictError(f"{tournament.id} was cancelled, so it gives no places").coded("no_final_places")
    if not tournament.over:
        raise ConflictError(f"{tournament.id} is {tournament.status}, so its places are not final").coded(
            "no_final_places"
        )
    accounts = {one.name: one.version for one in tournament.setup.players if one.version or not one.local}
    records = tournament.scoreboard.records
    return {
        one.bot: Placing(
            one.rank, records[one.bot].half_points / 2, one.bot in tournament.withdrawn, accounts[one.bot]
        )
        for one in tournament.ranking()
        if one.bot in accounts
    }


@dataclass
class Grade:
    """`version` is the hash of the one that is frozen. Both it and `points` are null until they are final."""

    points: float | None
    version: str | None


@dataclass
class ListedStudent:
    """`identical_to` has the accounts whose hand-ins that count are the same as this one's, up to 30.

    `desk` and `hand_in` are of one assignment, and `grades` of each. `total` sums the points that are final.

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
    """Each list in `identical` has versions of two accounts or more, oldest first."""

    desk: Window
    sign_up: sign_up.Link | None
    students: list[ListedStudent]
    identical: list[list[Copy]]
    removed: list[Student]
    contest: ContestReport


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
    rated = dict[str, LadderResult]()
    if ladder:
        its_own = (report := await arena.database.read(ladder_report, ladder)).contest
        if contest not in (None, its_own):
            raise ConflictError(f"{ladder} is a ladder of {its_own}, so it rates nobody in {contest}")
        contest, rated = its_own, await arena.database.read(_ladder_results, report)
    placed = placings((await reading.tournament_stream(arena, tournament)).tournament) if tournament else {}
    listed = await arena.database.read(_class_list, contest, assignment, as_of, placed)
    for student in listed.students:
        student.ladder = rated.get(student.name)
    return listed


def _class_list(
    connection: Connection,
    name: str | None,
    wanted: str | None,
    as_of: int | None,
    placed: dict[str, Placing],
) -> ClassList:
    contest, at = contests.find(connection, name), time_now(connection)
    everybody = people(connection, contest.name)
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
    counting = {one.name: counted_in(shown, one.name, choices) for one in everybody[REGISTERED]}
    identical, telling = _identical(connection, contest.name, counting), with_telling_titles(everybody)
    alike: dict[str, list[str]] = {}
    for group in identical:
        bots = sorted(copy.bot for copy in group if copy.counts)
        alike |= dict.fromkeys(bots, bots[: _IDENTICAL_LISTED + 1])
    students = []
    for one in everybody[REGISTERED]:
        final = [each.points[one.name] for each in graded if one.name in each.points]
        if place := placed.get(one.name):
            own = (version for version, _ in choices.in_time(one.name, None))
            place.number = next((version.number for version in own if version.version == place.version), None)
        listed = ListedStudent(
            **vars(one),
            desk=window_in(contest, shown, one.name, at),
            hand_in=counting[one.name],
            identical_to=[other for other in alike.get(one.name, ()) if other != one.name][
                :_IDENTICAL_LISTED
            ],
            tournament=place,
            is_title_telling=one.name in telling,
            grades={each.name: _grade(each, one.name) for each in graded},
            total=float(sum(final)) if final else None,
        )
        students.append(listed)
    report, link = report_of(contest, at), sign_up.current(connection, contest.name)
    report.assignments = [one for one in report.assignments if wanted in (None, one.name)]
    return ClassList(
        window_in(contest, shown, None, at), link, students, identical, everybody[REMOVED], report
    )


def _as_it_stood(connection: Connection, name: str, act: int) -> tuple[Contest, int]:
    """Give the contest after an act of its history, and that act's time."""
    entries, see = contests.entries(connection, name, act), f"seabattle contest history --contest {name}"
    if entries[-1].seq < act:
        raise NotFoundError(f"the history of {name} has no act {act}", see=see)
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


def _grade(assignment: Assignment, account: str) -> Grade:
    points, frozen = assignment.points.get(account), assignment.frozen.get(account)
    is_final = points is not None or most_points(assignment.plan) is None
    version = frozen.grading.version if is_final and frozen and frozen.grading else None
    return Grade(as_float(points), version)


def _identical(
    connection: Connection, contest: str, counting: dict[str, CountedHandIn | None]
) -> list[list[Copy]]:
    counts = {(bot, one.version) for bot, one in counting.items() if one}
    return [
        [Copy(one.bot, one.number, one.at, (one.bot, one.version) in counts) for one in group]
        for group in versions.by_fingerprint(connection, contest)
        if len({one.bot for one in group}) > 1
    ]
