"""Every student with her results and the hand-in that counts, and the hand-ins that are identical."""

from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_accounts.kinds import REGISTERED, REMOVED
from seabattle_accounts.registry import people
from seabattle_accounts.students import Student
from seabattle_arena import reading
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import (
    OptionalLadder,
    OptionalTournament,
)
from seabattle_arena.use_cases import use_case
from seabattle_competition.ladder.table import RatedVersion
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError
from seabattle_readmodel.ladder_tables import ladder_report, removed_versions
from seabattle_store import contest, versions
from seabattle_store.database import time_now
from seabattle_store.versions import InTime, Status

from . import sign_up
from .deadlines import Window, common_deadline, counted, window_at, window_of
from .roster.comparing import with_telling_titles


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
    place: int
    points: float
    withdrawn: bool


def ladder_results(connection: Connection, ladder: str) -> dict[str, LadderResult]:
    """By account."""
    report, results = ladder_report(connection, ladder), {}
    # One who was restored after the ladder closed has no place in its table, and still has her rating.
    for one in removed_versions(connection, ladder):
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
        raise ConflictError(f"{tournament.id} was cancelled, so it gives no places")
    if not tournament.over:
        raise ConflictError(f"{tournament.id} is {tournament.status}, so its places are not final")
    accounts = {player.name for player in tournament.setup.players if player.version or not player.local}
    records = tournament.scoreboard.records
    return {
        one.bot: Placing(one.rank, records[one.bot].half_points / 2, one.bot in tournament.withdrawn)
        for one in tournament.ranking()
        if one.bot in accounts
    }


@dataclass
class CountedHandIn:
    """`late` marks one that the organiser handed in after its author's deadline.

    `gone` marks one whose files were pruned before that deadline was set.
    """

    status: Status
    number: int
    version: str
    language: str | None
    at: int
    late: bool
    gone: bool = False


@dataclass
class ListedStudent:
    """`identical_to` has the accounts whose hand-ins that count are the same as this one's.

    `is_title_telling` marks a public title that shows her private details, or a classmate's.
    """

    name: str
    title: str | None
    roster_id: str | None
    full_name: str | None
    email: str | None
    desk: Window
    hand_in: CountedHandIn | None
    identical_to: list[str]
    ladder: LadderResult | None = None
    tournament: Placing | None = None
    is_title_telling: bool = False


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


@use_case("GET /api/contest/students")
async def class_list(
    arena: LocalArena, ladder: OptionalLadder = None, tournament: OptionalTournament = None
) -> ClassList:
    """Every student with the hand-in that counts, the deadline, the link, and what is identical."""
    rated = await arena.database.read(ladder_results, ladder) if ladder else {}
    placed = placings((await reading.tournament_stream(arena, tournament)).tournament) if tournament else {}
    listed = await arena.database.read(_class_list)
    for student in listed.students:
        student.ladder, student.tournament = rated.get(student.name), placed.get(student.name)
    return listed


def _class_list(connection: Connection) -> ClassList:
    at, common, extensions = time_now(connection), common_deadline(connection), contest.extensions(connection)
    everybody, counting = people(connection), counted(connection)
    identical, telling = _identical(connection, counting), with_telling_titles(everybody)
    alike: dict[str, list[str]] = {}
    for group in identical:
        bots = sorted(copy.bot for copy in group if copy.counts)
        alike |= dict.fromkeys(bots, bots)
    students = [
        ListedStudent(
            **vars(one),
            desk=window,
            hand_in=_shown(counting[one.name], window) if one.name in counting else None,
            identical_to=[other for other in alike.get(one.name, ()) if other != one.name],
            is_title_telling=one.name in telling,
        )
        for one in everybody[REGISTERED]
        for window in [window_at(at, common, extensions.get(one.name))]
    ]
    return ClassList(
        window_of(connection), sign_up.current(connection), students, identical, everybody[REMOVED]
    )


def _shown(counting: InTime, window: Window) -> CountedHandIn:
    one, is_pruned = counting
    late = window.deadline is not None and one.at > window.deadline
    return CountedHandIn(one.status, one.number, one.version, one.language, one.at, late, is_pruned)


def _identical(connection: Connection, counting: dict[str, InTime]) -> list[list[Copy]]:
    counts = {(one.bot, one.number) for one, _ in counting.values()}
    return [
        [Copy(one.bot, one.number, one.at, (one.bot, one.number) in counts) for one in group]
        for group in versions.by_fingerprint(connection)
        if len({one.bot for one in group}) > 1
    ]
