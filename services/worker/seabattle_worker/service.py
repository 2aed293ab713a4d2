"""The worker as a service: it hosts the built-ins of the tournaments that were left to the arena."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from secrets import token_hex

import msgspec
import structlog
from prometheus_client import Gauge
from sqlalchemy import Connection

from seabattle_bus.link import Bus
from seabattle_bus.shared import SharedLink
from seabattle_organiser.hosting import DirectHosting
from seabattle_organiser.saved_runs import Run
from seabattle_protocol import names
from seabattle_runner.entrants import brain_in_process, brain_of
from seabattle_runner.pool import open_pool
from seabattle_service.base import Service
from seabattle_service.retry import Retry
from seabattle_service.tasks import first_to_end
from seabattle_store import jobs, leases
from seabattle_store.database import Database

from .broker_users import WithoutUsers
from .host import Host

_HEARTBEAT = 2
_RETRY_SECONDS = 0.25
_POLL_SECONDS = 0.2
_RENEW_EVERY = 5  # Polls.
_JOBS_A_POLL = 10  # So that other workers get their share.
_FAILED_SECONDS = 3
_log = structlog.get_logger()

JOBS = Gauge("seabattle_worker_jobs", "Tournaments whose built-ins this worker hosts")


class Worker(Service):
    """After any failure of a server it drops all its jobs, and takes them up again from the log."""

    def __init__(
        self, database: Database, bus: Bus, holder: str | None = None, capacity: int | None = None
    ) -> None:
        """A process that has the same `holder` as one that died need not wait for its leases.

        `capacity` is for the jobs that set none.
        """
        self._capacity = capacity
        self._database = database
        self._bus = bus
        self._holder = holder or token_hex(8)
        self._hosting = DirectHosting(database)
        self._retry = Retry("worker_waiting", _RETRY_SECONDS, "starting")
        self._jobs: dict[str, asyncio.Task[None]] = {}

    def not_ready_reason(self) -> str | None:
        return self._retry.waiting_for

    async def run(self) -> None:
        JOBS.set_function(lambda: len(self._jobs))
        try:
            await self._retry.run(self._serve)
        finally:
            await leases.leave(self._database, self._holder)

    async def _serve(self) -> None:
        async with self._bus.connect(_HEARTBEAT) as link:
            await (shared := SharedLink(link, token_hex(8))).open()
            await self._database.write_autocommit(leases.drop_held, self._holder)
            try:
                await first_to_end(shared.run(), self._take_jobs(shared))
            finally:
                await self._stop(set(self._jobs))

    async def _take_jobs(self, shared: SharedLink) -> None:
        host = Host(self._hosting, WithoutUsers(lambda account, _: shared.bus(account)), _warn)
        while True:
            held = await self._database.write_autocommit(self._renew)
            self._retry.recovered()
            await self._stop({job for job in self._jobs if names.run_lease(job) not in held})
            await self._clear_ended()
            for _ in range(_RENEW_EVERY):
                for job, run in (await self._database.read(jobs.untaken, _JOBS_A_POLL)).items():
                    if await self._hosting.renew(job, self._holder) and job not in self._jobs:
                        self._jobs[job] = asyncio.create_task(self._keep_hosting(host, job, run))
                await asyncio.sleep(_POLL_SECONDS)

    async def _clear_ended(self) -> None:
        """Any worker clears away any job, so one of ours may be gone already."""
        going_on = await self._database.read(jobs.going_on)
        ended = {job for job in (*going_on, *self._jobs) if not going_on.get(job)}
        await self._stop(ended & self._jobs.keys())
        for job in ended:
            await self._hosting.drop_accounts(job)
            await self._hosting.release(job, self._holder)
            await self._database.write(jobs.remove, job)

    def _renew(self, connection: Connection) -> set[str]:
        leases.renew(connection, f"worker.{self._holder}", self._holder)
        return leases.renew_held(connection, self._holder)

    async def _stop(self, stopping: set[str]) -> None:
        tasks = [self._jobs[job] for job in stopping]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for job in stopping:
            del self._jobs[job]

    async def _keep_hosting(self, host: Host, job: str, run: str) -> None:
        """One job's failure must not end the others."""
        _log.info("job_taken", tournament=job)
        while True:
            try:
                await self._host(host, job, msgspec.json.decode(run, type=Run))
            except Exception as failure:
                _log.error("job_failed", tournament=job, cause=repr(getattr(failure, "exceptions", failure)))
            await asyncio.sleep(_FAILED_SECONDS)

    async def _host(self, host: Host, job: str, run: Run) -> None:
        run.capacity = run.capacity or self._capacity
        async with AsyncExitStack() as held:
            # Any stranger can start an unrated game, and a process for each would be too much.
            pool = await held.enter_async_context(open_pool(_warn)) if run.rated else None
            bots = {}
            for bot in run.entrants:
                if bot.command in names.BUILT_INS:  # Whatever the job says, no command line is run here.
                    seeds = partial(run.seed_for, bot.name)
                    if pool:
                        brain = await brain_of(bot, pool, seeds, games_at_once=run.games_at_once)
                    else:
                        brain = brain_in_process(bot.command, seeds)
                    bots[bot.name] = brain, run.hello_of(bot, brain)
            async with host.playing(job, bots, self._holder):
                await asyncio.Event().wait()


def _warn(text: str) -> None:
    _log.warning("host_warning", text=text)
