"""The director as a service: it works while it holds the lease, and stands by as a spare otherwise."""

import asyncio

import structlog
from prometheus_client import Gauge

from seabattle_bus.link import Bus, BusError
from seabattle_protocol.signing import Signer
from seabattle_store import keys, leases
from seabattle_store.database import Database, StoreError
from seabattle_store.partition_keeper import PartitionKeeper

from .loop import DirectorLoop

_RETRY_SECONDS = 0.25
_log = structlog.get_logger()

LEASES = Gauge("seabattle_director_leases", "1 for the director at work, 0 for a spare")


class Director:
    def __init__(
        self,
        database: Database,
        bus: Bus,
        signer: Signer,
        keeper: PartitionKeeper,
        *,
        game_partition: int | None = None,
    ) -> None:
        """`game_partition` is an embedded run's one partition for games."""
        self._database = database
        self._bus = bus
        self._signer = signer
        self._keeper = keeper
        self._game_partition = game_partition
        self._not_ready: str | None = None

    def not_ready_reason(self) -> str | None:
        """Why it is not ready, if it is not."""
        return self._not_ready if self._keeper.in_touch else "waiting for the database"

    async def run(self) -> None:
        LEASES.set_function(lambda: len(self._keeper.tasks))
        await self._keeper.run(self._serve_partition)

    async def _serve_partition(self, partition: int) -> None:
        try:
            while True:
                try:
                    await self._direct(partition)
                except (BusError, StoreError) as error:
                    if self._not_ready != str(error):
                        _log.warning("director_waiting", cause=str(error))
                    self._not_ready = str(error)
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._not_ready = None

    async def _direct(self, partition: int) -> None:
        database = self._database
        await database.write(keys.record, self._signer.key)
        async with self._bus.connect() as link:
            fence = await database.write_autocommit(leases.fence, self._keeper.holder, partition)
            loop = DirectorLoop(database, link, self._signer, fence, self._game_partition)
            await loop.load()
            self._not_ready = None
            jobs = [asyncio.create_task(job) for job in (loop.serve(), loop.presence.run(loop.accounts))]
            try:
                await asyncio.gather(*jobs)
            finally:
                for job in jobs:
                    job.cancel()
                await asyncio.gather(*jobs, return_exceptions=True)
