"""Which accounts are hosted: played by a process of the organiser's, which keeps their clocks."""

from collections.abc import Collection

from seabattle_accounts import kinds
from seabattle_store.database import Database

_KEPT = 20_000


class HostedAccounts:
    """An account's kind never changes, so each is read once."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, bool] = {}

    async def load_missing(self, accounts: Collection[str]) -> None:
        if missing := [account for account in accounts if account not in self._known]:
            hosted = await self._database.read(kinds.hosted, missing)
            self._known |= {account: account in hosted for account in missing}

    def trim(self) -> None:
        if len(self._known) > _KEPT:
            self._known.clear()

    def __contains__(self, account: str) -> bool:
        """It must have been loaded since the last `trim`."""
        return self._known[account]
