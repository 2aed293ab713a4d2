"""The gateway's one link to the broker, and the lease that says it is alive."""

import asyncio
from contextlib import suppress
from secrets import token_hex

from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import Bus, BusError
from seabattle_bus.shared import SharedLink
from seabattle_service.tasks import Retry, first_to_end, to_next_beat
from seabattle_service.timings import renewal_seconds
from seabattle_store import leases
from seabattle_store.database import Database, StoreError

# With a short heartbeat the broker soon drops a frozen gateway's inbox, and the referee sees it gone.
_HEARTBEAT = 2
_RETRY_SECONDS = 0.25


class BrokerLink:
    """When it fails every socket closes, and a new link starts under a new name, as a new process would."""

    def __init__(self, database: Database, bus: Bus, clock: AttentiveClock | None) -> None:
        self.retry = Retry("gateway_waiting", _RETRY_SECONDS, "starting")
        self._database = database
        self._bus = bus
        self._clock = clock
        self._shared: SharedLink | None = None

    @property
    def shared(self) -> SharedLink:
        if self._shared is None:
            raise BusError(self.retry.waiting_for or "the gateway is stopping")
        return self._shared

    async def run(self) -> None:
        await self.retry.run(self._serve)

    async def _serve(self) -> None:
        name = token_hex(8)
        try:
            async with self._bus.connect(_HEARTBEAT) as link:
                await (shared := SharedLink(link, name, self._clock)).open()
                await self._renew(name)
                self._shared = shared
                self.retry.recovered()
                await first_to_end(shared.run(), self._keep_lease(name))
        finally:
            self._shared = None
            await leases.leave(self._database, name)

    async def _renew(self, name: str) -> None:
        await self._database.write_autocommit(leases.renew, f"gateway.{name}", name)

    async def _keep_lease(self, name: str) -> None:
        while True:
            await asyncio.sleep(to_next_beat(renewal_seconds()))
            with suppress(StoreError):
                await self._renew(name)
