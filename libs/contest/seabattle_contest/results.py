"""How each account did on a ladder and in a tournament."""

from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError
from seabattle_readmodel.ladder_tables import ladder_report, removed_versions
from seabattle_store import versions


@dataclass
class LadderResult:
    """`number` is that of the version which is rated."""

    rank: int | None
    number: int | None
    elo: float | None
    low: float | None
    high: float | None
    games: int
    opted_out: bool = False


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
            results[one.account] = LadderResult(None, one.number, one.elo, one.low, one.high, one.games)
    for account in report.opted_out:
        results[account] = LadderResult(None, None, None, None, None, 0, opted_out=True)
    for row in report.standings:
        if row.account:
            results[row.account] = LadderResult(row.rank, row.number, row.elo, row.low, row.high, row.games)
    return results


def placings(tournament: Tournament) -> dict[str, Placing]:
    """By account. A built-in or a program of the organiser's is none, whatever its name."""
    if not tournament.over:
        raise ConflictError(f"{tournament.id} is {tournament.status}, so its places are not final")
    accounts = {player.name for player in tournament.setup.players if player.version or not player.local}
    records = tournament.scoreboard.records
    return {
        one.bot: Placing(one.rank, records[one.bot].half_points / 2, one.bot in tournament.withdrawn)
        for one in tournament.ranking()
        if one.bot in accounts
    }
