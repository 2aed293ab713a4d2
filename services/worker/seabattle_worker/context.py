"""What a worker's jobs share."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import structlog

from seabattle_bus.clock import AttentiveClock
from seabattle_organiser.work import Work
from seabattle_organiser.work_forms import Policy
from seabattle_runner.builds.cache import Builds, Built
from seabattle_runner.hand_ins.archives import Files, unpack
from seabattle_runner.sandbox.limits import Sandbox
from seabattle_service.retry import Retry

from .buses import BusOf

T = TypeVar("T")

_RETRY_SECONDS = 0.25


@dataclass
class Context:
    work: Work
    bus_of: BusOf
    builds: Builds
    clock: AttentiveClock
    hidden: tuple[str, ...]
    capacity: int | None  # For built-ins whose tournament sets none.

    @asynccontextmanager
    async def built(self, job: str, version: str, policy: Policy) -> AsyncIterator[Built]:
        """Raises `InputError` for the version's own faults."""

        async def fetch() -> Files:
            data = await patiently(partial(self.work.archive, job))
            return await asyncio.to_thread(unpack, "version.zip", data, whole=True)

        built = await self.builds.get(version, fetch, Sandbox(policy.limits, self.hidden))
        try:
            yield built
        finally:
            self.builds.release(built)


async def patiently(call: Callable[[], Awaitable[T]]) -> T:
    """Through an outage of the arena."""
    return await Retry("worker_waiting", _RETRY_SECONDS).run(call)


def warn(text: str) -> None:
    structlog.get_logger().warning("host_warning", text=text)
