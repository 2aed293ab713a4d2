"""Before a tournament: whether a bot starts at all, and how fast it plays."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from seabattle_engine import (
    Ruleset,
)
from seabattle_sdk.brains import derived_seed

from .checking import CheckedGame, with_cpu_time
from .entrants import Entrant, brain_of
from .processes.pool import Pool, open_pool
from .processes.program import ProgramError
from .processes.stdio_brain import StdioBrain

_PATIENCE_SECONDS = 8
_TIMING_SECONDS = 2
_LONGEST_TIMING_SECONDS = 20


class Pace(NamedTuple):
    """A bot's means for a move. `lost_after_ms` is set if it runs out of time, and so plays no more."""

    thinking_ms: float
    cpu_ms: float
    lost_after_ms: float | None = None


class Trial(NamedTuple):
    problem: str | None
    games_at_once: int = 1
    paces: tuple[Pace, ...] = ()  # For each ruleset that it was timed under.


async def time_bot(bot: Entrant, rulesets: Sequence[Ruleset], move_ms: int) -> tuple[Pace, ...]:
    """Time a few moves under each ruleset, or whole games of a quick bot."""
    paces = []
    async with open_pool() as pool:
        with suppress(ProgramError, TimeoutError):
            brain = await brain_of(bot, pool, derived_seed)
            async with asyncio.timeout(_LONGEST_TIMING_SECONDS):
                for number, rules in enumerate(rulesets, 1):
                    game = CheckedGame(brain, bot.name, move_ms, "check", number, rules)
                    found = await with_cpu_time(game, pool, _TIMING_SECONDS / len(rulesets))
                    pace = Pace(found.thinking_ms or 0, found.cpu_ms or 0)
                    spent = pace.thinking_ms * sum(found.answered.values()) + move_ms
                    paces.append(pace._replace(lost_after_ms=spent) if found.is_late else pace)
    return tuple(paces)


async def try_bot(bot: Entrant, pool: Pool, rules: Ruleset, move_ms: int) -> Trial:
    """Find out whether a bot starts, and answers when it is asked for a fleet. An illegal one only warns."""
    waiting = asyncio.get_running_loop().call_later(
        _PATIENCE_SECONDS, pool.warn, f"{bot.name} is slow to answer; waiting for it"
    )
    try:
        brain = await brain_of(bot, pool, derived_seed)
        if not isinstance(brain, StdioBrain):
            return Trial(None)
        game = CheckedGame(brain, bot.name, move_ms, "check", 1, rules, strikes=3)
        await game.let_bot_move()
        game.stop_process()
    except ProgramError as error:
        return Trial(str(error))
    finally:
        waiting.cancel()
    if game.is_over:
        problem = f"{bot.name} fails at its first prompt: {game.finding.problem}"
        return Trial("\n  ".join([problem, *(game.finding.printed or "").splitlines()]))
    if game.finding.problem:
        pool.warn(f"{bot.name} can play, but {game.finding.problem}")
    return Trial(None, brain.games_at_once)
