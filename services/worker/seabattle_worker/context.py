"""What a worker's jobs share."""

import asyncio
import errno
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import structlog
from msgspec.structs import replace

from seabattle_arena.arena import Arena
from seabattle_bus.clock import AttentiveClock
from seabattle_errors import ConflictError, UnavailableError
from seabattle_runner.builds.cache import Builds, Built
from seabattle_runner.hand_ins.archives import Files, unpack
from seabattle_runner.sandbox.limits import Policy, Sandbox
from seabattle_service.tasks import Retry
from seabattle_tournaments.jobs import work
from seabattle_tournaments.jobs.forms import WAITS, Report

from .machine_watch import MachineWatch
from .ways_in import BusOf

T = TypeVar("T")

_RETRY_SECONDS = 0.25


@dataclass
class Context:
    arena: Arena
    holder: str  # The worker's name.
    bus_of: BusOf
    machine: MachineWatch
    builds: Builds
    clock: AttentiveClock
    hidden: tuple[str, ...]
    capacity: int | None  # For built-ins whose tournament sets none.

    @asynccontextmanager
    async def built(
        self, job: str, version: str, policy: Policy, *, is_draft: bool = False
    ) -> AsyncIterator[Built]:
        """Hold a version's build while the block runs. Raises `InputError` for the version's own faults."""

        async def fetch() -> Files:
            data = await patiently(partial(work.archive, self.arena, self.holder, job))
            return await asyncio.to_thread(unpack, "version.zip", data, whole=True)

        built = await self.builds.get(version, fetch, Sandbox(policy.limits, self.hidden), is_draft=is_draft)
        try:
            yield built
        finally:
            self.builds.release(built)

    async def report(self, job: str, said: Report) -> None:
        """Raises `UnavailableError` in place of a verdict against a bot that may be the machine's fault."""
        if _is_against_bot(said):
            await self.machine.rule_out_own_fault(said.log)
        said = replace(said, log=storable(said.log))
        await patiently(partial(work.report, self.arena, self.holder, job, said))

    @asynccontextmanager
    async def waiting_after_faults(self, job: str, words: str = WAITS) -> AsyncIterator[None]:
        """A fault of ours in the block costs the job's version nothing. `words` tell its author so."""
        try:
            yield
        except ConflictError:
            raise  # It is another worker's now.
        except Exception as failure:
            cause, (_, bot, version) = _cause_of(failure), job.split(".")
            structlog.get_logger().error(
                "build_failed", bot=bot, version=version, cause=cause or repr(failure), exc_info=not cause
            )
            self.machine.doubt()
            waits = words.format(cause or "the worker has failed, and its log says why")
            await self.report(job, Report("waiting", waits))


def _is_against_bot(said: Report) -> bool:
    has_failed = any(check.outcome == "failed" for check in said.checks)
    return said.status == "rejected" or has_failed or any(not one.wins for one in said.previews.values())


def _cause_of(failure: Exception) -> str | None:
    """Say it for the version's author. None for what must be a bug of ours."""
    if isinstance(failure, OSError) and failure.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the worker's disk is full, and the organiser must make room"
    if isinstance(failure, OSError):
        return f"the worker's machine says: {failure.strerror}"
    return str(failure) if isinstance(failure, UnavailableError) else None


def storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()


async def patiently(call: Callable[[], Awaitable[T]]) -> T:
    """Try a call again through an outage of the arena."""
    return await Retry("worker_waiting", _RETRY_SECONDS).run(call)


def warn(text: str) -> None:
    structlog.get_logger().warning("host_warning", text=text)
