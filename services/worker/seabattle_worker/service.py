"""The worker as a service: it asks the arena for jobs, to build hand-ins and drafts, and play for bots."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import structlog
from msgspec.structs import replace
from prometheus_client import Gauge

from seabattle_arena.arena import Arena
from seabattle_bus.clock import AttentiveClock
from seabattle_errors import CommandError, SeabattleError, UnavailableError
from seabattle_runner.builds.cache import Builds
from seabattle_runner.cpu_usage import CORES
from seabattle_runner.sandbox.limits import Policy
from seabattle_service.base import Service
from seabattle_service.tasks import Retry, first_to_end, is_set_within, to_next_beat
from seabattle_store.news import QUIET_SECONDS
from seabattle_tournaments.jobs import work
from seabattle_tournaments.jobs.forms import (
    BuildJob,
    Capabilities,
    DraftJob,
    Heard,
    Job,
    PlayJob,
    Poll,
    PreviewJob,
)

from .build_job import run_build
from .context import Context
from .draft_job import run_draft
from .examiner import Examiner
from .machine_watch import HAND_INS_WAIT, MachineWatch
from .meters import LoadMeter, TimeMeter
from .play_job import UnbuiltError, run_play
from .preview_job import run_preview
from .ways_in import WayIn

T = TypeVar("T")

_RETRY_SECONDS = 0.2
_GATHER_SECONDS = 0.2
_CHECKS_SECONDS = 1
_BUILD_PLACES = max(2, CORES)  # An account takes one, and must leave another.
_PREVIEW_PLACES = _DRAFT_PLACES = max(2, CORES)
_ANSWER_SECONDS = 4
_FAILED_SECONDS = 1
_log = structlog.get_logger()

JOBS = Gauge("seabattle_worker_jobs", "Bots that this worker plays for, and versions that it builds")


@dataclass
class _Running:
    job: Job
    task: asyncio.Task[None] = field(init=False)
    ending: asyncio.Event = field(default_factory=asyncio.Event)
    meter: TimeMeter = field(default_factory=TimeMeter)
    is_unbuilt: bool = False


async def _answer_to(call: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(_ANSWER_SECONDS):
            return await call
    except (TimeoutError, CommandError) as error:  # The latter while a proxy has no gateway behind it.
        raise UnavailableError(str(error) or "the arena does not answer") from None


class Worker(Service):
    """Asks the arena for jobs, and does them.

    While it cannot reach the arena it keeps its jobs, until it hears that they are another's.
    """

    def __init__(
        self,
        arena: Arena,
        holder: str,
        buses: WayIn,
        builds: Path,
        hidden: Sequence[str],
        capacity: int | None = None,
    ) -> None:
        """No sandbox sees the `hidden` folders. `capacity` is for built-ins whose tournament sets none."""
        self._arena = arena
        self._holder = holder
        self._buses = buses
        self._settings = (Builds(builds), AttentiveClock(), tuple(hidden), capacity)
        self._retry = Retry("worker_waiting", _RETRY_SECONDS, "starting")
        self._jobs: dict[str, _Running] = {}
        self._told: Capabilities | None = None
        self._erasures = self._swept_after = 0
        self._checks_at = 0.0
        self._load = LoadMeter()
        self._must_poll = asyncio.Event()
        self._machine = MachineWatch(builds, self._must_poll.set)
        self._due_seconds: float | None = None
        self._examiner = Examiner(builds.parent, tuple(hidden), self._must_poll.set)
        # Beside other services it is ready without a sandbox, or the page would be taken for down.
        self.is_alone = False

    def not_ready_reason(self) -> str | None:
        if self._retry.waiting_for or not self.is_alone:
            return self._retry.waiting_for
        if not self._machine.is_tried:
            return "trying the sandbox"
        return self._machine.problem and HAND_INS_WAIT + self._machine.problem

    async def run(self) -> None:
        JOBS.set_function(lambda: len(self._jobs))
        async with self._buses as bus_of:
            context = Context(self._arena, self._holder, bus_of, self._machine, *self._settings)
            try:
                await first_to_end(
                    context.clock.run(lambda: self._jobs),
                    self._machine.run(lambda: any(one.job.version for one in self._jobs.values())),
                    self._take_jobs(context),
                    self._await_news(),
                    self._examiner.run(),
                )
            finally:
                await self._leave()

    async def _await_news(self) -> None:
        """Call for a poll whenever the arena has news.

        The waiting is a request of its own, so that a job which ends here need not wait for its answer.
        """
        heard = Heard()

        def wait() -> Awaitable[Heard]:
            return _answer_to(work.await_news(self._arena, self._holder, heard, self._due_seconds is None))

        while True:
            before, heard = heard, await self._retry.run(wait)
            if heard != before:
                self._must_poll.set()

    async def _take_jobs(self, context: Context) -> None:
        while True:
            self._must_poll.clear()
            await self._retry.run(lambda: self._poll(context))
            await is_set_within(self._must_poll, self._due_seconds or to_next_beat(QUIET_SECONDS))

    async def _poll(self, context: Context) -> None:
        done = {lease: one for lease, one in self._jobs.items() if one.task.done()}
        running = [lease for lease in self._jobs if lease not in done]
        found = self._machine.capabilities
        capabilities = found and replace(found, health=self._examiner.health)
        has_built = any(isinstance(one.job, BuildJob | PreviewJob) for one in done.values())
        if wants_checks := has_built or time.monotonic() > self._checks_at:
            self._checks_at = time.monotonic() + _CHECKS_SECONDS
        kinds = Counter(type(self._jobs[lease].job) for lease in running)
        poll = Poll(
            running,
            [lease for lease, one in done.items() if one.is_unbuilt],
            room_for_builds=_BUILD_PLACES - kinds[BuildJob],
            # Drafts leave each verdict a core, but one slow check must not stop them all.
            room_for_drafts=max(1, _DRAFT_PLACES - kinds[BuildJob]) - kinds[DraftJob],
            wants_checks=wants_checks,
            capabilities=None if capabilities == self._told else capabilities,
            used_ms={lease: used for lease in running if (used := self._jobs[lease].meter.news())},
            is_busy=self._load.is_busy(),
            preview_places=_PREVIEW_PLACES,
        )
        if (erasures := self._erasures) > self._swept_after:
            at_work = {one.job.version for one in self._jobs.values() if one.job.version}
            poll.cached = sorted(context.builds.versions() | at_work)
        orders = await _answer_to(work.poll(self._arena, self._holder, poll))
        self._examiner.hear(orders)
        self._told = capabilities if orders.knows_capabilities else None
        # It may rest only once it has asked for everything, and has nothing more to tell or to delete.
        is_done = wants_checks and self._told == capabilities and orders.erasures <= self._swept_after
        self._due_seconds = orders.due_seconds or (None if is_done else _GATHER_SECONDS)
        for lease in done:
            del self._jobs[lease]
        for lease in {*running} - {*orders.held}:
            if not (task := self._jobs[lease].task).cancelling():
                task.cancel()
        for lease in orders.ending:
            self._jobs[lease].ending.set()
        for job in orders.new:
            if (
                job.lease in self._jobs
            ):  # We lost it, and are still stopping it. It is given again after that.
                self._jobs[job.lease].task.cancel()
                continue
            self._jobs[job.lease] = one = _Running(job)
            one.task = asyncio.create_task(self._do(context, one, orders.policy))
            # A build's place is wanted at once. Nobody waits for a play job's, so those are gathered.
            delay = _GATHER_SECONDS if isinstance(job, PlayJob) else 0
            one.task.add_done_callback(partial(self._poll_after, delay))
        self._erasures = max(erasures, orders.erasures)
        if erasures > self._swept_after and await self._sweep(context, {*orders.not_kept}, {*running}):
            self._swept_after = erasures

    def _poll_after(self, seconds: float, _: object) -> None:
        asyncio.get_running_loop().call_later(seconds, self._must_poll.set)

    async def _sweep(self, context: Context, gone: set[str], running: set[str]) -> bool:
        """Delete the builds of versions that the arena no longer has. False while jobs of ours have some."""
        users, built = [self._jobs[lease] for lease in running], context.builds.versions()
        users = [one for one in users if one.job.version in gone]
        for one in users:
            # A play job that has been taken again has no files, and stays to lose its games.
            if (isinstance(one.job, BuildJob) or one.job.version in built) and not one.task.cancelling():
                one.task.cancel()
        await asyncio.to_thread(context.builds.discard, gone)
        return not users

    async def _do(self, context: Context, running: _Running, policy: Policy) -> None:
        """Do a job. One job's failure must not end the others."""
        _log.info("job_taken", job=(job := running.job).lease)
        try:
            if isinstance(job, BuildJob):
                await run_build(context, job, policy)
            elif isinstance(job, PreviewJob):
                await run_preview(context, job, policy)
            elif isinstance(job, DraftJob):
                await run_draft(context, job, policy)
            else:
                await run_play(context, job, policy, running.ending, running.meter)
        except Exception as failure:
            _log.error("job_failed", job=job.lease, cause=repr(getattr(failure, "exceptions", failure)))
            running.is_unbuilt = isinstance(failure, UnbuiltError)
            self._machine.doubt()
            await asyncio.sleep(_FAILED_SECONDS)

    async def _leave(self) -> None:
        """Give up every job, so that other workers need not wait for its leases to run out."""
        tasks = [one.task for one in self._jobs.values()]
        for task in tasks:
            task.cancel()
        with suppress(SeabattleError, TimeoutError):
            async with asyncio.timeout(1):
                await work.poll(self._arena, self._holder, Poll([], leaving=True))
        await asyncio.gather(*tasks, return_exceptions=True)
