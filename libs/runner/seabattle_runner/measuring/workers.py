"""Every bot clears the same boards, in a process for each core."""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import cast

from seabattle_errors import CommandError, SeabattleError

from .trial import Board, Trial, start_trial

# Boards go in batches, which grow while they are quick, so that a slow or a broken bot is soon heard of.
_LARGEST_BATCH, _QUICK_SECONDS = 64, 0.5


def on_all_cores(trial: Trial, numbers: range) -> Generator[Board, None, None]:
    """Clear boards on every core.

    Yield one with no results once the workers are started, then each once it is done.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    forks, workers, pipes = multiprocessing.get_context("fork"), [], list[Connection]()
    try:
        for first in range(min(cores, len(numbers))):
            ours, theirs = forks.Pipe(duplex=False)
            pipes.append(ours)
            workers.append(forks.Process(target=_work, args=(trial, numbers[first::cores], theirs, pipes)))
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
                    yield from news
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
    if parent := multiprocessing.parent_process():  # If that is killed, a bot that hangs must not spin on.
        asyncio.get_running_loop().add_reader(parent.sentinel, os._exit, 1)
    async with start_trial(trial) as clear:
        size = 1
        while numbers:
            batch, numbers, began = numbers[:size], numbers[size:], time.monotonic()
            pipe.send(await clear(batch))
            is_quick = time.monotonic() - began < _QUICK_SECONDS
            size = min(2 * size, _LARGEST_BATCH) if is_quick else max(size // 2, 1)
