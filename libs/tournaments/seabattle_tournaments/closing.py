"""Closes a ladder, and says beforehand how long its closing round would take."""

from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import LadderName
from seabattle_arena.use_cases import use_case
from seabattle_competition.ladder.closing import matches_in
from seabattle_competition.ladder.events import LadderClosed, LadderCreated
from seabattle_competition.ladder.plan import closing_games
from seabattle_competition.ladder.table import LadderReport, report_of
from seabattle_errors import ConflictError, InputError
from seabattle_readmodel.ladder_tables import find_table
from seabattle_store import ladders

from .jobs.dispatch import live_workers
from .ladders import ask_ladder, ladder_table

# Round figures for a worker with two cores: the arena's own time for a game, and for a match's sandboxes.
_CORES = 2
_GAME_SECONDS = 0.02
_MATCH_SECONDS = 0.3
_SLOWEST = 5


@dataclass
class BotTime:
    """A bot's own time for one game, and for all that it has to play."""

    bot: str
    game_ms: int
    seconds: float


@dataclass
class ClosingForecast:
    """What is left to play of a closing round of `games_each`. With no hand-in, there are no `bots`."""

    games_each: int
    bots: int
    games: int
    seconds: float
    slowest: list[BotTime]


@use_case("GET /api/ladders/{ladder}/forecast")
async def forecast_closing(
    arena: LocalArena, ladder: LadderName, games: int | None = None
) -> ClosingForecast:
    """How long a closing round of so many games for each bot would take, or the one in play still will."""
    return await arena.database.read(_forecast, ladder, games)


def _forecast(connection: Connection, ladder: str, games: int | None) -> ClosingForecast:
    summary, table = find_table(connection, ladder)
    report, setup = report_of(summary, table), ladders.setup_of(connection, ladder)
    each = _games_each(report, setup, games)
    hosted = [row for row in report.standings if row.kind != "connection"]
    left = {row.bot: each for row in hosted if any(one.kind == "hand-in" for one in hosted)}
    matches = matches_in(len(left), each // len(setup.rules)) if left else 0
    if (begun := report.closing_round) and begun.games_each == each and table.games_left:
        left, matches = table.games_left, matches * (begun.games - begun.played) // begun.games
    times = [
        BotTime(row.bot, row.game_ms, round(left[row.bot] * row.game_ms / 1000, 1))
        for row in hosted
        if row.game_ms and row.bot in left
    ]
    times.sort(key=lambda one: -one.seconds)
    games, workers = sum(left.values()) // 2, max(1, len(live_workers(connection)))
    work = sum(one.seconds for one in times) / _CORES + games * _GAME_SECONDS + matches * _MATCH_SECONDS
    # More workers do not help the slowest bot, which is in only a few matches at once.
    seconds = max(work / workers, times[0].seconds / _CORES if times else 0)
    return ClosingForecast(each, len(left), games, round(seconds, 1), times[:_SLOWEST])


def _games_each(report: LadderReport, setup: LadderCreated, wanted: int | None) -> int:
    if report.status == "closed":
        raise ConflictError(f"{report.name} is closed")
    most = report.closing_round.games_each if report.closing_round else closing_games(setup)
    least = closing_games(setup, 0)
    if wanted is not None and not (least <= wanted and closing_games(setup, wanted) <= most):
        why = "is closing already, and can be cut to" if report.closing_round else "has a closing round of"
        raise InputError(f"{report.name} {why} {least:,} to {most:,} games for each bot, and not {wanted:,}")
    return most if wanted is None else closing_games(setup, wanted)


@use_case("POST /api/ladders/{ladder}/close")
async def close_ladder(
    arena: LocalArena, ladder: LadderName, games: int | None = None, now: bool = False
) -> LadderReport:
    """Freezes the versions for good, and begins the closing round, with so many games for each bot.

    With `now` there is none, and the table stays provisional. While it is closing, fewer `games` begin
    the round again, and `now` gives it up.
    """
    if now and games is not None:
        raise InputError("a ladder that is closed now has no closing round, so give games or now, not both")
    report = await ladder_table(arena, ladder)
    each = _games_each(report, await arena.database.read(ladders.setup_of, ladder), games)
    if not now and report.closing_round and report.closing_round.games_each == each:
        return report  # It was asked for twice.
    return await ask_ladder(arena, ladder, LadderClosed(now=True) if now else LadderClosed(each))
