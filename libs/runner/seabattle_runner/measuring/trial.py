"""Starts the bots of a measurement, and has each clear the same boards."""

import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from seabattle_engine import Fleet, Ruleset
from seabattle_engine.uniform import Sampler
from seabattle_errors import CommandError
from seabattle_sdk.brains import Brain, derived_seed

from ..entrants import Entrant, brain_of, program_for
from ..processes.launcher import LocalLauncher
from ..processes.pool import open_pool
from ..processes.program import Program, sdk_program
from . import inside
from .clearing import BoardResult, Target, setup_of
from .prompted import HidingError, PromptedShooter, room_of
from .watched import WatchedShooter

_Shooter: TypeAlias = PromptedShooter | WatchedShooter
# Where fleets come from: an even draw, a bot that hides them, or a list that is gone through in turn.
Source: TypeAlias = Sampler | Entrant | list[Fleet]


@dataclass
class Trial:
    """Each of the `bots` clears a board of each of the `sources`."""

    bots: Sequence[Entrant]
    rules: Ruleset
    sources: Sequence[Source]
    seed: str
    move_ms: int
    seeded_as: Mapping[str, str]


class Board(NamedTuple):
    number: int
    results: list[BoardResult]  # For each source in turn, every bot's.


@asynccontextmanager
async def start_trial(trial: Trial) -> AsyncIterator[Callable[[range], Awaitable[list[Board]]]]:
    """Start the bots, for one core, and give a function that clears the boards with some numbers."""
    setup, shooters = setup_of(trial.rules, trial.move_ms), list[_Shooter]()
    hiding = [one for one in trial.sources if isinstance(one, Entrant)]
    async with open_pool() as pool, AsyncExitStack() as closing:
        launcher = LocalLauncher(pool.clock)
        closing.push_async_callback(launcher.close)
        for bot in trial.bots:
            seeds = partial(derived_seed, trial.seed, trial.seeded_as.get(bot.name, bot.name))
            # A bot that hides takes part in the game, and that can only be by prompts.
            if not hiding and (program := _inside(bot)):
                shooters.append(watched := WatchedShooter(program, launcher, seeds, setup))
                closing.push_async_callback(watched.close)
            else:
                shooters.append(PromptedShooter(await brain_of(bot, pool, seeds, cores=1), setup))
        hiders = {}
        for bot in hiding:
            # Under a name of its own, since the same bot may both fire and hide.
            seeds = partial(derived_seed, trial.seed, "hiding", trial.seeded_as.get(bot.name, bot.name))
            hiders[bot.name] = await brain_of(replace(bot, name=f"{bot.name} (hiding)"), pool, seeds, cores=1)
        prompted = [*hiders.values(), *(one.brain for one in shooters if isinstance(one, PromptedShooter))]

        async def clear(numbers: range) -> list[Board]:
            if hiders and room_of(prompted) == 1:
                # A bot may carry something from game to game, so batches must not change the order of those.
                return [board for one in numbers for board in await _clear(trial, shooters, hiders, [one])]
            return await _clear(trial, shooters, hiders, numbers)

        yield clear


def _inside(bot: Entrant) -> Program | None:
    """Give the program that measures a class in its own process, or None for a bot that needs prompts.

    That process holds the fleets, so a bot in a sandbox, which is not trusted, always gets prompts.
    """
    program = program_for(bot)
    target = program.argv[-1]
    if program.sandbox or program.argv != sdk_program(bot.name, target, program.folder).argv:
        return None
    return program._replace(argv=(sys.executable, "-P", "-m", inside.__name__, target))


async def _clear(
    trial: Trial, shooters: list[_Shooter], hiders: dict[str, Brain], numbers: Sequence[int]
) -> list[Board]:
    """Clear some boards. The bots take turns, so that none is timed while another has the core."""
    columns = []
    for source in trial.sources:
        targets = [_target(trial, source, number) for number in numbers]
        for shooter in shooters:
            if not isinstance(source, Entrant):
                columns.append(await shooter.clear(targets))
                continue
            assert isinstance(shooter, PromptedShooter)
            try:
                columns.append(results := await shooter.clear(targets, hiders[source.name]))
            except HidingError as error:
                number = numbers[targets.index(error.target)]
                raise CommandError(
                    f"{source.name} failed to hide on board {number}: {error}; see `seabattle bot check`"
                ) from None
            # A bot with chance of its own would place another fleet. But only its owner can move a Dutchman.
            if not trial.rules.movable:
                targets = [one._replace(fleet=got.fleet) for one, got in zip(targets, results, strict=True)]
    return [Board(number, results) for number, *results in zip(numbers, *columns, strict=True)]


def _target(trial: Trial, source: Source, number: int) -> Target:
    seed, fleet = derived_seed(trial.seed, "board", "of", number), None
    if isinstance(source, Sampler):
        fleet = source.fleet(Random(seed))
    elif isinstance(source, list):
        fleet = source[(number - 1) % len(source)]
    return Target(f"measure-{number}", fleet, derived_seed(seed))
