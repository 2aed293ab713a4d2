"""Before a tournament: who would play, how many games, and about how long."""

import asyncio
import math
from dataclasses import dataclass
from statistics import mean

from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.use_cases import use_case
from seabattle_bots import Hunter
from seabattle_competition.events import Format, TournamentStarted
from seabattle_competition.plan import pairing_games, planned_games, rounds_of
from seabattle_engine import Ruleset
from seabattle_protocol import limits
from seabattle_protocol.tournament_stream import rulesets_of
from seabattle_runner.checking import Trial
from seabattle_sdk import play

from .entries import LookUp, fix_entries
from .hosting import BotNames
from .lineup import problems_in, refuse_broken, try_bots
from .plans import TournamentFile, name_warnings

# Round figures for two cores: the arena's share of one move, and its moves a second over all games.
_MOVE_SECONDS = 0.004
_MOVES_A_SECOND = 8000


@dataclass
class Readiness:
    bot: str
    local: bool
    online: bool
    capacity: int
    thinking_ms: float | None
    problem: str | None = None  # Why it would be withdrawn at the start.
    games_at_once: int = 1  # In one of its processes.


@dataclass
class Forecast:
    format: Format
    games: int
    rounds: int
    bots: list[Readiness]
    seconds: float
    longest_seconds: float  # If every bot uses all its time.
    warnings: list[str]


async def forecast(arena: Arena, look_up: LookUp, entered: TournamentFile) -> Forecast:
    """Try every bot, and estimate the time. Raise `BrokenBotsError`, unless broken bots may forfeit."""
    entries = await fix_entries(
        arena, look_up, entered.setup, entered.entrants, entered.broken, hand_ins_only=entered.hand_ins_only
    )
    setup, entered = entries.setup, entered._replace(entrants=entries.entrants)
    trials = await try_bots(arena, entered.entrants, setup, entries.broken)
    broken = problems_in(trials)
    if not entered.forfeits_broken:
        refuse_broken(broken)
    bots = await _readiness(arena, look_up, entered, trials)
    for bot in bots:
        bot.problem = broken.get(bot.bot)
        bot.online &= bot.problem is None
    games, rounds = planned_games(setup), rounds_of(setup)
    # In a thread, since a gateway has games to carry meanwhile.
    moves = await asyncio.to_thread(mean, map(_moves_in_a_game, rulesets_of(setup)))
    thinking = mean(bot.thinking_ms or 0 for bot in bots)
    likely, longest = (_seconds(setup, bots, moves, each) for each in (thinking, setup.move_ms))
    if not all(bot.online or bot.problem for bot in bots):
        likely += setup.wait_ms / 1000
    return Forecast(
        setup.format,
        games,
        rounds,
        bots,
        round(likely, 1),
        round(max(likely, longest), 1),
        _warnings(setup) + entries.warnings,
    )


def _warnings(setup: TournamentStarted) -> list[str]:
    warnings = name_warnings(setup)
    if setup.format == "swiss" and len(setup.players) % 2 and setup.bye is None:
        warnings.append(
            "each round has a bye, which scores as if all its games were won. Close bots "
            'seldom score that against each other, so consider bye = "half"; bye = "full" keeps it as it is'
        )
    return warnings


async def _readiness(
    arena: Arena, look_up: LookUp, entered: TournamentFile, trials: dict[str, Trial]
) -> list[Readiness]:
    entered_names, bots = [entrant.name for entrant in entered.entrants], []
    accounts = await look_up(entered_names)
    thinking = await thinking_times(arena, entered_names)
    for entrant in entered.entrants:
        name = entrant.name
        if entrant.command is not None or entrant.is_handed_in:
            at_once = min(
                trials.get(name, Trial(None)).games_at_once, entered.games_at_once or limits.CAPACITY
            )
            capacity = entrant.capacity(entered.capacity, at_once)
            bots.append(Readiness(name, True, True, capacity, thinking[name], games_at_once=at_once))
        else:
            room = (name in accounts and accounts[name].capacity) or 0
            bots.append(Readiness(name, False, room > 0 and accounts[name].online, room, thinking[name]))
    return bots


@use_case("POST /api/hosting/thinking")
async def thinking_times(arena: LocalArena, bots: BotNames) -> dict[str, float | None]:
    """Each bot's mean time for a move, in milliseconds. It is null for one that has not played."""
    if arena.embedded:
        await arena.catch_up()
    careers = {bot: await arena.ratings.career(bot) for bot in bots}
    return {bot: one.records[0].thinking_ms if one and one.records else None for bot, one in careers.items()}


def _moves_in_a_game(rules: Ruleset) -> float:
    return mean(len(play(Hunter, Hunter, rules=rules, seed=seed).view.events) for seed in range(3))


def _seconds(setup: TournamentStarted, bots: list[Readiness], moves: float, thinking_ms: float) -> float:
    """The busiest bot's games, one capacity at a time, unless the arena as a whole is slower."""
    game = moves * (_MOVE_SECONDS + thinking_ms / 1000)
    if setup.game_ms:
        game = min(game, moves * _MOVE_SECONDS + 2 * setup.game_ms / 1000)
    each = rounds_of(setup) * pairing_games(setup)
    loads = [planned_games(setup) if setup.format == "gauntlet" else each, *[each] * (len(bots) - 1)]
    waves = max(-(-games // max(1, bot.capacity)) for games, bot in zip(loads, bots, strict=True))
    # The games of one process take turns.
    in_turn = max(
        games / -(-max(1, bot.capacity) // bot.games_at_once) for games, bot in zip(loads, bots, strict=True)
    )
    thinking = min(moves / 2 * thinking_ms, setup.game_ms or math.inf) / 1000
    return max(waves * game, in_turn * thinking, planned_games(setup) * moves / _MOVES_A_SECOND)
