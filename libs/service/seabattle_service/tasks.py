"""Work in the background, and the loops that wait for a condition or a server."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import structlog

from seabattle_errors import UnavailableError

T = TypeVar("T")
_log = structlog.get_logger()


@asynccontextmanager
async def background(*jobs: Coroutine[Any, Any, Any]) -> AsyncIterator[None]:
    """Run the jobs beside the block. One that fails interrupts it."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()


async def first_to_end(*jobs: Coroutine[Any, Any, Any]) -> None:
    """Run the jobs until one returns or raises, and stop the others. Its error comes out as it is."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    next(task for task in tasks if task in done).result()


async def poll(
    look: Callable[[], Awaitable[T]], seconds: float, until: Callable[[T], object] = bool, every: float = 0.05
) -> T:
    """Look until the answer will do or the time is up, and give the last answer."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + seconds
    while not until(answer := await look()) and loop.time() < deadline:
        await asyncio.sleep(every)
    return answer


async def is_set_within(event: asyncio.Event, seconds: float) -> bool:
    """Wait until the event is set or the time is up, and say whether it is set."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


def to_next_beat(period: float) -> float:
    """Give about `period` seconds, such that all who wait so in a process wake together.

    Work costs several times as much after a sleep, while the processor's caches are cold.
    """
    left = period - time.monotonic() % period
    return left if left > period / 4 else left + period


class Retry:
    """Tries work again while a server is out of reach.

    `waiting_for` is the latest cause of failure, for `/readyz`. A cause is logged once, as `event`.
    """

    def __init__(self, event: str, seconds: float, waiting_for: str | None = None, **fields: object) -> None:
        self.waiting_for = waiting_for
        self._event = event
        self._seconds = seconds
        self._fields = fields

    async def run(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try again for as long as a server is out of reach. Any other error goes on up."""
        while True:
            try:
                result = await attempt()
            except UnavailableError as error:
                if str(error) != self.waiting_for:
                    _log.warning(self._event, **self._fields, cause=str(error))
                self.waiting_for = str(error)
                await asyncio.sleep(self._seconds)
            else:
                self.recovered()
                return result

    def recovered(self) -> None:
        """Note that an attempt which runs for long has reached its servers."""
        self.waiting_for = None
