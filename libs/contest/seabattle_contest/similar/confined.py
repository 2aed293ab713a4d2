"""Runs a parser in a fork that has limits. On some nonsense it would take all the memory there is."""

import os
import pickle
import resource
import signal
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

import psutil

T = TypeVar("T")

_MEMORY_BYTES = 400 * 2**20


def confined(work: Iterator[T], seconds: float) -> list[T]:
    """Give all that `work` yields before it ends, crashes or passes a limit. The seconds are of CPU time."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(reading)
            _limit(seconds)
            with os.fdopen(writing, "wb") as pipe:
                for one in work:
                    pickle.dump(one, pipe)
                    pipe.flush()
        finally:
            os._exit(0)
    os.close(writing)
    results = list[T]()
    with os.fdopen(reading, "rb") as answers, suppress(EOFError, pickle.UnpicklingError):
        while True:
            results.append(pickle.load(answers))
    os.waitpid(child, 0)
    return results


def _limit(seconds: float) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # A parser's last words are no news for the organiser.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS may refuse, and the time is then the only bound.
        most = psutil.Process().memory_info().vms + _MEMORY_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
    signal.setitimer(signal.ITIMER_PROF, seconds)
