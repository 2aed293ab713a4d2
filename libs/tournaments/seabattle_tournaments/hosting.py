"""What a host keeps in the arena: its run's lease, and its bots' accounts."""

from collections import Counter
from collections.abc import Collection
from typing import Protocol

from sqlalchemy import Connection

from seabattle_accounts import hellos, kinds
from seabattle_protocol import names
from seabattle_store import leases, log
from seabattle_store.database import Database


class Hosting(Protocol):
    async def renew(self, tournament: str, holder: str) -> bool:
        """Take or keep the lease. False if another holds it."""

    async def release(self, tournament: str, holder: str) -> None: ...

    async def add_accounts(self, tournament: str, bots: Collection[str]) -> list[str]:
        """Gives the accounts that an earlier host had made."""

    async def busy_rivals(self, tournament: str) -> list[str] | None:
        """The remote bots that have no room for its waiting games. None if no such game waits."""

    async def spent_accounts(self, tournament: str) -> list[str]:
        """It has none while it may go on, since another host may have them."""

    async def drop_accounts(self, tournament: str) -> None:
        """If they are spent."""


class DirectHosting:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def renew(self, tournament: str, holder: str) -> bool:
        return await self._database.write_autocommit(leases.renew, names.run_lease(tournament), holder)

    async def release(self, tournament: str, holder: str) -> None:
        await self._database.write_autocommit(leases.drop, names.run_lease(tournament), holder)

    async def add_accounts(self, tournament: str, bots: Collection[str]) -> list[str]:
        def add(connection: Connection) -> list[str]:
            earlier = kinds.run_accounts(connection, tournament)
            hellos.forget(connection, earlier)  # No game starts until our bots have said theirs.
            kinds.add_run_accounts(connection, tournament, bots)
            return earlier

        return await self._database.write(add)

    async def busy_rivals(self, tournament: str) -> list[str] | None:
        return await self._database.read(_busy_rivals, tournament)

    async def spent_accounts(self, tournament: str) -> list[str]:
        if await self._database.read(kinds.may_go_on, tournament):
            return []
        return await self._database.read(kinds.run_accounts, tournament)

    async def drop_accounts(self, tournament: str) -> None:
        if spent := await self.spent_accounts(tournament):
            await self._database.write(kinds.drop, spent)


def _busy_rivals(connection: Connection, tournament: str) -> list[str] | None:
    games = [(row.id, {row.account0 or "", row.account1 or ""}) for row in log.open_games(connection)]
    hosted = kinds.hosted(connection, {account for _, accounts in games for account in accounts})
    said, at_work = hellos.latest(connection), kinds.with_live_hosts(connection)
    ours, others = Counter[str](), Counter[str]()
    for game, accounts in games:
        if names.tournament_of(game) == tournament:
            ours.update(accounts - hosted if accounts & hosted else ())
        elif all(account in at_work and account in said for account in accounts & hosted):
            others.update(accounts)
    if not ours:
        return None
    return [
        bot for bot in ours if others[bot] and bot in said and ours[bot] + others[bot] > said[bot].capacity
    ]
