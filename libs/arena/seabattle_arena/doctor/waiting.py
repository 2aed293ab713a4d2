"""Keeps a trial from hanging on what is dead, and from being made twice at once."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# Longer than the drivers wait to connect, since their own words say more.
PATIENCE_SECONDS = 8
SILENT = "it does not answer"
_FRESH_SECONDS = 5


def on_a_spare_thread(work: Callable[[], T]) -> Future[T]:
    """Run what may never return. A pool's thread that waits for a dead disk would keep us from exiting."""
    outcome = Future[T]()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome


class Shared(Generic[T]):
    """One piece of work for all who ask while it runs, or just after."""

    def __init__(self) -> None:
        self._task: asyncio.Task[T] | None = None
        self._fresh_until = -math.inf

    async def get(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if not self._task or (self._task.done() and time.monotonic() > self._fresh_until):
            self._task = asyncio.create_task(self._run(work))
        return await asyncio.shield(self._task)  # One who leaves must not stop it for the others.

    async def _run(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        result = await work()
        self._fresh_until = time.monotonic() + _FRESH_SECONDS
        return result

    def forget(self) -> None:
        self._fresh_until = -math.inf
