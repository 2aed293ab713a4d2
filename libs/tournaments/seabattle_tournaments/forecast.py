"""Before a tournament: who would play, how many games, and about how long."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.use_cases import use_case
from seabattle_bots import Hunter
from seabattle_competition.events import Format, TournamentStarted
from seabattle_competition.plan import planned_games, rounds_of
from seabattle_engine import Ruleset
from seabattle_protocol import limits
from seabattle_protocol.tournament_stream import rulesets_of
from seabattle_runner.cpu_usage import CORES
from seabattle_runner.entrants import INLINE
from seabattle_runner.probing import Pace, Trial
from seabattle_sdk import play
from seabattle_store.checks import Check, digest_of

from .duration import Load, seconds_of
from .entries import LookUp, fix_entries
from .hosting import BotNames
from .lineup import problems_in, refuse_broken, time_bots, try_bots
from .plans import TournamentFile, name_warnings

_SAMPLE_GAMES = 8
# Weak bots' games are up to 1.7 times as long as the hunter's, and strong ones' a little shorter.
_LONGER = 1.25
_NOTABLE_SECONDS = 60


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
    playing = [bot for bot in bots if bot.online]
    programs = [bot for bot in entered.entrants if bot.command not in (None, *INLINE)]
    timed = await time_bots([bot for bot in programs if bot.name not in broken], setup)
    rulesets, paces = rulesets_of(setup), {}
    for bot in playing:
        known = timed[bot.bot].paces if bot.bot in timed else ()
        paces[bot.bot] = _paces(bot, known, entries.checks.get(bot.bot, ()), rulesets)
        bot.thinking_ms = round(fmean(one.thinking_ms for one in paces[bot.bot]), 2) or bot.thinking_ms
    # In a thread, since a gateway has games to carry meanwhile.
    likely, longest, warnings = await asyncio.to_thread(_estimate, setup, playing, paces)
    if not all(bot.online or bot.problem for bot in bots):
        likely, longest = (seconds + setup.wait_ms / 1000 for seconds in (likely, longest))
    return Forecast(
        setup.format,
        planned_games(setup),
        rounds_of(setup),
        bots,
        round(likely, 1),
        round(max(likely, longest), 1),
        name_warnings(setup) + entries.warnings + warnings,
    )


def _paces(
    bot: Readiness, timed: Sequence[Pace], checks: Sequence[Check], rulesets: Sequence[Ruleset]
) -> list[Pace]:
    """Give a bot's pace under each ruleset.

    What these very files were seen to do comes before the record of its name, which may be other versions'.
    """
    checked = {
        one.digest: Pace(one.thinking_ms, one.thinking_ms if one.cpu_ms is None else one.cpu_ms)
        for one in checks
        # Without a CPU time it is only an old check's slowest move, and any record is better.
        if one.thinking_ms is not None and (one.cpu_ms is not None or bot.thinking_ms is None)
    }
    if seen := [*timed, *checked.values()]:
        usual = Pace(fmean(one.thinking_ms for one in seen), fmean(one.cpu_ms for one in seen))
    else:
        usual = Pace(bot.thinking_ms or 0, (bot.thinking_ms or 0) if bot.local else 0)
    return [*timed, *(checked.get(digest_of(rules), usual) for rules in rulesets[len(timed) :])]


def _estimate(
    setup: TournamentStarted, bots: list[Readiness], paces: dict[str, list[Pace]]
) -> tuple[float, float, list[str]]:
    """Give the likely seconds, the longest, and any warnings."""
    moves = [moves_in_a_game(rules) for rules in rulesets_of(setup)]

    def seconds(of: dict[str, list[Pace]], but: str | None = None) -> float:
        loads = {bot.bot: _load_of(setup, bot, of[bot.bot], moves) for bot in bots if bot.bot != but}
        return seconds_of(setup, loads, fmean(moves), CORES)

    likely, warnings = seconds(paces), []
    slowest = max(bots, key=lambda bot: bot.thinking_ms or 0, default=None)
    if slowest and len(bots) > 2 and likely > _NOTABLE_SECONDS and likely > 2 * seconds(paces, slowest.bot):
        sooner = ", and it ends sooner if that bot goes out early" if setup.format == "knockout" else ""
        warnings.append(
            f"most of the time is {slowest.bot}'s, at {slowest.thinking_ms or 0:,.0f} ms a move{sooner}"
        )
    return likely, seconds({bot.bot: [Pace(setup.move_ms, 0)] * len(moves) for bot in bots}), warnings


def _load_of(setup: TournamentStarted, bot: Readiness, paces: list[Pace], moves: list[float]) -> Load:
    thinking, cpu = [], []
    for pace, both in zip(paces, moves, strict=True):
        ms = min(pace.lost_after_ms or pace.thinking_ms * both / 2, setup.game_ms or math.inf)
        thinking.append(ms / 1000)
        cpu.append(ms / 1000 * pace.cpu_ms / (pace.thinking_ms or 1))
    capacity = max(1, bot.capacity)
    return Load(fmean(thinking), fmean(cpu), capacity, math.ceil(capacity / bot.games_at_once))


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


def moves_in_a_game(rules: Ruleset) -> float:
    games = (play(Hunter, Hunter, rules=rules, seed=seed) for seed in range(_SAMPLE_GAMES))
    return _LONGER * fmean(len(game.view.events) for game in games)
