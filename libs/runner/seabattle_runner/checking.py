"""Checks a bot: a game of each variant, and then several at once if it offers that."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Sequence
from functools import partial
from itertools import cycle
from typing import NamedTuple

from seabattle_engine import Ruleset
from seabattle_sdk.brains import derived_seed

from .checked_game import CheckedGame, Finding
from .entrants import Entrant, brain_of
from .processes.pool import Pool, open_pool
from .processes.program import ProgramError
from .processes.stdio_brain import StdioBrain

_PATIENCE_SECONDS = 8
_TOGETHER = 8
_TAKEN_UP_AFTER = 4
_KEEP_APART = "it seems to mix its games up: keep what you remember of each apart, or set games_at_once to 1"


class Trial(NamedTuple):
    problem: str | None
    games_at_once: int = 1


async def check_bot(bot: Entrant, rulesets: Sequence[Ruleset], move_ms: int) -> AsyncGenerator[Finding]:
    """Each finding as soon as its game is over."""
    async with open_pool() as pool:
        brain = await brain_of(bot, pool, lambda game: derived_seed(game.rpartition("-")[2]))
        game = partial(CheckedGame, brain, bot.name, move_ms)
        alone = [game("check", number, rules) for number, rules in enumerate(rulesets, 1)]
        for one in alone:
            yield (finding := await one.play())
            if finding.problem and not finding.answered:
                return  # Every game would fail at the same place.
        if brain.games_at_once > 1 and not any(one.finding.problem for one in alone):
            yield await _check_sharing(game, alone, min(brain.games_at_once, _TOGETHER))


async def _check_sharing(game: Callable[..., CheckedGame], alone: list[CheckedGame], count: int) -> Finding:
    """Games like those that it played alone, in one process. Then one that a new process must take up."""
    together = [game("together", number, one.rules) for number, one in zip(range(1, count + 1), cycle(alone))]
    findings = await asyncio.gather(*(one.play() for one in together))
    answered = dict(sum((Counter(found.answered) for found in findings), Counter[str]()))
    finding = Finding(f"{count} games at once", answered, max(found.slowest_ms for found in findings))
    if failed := next((found for found in findings if found.problem), None):
        finding.printed = failed.printed
        finding.problem = f"{failed.problem}. It played {failed.rules} well alone, so {_KEEP_APART}"
        return finding
    changed = next(
        (one for one, beside in zip(alone, together, strict=False) if one.differs_from(beside)), None
    )
    if changed:
        await (again := game("again", changed.number, changed.rules)).play()
        if not (again.finding.problem or again.differs_from(changed)):  # So it has no chance of its own.
            finding.warning = f"it makes other moves beside other games than it does alone, so {_KEEP_APART}"
            return finding
    if problem := (await game("taken-up", 1, alone[0].rules).play(replace_after=_TAKEN_UP_AFTER)).problem:
        finding.warning = (
            f"a new process could not take a game up in the middle: {problem}. So a game that kills its "
            "process would cost it the others too. Work out what it remembers from the events or the view"
        )
    return finding


async def try_bot(bot: Entrant, pool: Pool, rules: Ruleset, move_ms: int) -> Trial:
    """Whether it starts, and answers when it is asked for a fleet. An illegal one only warns."""
    waiting = asyncio.get_running_loop().call_later(
        _PATIENCE_SECONDS, pool.warn, f"{bot.name} is slow to answer; waiting for it"
    )
    try:
        brain = await brain_of(bot, pool, derived_seed)
        if not isinstance(brain, StdioBrain):
            return Trial(None)
        game = CheckedGame(brain, bot.name, move_ms, "check", 1, rules, strikes=3)
        await game.let_bot_move()
        brain.stop_process(game.id)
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
