"""Notices the gateways that have died, so that their players' clocks start afresh."""

import time

from seabattle_bus.link import Link
from seabattle_protocol import names
from seabattle_store import leases
from seabattle_store.database import Database

from .clocks import Clocks

_LOOK_SECONDS = 1


class GatewayWatch:
    def __init__(self, database: Database, link: Link, clocks: Clocks) -> None:
        self._database = database
        self._link = link
        self._clocks = clocks
        self._looked_at = -float(_LOOK_SECONDS)

    async def look_if_due(self) -> None:
        """While timeouts wait for a gateway's word."""
        if time.monotonic() - self._looked_at >= _LOOK_SECONDS:
            await self.look()

    async def look(self) -> None:
        self._looked_at = time.monotonic()
        # A lease outlives its holder by seconds. A shared inbox does not.
        if gone := {gateway for gateway in self._clocks.gateways() if not await self._is_there(gateway)}:
            leased = await self._database.read(leases.members, "gateway")
            others = [gateway for gateway in leased if await self._is_there(gateway)]
            self._clocks.restart_after(gone, others[0] if others else None)

    async def _is_there(self, gateway: str) -> bool:
        return await self._link.is_consumed(names.shared_inbox(gateway))
