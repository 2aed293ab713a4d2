"""The gateway or worker, if any, through which each account's lines must be sent."""

from collections.abc import Collection, Container

from seabattle_accounts import connections
from seabattle_store.database import Database

_KEPT = 20_000


class Routes:
    """The lobby stores a change before it relays the account's lines, so those are the cue to read again."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, str | None] = {}

    def get(self, account: str) -> str | None:
        return self._known.get(account)

    async def load_missing(self, accounts: Collection[str]) -> None:
        if missing := [account for account in accounts if account not in self._known]:
            await self._load(missing)

    async def reload(self, accounts: Collection[str]) -> bool:
        """True if any of them has left a gateway."""
        before = {account: self._known[account] for account in accounts if account in self._known}
        if before:
            await self._load(list(before))
        return any(process not in (None, self._known[account]) for account, process in before.items())

    async def _load(self, accounts: list[str]) -> None:
        found = await self._database.read(connections.routes_of, accounts)
        self._known |= {account: found[account].process if account in found else None for account in accounts}

    def trim(self, playing: Container[str]) -> None:
        if len(self._known) > _KEPT:
            self._known = {account: process for account, process in self._known.items() if account in playing}
