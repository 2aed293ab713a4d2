"""Keeps a process's share of the partitions, and one task at work on each."""

import asyncio
import time
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from typing import Any, TypeAlias

import structlog
from sqlalchemy import Connection

from seabattle_service.holders import new_holder
from seabattle_service.tasks import Retry, to_next_beat
from seabattle_service.timings import LEASE, renewal_seconds

from . import leases, log
from .database import Database, P, StoreError, T, Work
from .partitions import CONTEST_PARTITION, holds_games

Worker: TypeAlias = Callable[[int], Coroutine[Any, Any, None]]

_ROUND_SECONDS = 0.5
_EVICT_SECONDS = 2
_log = structlog.get_logger()


class PartitionKeeper:
    """Holds this process's share of a group's partitions."""

    def __init__(
        self, database: Database, group: str, fixed: Collection[int] | None = None, holder: str | None = None
    ) -> None:
        """`group` is `referee` or `director`. An embedded run names its partitions in `fixed`."""
        self.holder = holder or new_holder()
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self.partitions = list(fixed or ())  # All the group's, as of the last round.
        self._retry = Retry("waiting_for_database", _ROUND_SECONDS, "starting")
        self._database = database
        self._group = group
        self._fixed = fixed
        self._membership = f"{group}.{self.holder}"
        self._leases_end = 0.0
        self._asked_at: float | None = None

    def holds(self, partition: int) -> bool:
        """Say whether a partition's lease is still ours.

        Its task outlives its lease for as long as the database is silent.
        """
        return partition in self.tasks and time.monotonic() < self._leases_end

    def unanswered_seconds(self) -> float:
        """Say for how long the database has left a round's write undone."""
        return 0 if self._asked_at is None else time.monotonic() - self._asked_at

    def not_ready_reason(self) -> str | None:
        return self._retry.waiting_for and "waiting for the database"

    async def run(self, worker: Worker, fit: Callable[[], bool] = lambda: True) -> None:
        """Keep a `worker` at work on each partition of our share.

        While `fit` says no, this process leaves its share to any others.
        """
        # A task of its own, since a round may be the very thing that waits for a frozen process's lock.
        evicting = asyncio.create_task(self._evict())
        try:
            while True:
                await self._retry.run(lambda: self._round(worker, fit()))
                # With all of a fixed share there is nothing to take over, and only leases to renew.
                has_all = self._fixed is not None and self.tasks.keys() == {*self._fixed}
                await asyncio.sleep(to_next_beat(renewal_seconds()) if has_all else _ROUND_SECONDS)
        finally:
            evicting.cancel()
            held = set(self.tasks)
            await self._stop(held)
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(1):
                    await self._database.write(self._leave, held)

    async def _evict(self) -> None:
        while self._fixed is None:  # SQLite has no sessions.
            await asyncio.sleep(to_next_beat(_EVICT_SECONDS))
            with suppress(StoreError):
                if sessions := await self._database.read(leases.evict_frozen):
                    _log.warning("frozen_sessions_ended", sessions=sessions)

    async def _round(self, worker: Worker, fit: bool) -> None:
        for partition, task in list(self.tasks.items()):
            if task.done():
                del self.tasks[partition]
                with suppress(leases.LeaseLostError):
                    task.result()
        share = await self._write(self._share, fit) if self._fixed is None else self._fixed
        if spare := self.tasks.keys() - share:
            await self._stop(spare)
            await self._write(leases.release, self.holder, spare)
        held = await self._write(leases.claim, self.holder, share)
        self._leases_end = time.monotonic() + LEASE.seconds
        await self._stop(self.tasks.keys() - held)
        for partition in sorted(held - self.tasks.keys()):
            _log.info("lease_taken", partition=partition)
            self.tasks[partition] = asyncio.create_task(worker(partition))

    async def _write(self, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        self._asked_at = self._asked_at or time.monotonic()  # A write that fails is no answer.
        done = await self._database.write_autocommit(work, *args, **kwargs)
        self._asked_at = None
        return done

    def _share(self, connection: Connection, fit: bool) -> set[int]:
        """Deal the partitions round the live processes in order of name, so that they need not confer."""
        if fit:
            leases.renew(connection, self._membership, self.holder)
        members = leases.members(connection, self._group) or [self.holder]
        leased = (number for number in log.heads(connection) if number != CONTEST_PARTITION)
        self.partitions = [number for number in leased if holds_games(number) == (self._group == "referee")]
        return {number for number in self.partitions if members[number % len(members)] == self.holder}

    async def _stop(self, partitions: Collection[int]) -> None:
        stopping = [self.tasks[partition] for partition in partitions]
        for task in stopping:
            task.cancel()
        await asyncio.gather(*stopping, return_exceptions=True)
        for partition in partitions:
            del self.tasks[partition]
            _log.info("lease_ended", partition=partition)

    def _leave(self, connection: Connection, held: set[int]) -> None:
        leases.release(connection, self.holder, held | set(self._fixed or ()))
        leases.drop(connection, self._membership, self.holder)
