"""Sends timeouts through the partition's own queue, so that a move which is already in it comes first."""

import time

from seabattle_protocol.messages import Marker, ServiceCommand
from seabattle_store import leases
from seabattle_store.database import Database

from .clocks import Clocks
from .games import GameCache, HeldGame
from .outbound import Publisher
from .run_accounts import RunAccounts

# While clocks run we publish at least this often, to notice a broker that has stopped.
PROBE_SECONDS = 0.2


class Timeouts:
    def __init__(
        self, database: Database, games: GameCache, runs: RunAccounts, clocks: Clocks, publisher: Publisher
    ) -> None:
        self._database = database
        self._games = games
        self._runs = runs
        self._clocks = clocks
        self._publisher = publisher

    async def send_due(self) -> None:
        late = self._clocks.late()
        commands = await self._timeouts_of(late) if late else []
        quiet = self._publisher.quiet_seconds >= PROBE_SECONDS * 0.9
        if quiet and (self._games.open or not self._clocks.running):
            commands.append(Marker(self._clocks.token))
        if commands:
            await self._publisher.publish_to_self(commands)

    async def _timeouts_of(self, late: list[HeldGame]) -> list[ServiceCommand]:
        accounts = {account for game in late for account in game.accounts}
        await self._runs.load_missing(accounts)
        runs, read_at = set(filter(None, map(self._runs.lease_of, accounts))), time.time()
        ages = await self._database.read(leases.ages, runs) if runs else {}
        return [timeout for game in late if (timeout := self._clocks.timeout(game, ages, read_at))]
