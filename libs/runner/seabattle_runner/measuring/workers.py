"""Every bot clears the same boards, in a process for each core."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from random import Random
from typing import NamedTuple, TypeAlias, cast

from msgspec.structs import replace

from seabattle_engine import Fleet, Ruleset
from seabattle_engine.uniform import Sampler
from seabattle_errors import CommandError, SeabattleError
from seabattle_sdk.brains import Brain, derived_seed

from ..entrants import Entrant, brain_of
from ..processes.pool import open_pool
from .clearing import BoardResult, HidingError, clear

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


class Board(NamedTuple):
    number: int
    results: list[BoardResult]  # For each source in turn, every bot's.


def on_all_cores(trial: Trial, games: int) -> Generator[Board, None, None]:
    """Clear boards on every core.

    Yield one with no results once the workers are started, then each as it is done.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    forks, workers, pipes = multiprocessing.get_context("fork"), [], list[Connection]()
    try:
        for first in range(1, min(cores, games) + 1):
            ours, theirs = forks.Pipe(duplex=False)
            pipes.append(ours)
            workers.append(
                forks.Process(target=_work, args=(trial, range(first, games + 1, cores), theirs, pipes))
            )
            workers[-1].start()
            theirs.close()
        yield Board(0, [])
        while pipes:
            for pipe in cast(list[Connection], wait(pipes)):
                try:
                    news = pipe.recv()
                except EOFError:
                    raise CommandError("a measuring process has died") from None
                if isinstance(news, Exception):
                    raise news
                if news is None:
                    pipes.remove(pipe)
                else:
                    yield news
    finally:
        for worker in workers:
            worker.kill()  # Its reaper then ends its bots.
            worker.join()


def _work(trial: Trial, numbers: range, pipe: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for end in inherited:
        end.close()  # Or a parent that is killed would not break our pipe.
    with suppress(BrokenPipeError):
        try:
            asyncio.run(_clear_boards(trial, numbers, pipe))
        except SeabattleError as error:
            pipe.send(error)
        pipe.send(None)


async def _clear_boards(trial: Trial, numbers: range, pipe: Connection) -> None:
    async with open_pool() as pool:
        brains = [
            await brain_of(bot, pool, partial(derived_seed, trial.seed, bot.name)) for bot in trial.bots
        ]
        # Under names of their own, since the same bot may both fire and hide.
        hiders = {
            one.name: await brain_of(
                replace(one, name=f"{one.name} (hiding)"),
                pool,
                partial(derived_seed, trial.seed, "hiding", one.name),
            )
            for one in trial.sources
            if isinstance(one, Entrant)
        }
        for number in numbers:
            results = [await _clear_board(trial, brains, hiders, source, number) for source in trial.sources]
            pipe.send(Board(number, [result for some in results for result in some]))


async def _clear_board(
    trial: Trial, brains: list[Brain], hiders: dict[str, Brain], source: Source, number: int
) -> list[BoardResult]:
    seed, results = derived_seed(trial.seed, "board", "of", number), list[BoardResult]()
    target: Fleet | Brain
    if isinstance(source, Entrant):
        target = hiders[source.name]
    else:
        target = (
            source.fleet(Random(seed)) if isinstance(source, Sampler) else source[(number - 1) % len(source)]
        )
    for brain in brains:
        try:
            results.append(
                await clear(
                    brain, f"measure-{number}", trial.rules, target, trial.move_ms, Random(derived_seed(seed))
                )
            )
        except HidingError as error:
            assert isinstance(source, Entrant)
            raise CommandError(
                f"{source.name} failed to hide on board {number}: {error}; see `seabattle bot check`"
            ) from None
        # A bot with chance of its own would place another fleet. But only its owner can move a Dutchman.
        target = target if trial.rules.movable else results[0].fleet
    return results
