"""Closes a ladder, and says beforehand how long its closing round would take."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

import msgspec
from sqlalchemy import Connection

from seabattle_accounts.registry import registered
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import LadderName
from seabattle_arena.use_cases import use_case
from seabattle_competition.ladder.closing import matches_in
from seabattle_competition.ladder.events import LadderClosed, LadderCreated
from seabattle_competition.ladder.plan import closing_games
from seabattle_competition.ladder.table import LadderReport, LadderStanding, report_of
from seabattle_engine import Ruleset
from seabattle_errors import ConflictError, InputError
from seabattle_readmodel.ladder_tables import find_table
from seabattle_store import contests, ladders, versions
from seabattle_store.checks import digest_of
from seabattle_store.database import time_now
from seabattle_tournaments.forecast import moves_in_a_game
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.ladders import ask_ladder, ladder_table

# Round figures for a worker with two cores: the arena's own time for a game, and for a match's sandboxes.
_CORES = 2
_GAME_SECONDS = 0.025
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
    """What is left to play of a closing round of `games_each`. With no hand-in, there are no `bots`.

    The `untimed` have not played on the ladder, so their pace is that of their checks. The `connected` will
    have no rank. The accounts `with_time` have a deadline still to come, and would lose it for this ladder.
    """

    games_each: int
    bots: int
    games: int
    seconds: float
    slowest: list[BotTime]
    untimed: list[str]
    connected: list[str]
    with_time: list[str]


@use_case("GET /api/ladders/{ladder}/forecast")
async def forecast_closing(
    arena: LocalArena, ladder: LadderName, games: int | None = None
) -> ClosingForecast:
    """How long a closing round of so many games for each bot would take, or the one in play still will."""
    if (await ladder_table(arena, ladder)).status == "closed":
        raise ConflictError(f"{ladder} is closed")
    setup = await arena.database.read(ladders.setup_of, ladder)
    moves = await asyncio.to_thread(_own_moves, msgspec.convert(setup.rules, list[Ruleset]))
    return await arena.database.read(_forecast, ladder, setup, games, moves)


def _own_moves(rulesets: list[Ruleset]) -> dict[str, float]:
    """Give one side's moves in a game, by the ruleset's digest."""
    return {digest_of(rules): moves_in_a_game(rules) / 2 for rules in rulesets}


def _forecast(
    connection: Connection, ladder: str, setup: LadderCreated, games: int | None, moves: Mapping[str, float]
) -> ClosingForecast:
    summary, table = find_table(connection, ladder)
    report = report_of(summary, table)
    each, rows = _games_each(report, setup, games), report.standings
    has_round = any(row.kind == "hand-in" for row in rows)
    hosted = [row for row in rows if has_round and row.kind != "connection"]
    left = {row.bot: each for row in hosted}
    matches = matches_in(len(left), each // len(setup.rules)) if left else 0
    if (begun := report.closing_round) and begun.games_each == each and table.games_left:
        left, matches = table.games_left, matches * (begun.games - begun.played) // begun.games
    untimed = [row for row in hosted if row.kind == "hand-in" and row.game_ms is None]
    paces = {row.bot: row.game_ms for row in hosted} | _paces_in_checks(connection, untimed, moves)
    times = [
        BotTime(bot, ms, round(left[bot] * ms / 1000, 1)) for bot, ms in paces.items() if ms and bot in left
    ]
    times.sort(key=lambda one: -one.seconds)
    games, workers = sum(left.values()) // 2, max(1, len(live_workers(connection)))
    work = sum(one.seconds for one in times) / _CORES + games * _GAME_SECONDS + matches * _MATCH_SECONDS
    # More workers do not help the slowest bot, which is in only a few matches at once.
    seconds = max(work / workers, times[0].seconds / _CORES if times else 0)
    return ClosingForecast(
        each,
        len(hosted),
        games,
        round(seconds, 1),
        times[:_SLOWEST],
        [row.bot for row in untimed],
        [row.bot for row in rows if has_round and row.kind == "connection"],
        [] if begun else _with_time(connection, setup),
    )


def _paces_in_checks(
    connection: Connection, rows: list[LadderStanding], moves: Mapping[str, float]
) -> dict[str, int]:
    """Give the milliseconds for a game that these hand-ins' checks lead one to expect."""
    accepted, paces = versions.accepted(connection), {}
    for row in rows:
        own = (one for one in accepted.get(row.account or "", ()) if one.version == row.version)
        checks = [check for one in own for check in one.checks if check.digest in moves]
        if checks:
            paces[row.bot] = round(fmean((check.thinking_ms or 0) * moves[check.digest] for check in checks))
    return paces


def _with_time(connection: Connection, setup: LadderCreated) -> list[str]:
    contest, at = contests.find(connection, setup.contest), time_now(connection)

    def has_time(account: str) -> bool:
        assignment = contest.named_or_present(setup.assignment, account, at)
        return (assignment.due(account) or 0) > at

    return sorted(filter(has_time, contest.on_ladder(setup.assignment, registered(connection, contest.name))))


def _check_its_assignment(connection: Connection, ladder: str, *, now: bool) -> None:
    """Raise if to close it so would cost the assignment its grades."""
    setup = ladders.setup_of(connection, ladder)
    assignment = contests.find(connection, setup.contest).assignments.get(setup.assignment or "")
    if assignment and not assignment.is_past(None, time_now(connection)):
        raise ConflictError(
            f"{ladder} closes by itself after the deadline of {assignment.name}. To bring that to now: "
            f"seabattle contest close --contest {setup.contest} --assignment {assignment.name}"
        ).coded("closes_with_assignment", assignment=assignment.name)
    if now and assignment and assignment.plan.ladder and assignment.plan.ladder.above:
        raise ConflictError(
            f"{ladder} gives points, so it needs its closing round. You can give that fewer games"
        ).coded("round_is_needed")


def _games_each(report: LadderReport, setup: LadderCreated, wanted: int | None) -> int:
    most = report.closing_round.games_each if report.closing_round else closing_games(setup)
    least = closing_games(setup, 0)
    if wanted is not None and not (least <= wanted and closing_games(setup, wanted) <= most):
        why = "is closing already, and can be cut to" if report.closing_round else "has a closing round of"
        raise InputError(
            f"{report.name} {why} {least:,} to {most:,} games for each bot, and not {wanted:,}"
        ).coded("closing_games", least=least, most=most)
    return most if wanted is None else closing_games(setup, wanted)


@use_case("POST /api/ladders/{ladder}/close")
async def close_ladder(
    arena: LocalArena, ladder: LadderName, games: int | None = None, now: bool = False
) -> LadderReport:
    """Freezes the versions for good, and begins the closing round, with so many games for each bot.

    With `now` there is none, and the table stays provisional. While it is closing, fewer `games` begin
    the round again, and `now` gives it up. To ask again changes nothing.
    """
    if now and games is not None:
        raise InputError("a ladder that is closed now has no closing round, so give games or now, not both")
    if (report := await ladder_table(arena, ladder)).status == "closed":
        return report
    await arena.database.read(_check_its_assignment, ladder, now=now)
    each = _games_each(report, await arena.database.read(ladders.setup_of, ladder), games)
    if not now and report.closing_round and report.closing_round.games_each == each:
        return report  # It was asked for twice.
    return await ask_ladder(arena, ladder, LadderClosed(now=True) if now else LadderClosed(each))
