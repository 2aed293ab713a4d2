"""Who can play in a tournament, and what becomes of those who cannot."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from seabattle_arena.arena import Arena, RemoteArena
from seabattle_competition.events import TournamentStarted
from seabattle_errors import InputError
from seabattle_protocol.names import BUILT_INS
from seabattle_protocol.tournament_stream import rulesets_of
from seabattle_runner.entrants import Entrant, brain_of
from seabattle_runner.probing import Trial, time_bot, try_bot
from seabattle_runner.processes.pool import Pool, open_pool
from seabattle_runner.processes.program import ProgramError
from seabattle_sdk.brains import Brain

from .saved_runs import Run
from .trimming import KeptLog

_AT_ONCE = 8


class BrokenBotsError(InputError):
    """Some of the bots cannot play. The text says why, for each."""


@dataclass
class Lineup:
    brains: dict[Entrant, Brain]
    broken: list[str]  # To be withdrawn.
    left_to_arena: bool = False  # It has no bot that must run here, so it goes on without this process.


async def line_up(
    arena: Arena,
    pool: Pool,
    run: Run,
    broken: Mapping[str, str],
    out: Collection[str] = (),
    *,
    forfeit: bool = False,
) -> Lineup:
    """Start the local bots, but for those that are `out`. `broken` has the problems that are known already.

    Raises `BrokenBotsError` with every problem, unless broken bots are to `forfeit`.
    """
    problems, brains = dict(broken), dict[Entrant, Brain]()

    async def start(bot: Entrant) -> Trial:
        logs = partial(KeptLog, arena.home, bot=bot.name)
        try:
            brains[bot] = await brain_of(bot, pool, partial(run.seed_for, bot.name), logs, run.games_at_once)
        except ProgramError as error:
            return Trial(str(error))
        return Trial(None)

    local = [bot for bot in run.entrants if bot.command is not None and bot.name not in out]
    has_workers = isinstance(arena, RemoteArena) or any(bot.is_handed_in for bot in run.entrants)
    left_to_arena = has_workers and all(bot.command in BUILT_INS for bot in local)
    if not left_to_arena:
        problems |= problems_in(await for_each([bot for bot in local if bot.name not in problems], start))
    if not forfeit:
        refuse_broken(problems)
    for name, problem in problems.items():
        arena.warn(f"{problem}\n  So {name} is withdrawn, and forfeits its games.")
    return Lineup({bot: brains[bot] for bot in local if bot in brains}, list(problems), left_to_arena)


async def try_bots(
    arena: Arena, entrants: Sequence[Entrant], setup: TournamentStarted, broken: Mapping[str, str]
) -> dict[str, Trial]:
    """Each local bot that is not known to be `broken` gets a prompt to place, in a process of its own."""
    untried = [bot for bot in entrants if bot.command is not None and bot.name not in broken]
    async with open_pool(arena.warn) as pool:
        trial = partial(try_bot, pool=pool, rules=rulesets_of(setup)[0], move_ms=setup.move_ms)
        trials = {name: Trial(problem) for name, problem in broken.items()} | await for_each(untried, trial)
    return {bot.name: trials[bot.name] for bot in entrants if bot.name in trials}


async def time_bots(entrants: Sequence[Entrant], setup: TournamentStarted) -> dict[str, Trial]:
    """Let each of some local bots play for a moment."""
    rulesets = rulesets_of(setup)

    async def timed(bot: Entrant) -> Trial:
        return Trial(None, paces=await time_bot(bot, rulesets, setup.move_ms))

    return await for_each(entrants, timed)


def problems_in(trials: Mapping[str, Trial]) -> dict[str, str]:
    return {name: trial.problem for name, trial in trials.items() if trial.problem}


async def for_each(
    bots: Sequence[Entrant], attempt: Callable[[Entrant], Awaitable[Trial]]
) -> dict[str, Trial]:
    turns = asyncio.Semaphore(_AT_ONCE)

    async def in_turn(bot: Entrant) -> Trial:
        async with turns:
            return await attempt(bot)

    async with asyncio.TaskGroup() as group:
        attempts = {bot.name: group.create_task(in_turn(bot)) for bot in bots}
    return {name: task.result() for name, task in attempts.items()}


def refuse_broken(problems: Mapping[str, str]) -> None:
    if len(problems) == 1:
        raise BrokenBotsError(*problems.values())
    if problems:
        raise BrokenBotsError("\n\n".join([f"{len(problems)} bots cannot play:", *problems.values()]))
