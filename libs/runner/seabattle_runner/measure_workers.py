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
from typing import cast

from seabattle_engine import Ruleset
from seabattle_engine.uniform import Sampler
from seabattle_errors import CommandError, SeabattleError
from seabattle_sdk.brains import derived_seed

from .entrants import Entrant, brain_of
from .measure import BoardResult, clear
from .pool import open_pool


@dataclass
class Trial:
    bots: Sequence[Entrant]
    rules: Ruleset
    sampler: Sampler
    seed: str
    move_ms: int


def on_all_cores(trial: Trial, games: int) -> Generator[list[BoardResult], None, None]:
    """Yields nothing once the workers are started, and then each board's results."""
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
        yield []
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
        for number in numbers:
            seed = derived_seed(trial.seed, "board", "of", number)
            fleet, game = trial.sampler.fleet(Random(seed)), f"measure-{number}"
            pipe.send(
                [
                    await clear(brain, game, trial.rules, fleet, trial.move_ms, Random(derived_seed(seed)))
                    for brain in brains
                ]
            )
