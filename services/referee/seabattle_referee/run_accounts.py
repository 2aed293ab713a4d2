"""Which accounts belong to a run of ours. Those are never cut off, or charged for its troubles."""

from collections.abc import Collection

from seabattle_accounts import kinds
from seabattle_store.database import Database

_KEPT = 20_000


class RunAccounts:
    """An account's kind never changes, so each is read once."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._leases: dict[str, str | None] = {}

    async def load_missing(self, accounts: Collection[str]) -> None:
        if len(self._leases) > _KEPT:
            self._leases = {account: self._leases[account] for account in accounts if account in self._leases}
        if missing := [account for account in accounts if account not in self._leases]:
            self._leases |= dict.fromkeys(missing) | await self._database.read(kinds.run_leases, missing)

    def lease_of(self, account: str) -> str | None:
        """None for any other kind of account. It must have been in the latest `load_missing`."""
        return self._leases[account]
