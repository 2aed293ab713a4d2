"""Which bots are there to play."""

import math
import time
from collections.abc import Callable, Collection

from seabattle_accounts import kinds
from seabattle_accounts.connections import states_of
from seabattle_bus.link import Link
from seabattle_service.timings import LEASE
from seabattle_store import leases
from seabattle_store.database import Database
from seabattle_store.news import Listener

_SWEEP_SECONDS = 0.5
_SWEEPS_AFTER_NEWS = 4  # Over AMQP a bot says hello before it is there, and its coming is no news.
_RECONNECT_SECONDS = 20


class Presence:
    """Tracks which bots are there.

    A registered bot is online while it is connected, and a run's while its lease is renewed.
    """

    def __init__(self, database: Database, link: Link) -> None:
        self.online: dict[str, bool] = {}  # An account is missing while we cannot tell.
        self._stranded_at: dict[str, float] = {}
        self._swept: set[str] = set()
        self._database = database
        self._link = link

    def look_now(self) -> None:
        self._database.news.announce("presence")

    def look_if_new(self, accounts: Collection[str]) -> None:
        if not self._swept.issuperset(accounts):
            self.look_now()

    async def run(self, accounts: Callable[[], dict[str, str | None]], is_busy: Callable[[], bool]) -> None:
        """Keep looking at who is there.

        `accounts` gives those to look at, each with its run's lease if it has one. Unless the director
        `is_busy`, nothing depends on who has left.
        """
        news, sweeps = Listener(self._database.news, "presence"), _SWEEPS_AFTER_NEWS
        while True:
            await self._sweep(wanted := accounts())
            due = _SWEEP_SECONDS if wanted and (sweeps > 0 or is_busy()) else math.inf
            sweeps = _SWEEPS_AFTER_NEWS if await news.wait(_SWEEP_SECONDS, due) else sweeps - 1

    async def _sweep(self, accounts: dict[str, str | None]) -> None:
        self._swept = set(accounts)
        runs = {account: lease for account, lease in accounts.items() if lease}
        runs |= (
            await self._database.read(kinds.leases_of, runs) if runs else {}
        )  # A worker's seat has its own.
        ages = await self._database.read(leases.ages, set(runs.values())) if runs else {}
        alive = {lease for lease, age in ages.items() if age < LEASE.ms}
        online = {account: lease in alive for account, lease in runs.items()}
        states, now = (
            await states_of(self._database, self._link, accounts.keys() - runs.keys()),
            time.monotonic(),
        )
        # A bot forfeits nothing for the loss of its gateway, until it has had time to find another.
        self._stranded_at = {
            account: self._stranded_at.get(account, now)
            for account in states
            if states[account] == "stranded"
        }
        for account, state in states.items():
            if (
                state in ("online", "offline")
                or now - self._stranded_at.get(account, now) > _RECONNECT_SECONDS
            ):
                online[account] = state == "online"
        if online != self.online:
            self.online = online
            self._database.news.announce("director")
