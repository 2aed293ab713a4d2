"""Which bots are there to play."""

import asyncio
from collections.abc import Callable

from seabattle_bus.link import Link
from seabattle_protocol import names
from seabattle_store import leases
from seabattle_store.database import Database

_SWEEP_SECONDS = 0.5


class Presence:
    """A registered bot is online while its inbox has a consumer, and a run's while its lease is renewed."""

    def __init__(self, database: Database, link: Link) -> None:
        self.online: dict[str, bool] = {}  # An account is missing until it has been looked at.
        self._database = database
        self._link = link
        self._wanted = asyncio.Event()

    def look_now(self) -> None:
        self._wanted.set()

    async def run(self, accounts: Callable[[], dict[str, str | None]]) -> None:
        """`accounts` gives those to look at, each with its run's lease if it has one."""
        while True:
            self._wanted.clear()
            await self._sweep(accounts())
            timer = asyncio.get_running_loop().call_later(_SWEEP_SECONDS, self.look_now)
            await self._wanted.wait()
            timer.cancel()

    async def _sweep(self, accounts: dict[str, str | None]) -> None:
        runs = {account: lease for account, lease in accounts.items() if lease}
        ages = await self._database.read(leases.ages, set(runs.values())) if runs else {}
        alive = {lease for lease, age in ages.items() if age < leases.LEASE_MS}
        online = {account: lease in alive for account, lease in runs.items()}
        for account in sorted(accounts.keys() - runs.keys()):
            online[account] = await self._link.is_consumed(names.inbox(account))
        if online != self.online:
            self.online = online
            self._database.announce()
