"""Which accounts are hosted, so that their host keeps their clocks, and which are guests."""

from collections.abc import Collection

from seabattle_accounts import kinds
from seabattle_store.database import Database

_KEPT = 20_000


class AccountKinds:
    """An account's kind never changes, so each is read once. It must be loaded since the last `trim`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, str] = {}

    async def load_missing(self, accounts: Collection[str]) -> None:
        if missing := [account for account in accounts if account not in self._known]:
            self._known |= dict.fromkeys(missing, kinds.REGISTERED) | await self._database.read(
                kinds.kinds_of, missing
            )

    def trim(self) -> None:
        if len(self._known) > _KEPT:
            self._known.clear()

    def is_hosted(self, account: str) -> bool:
        return self._known[account] == kinds.RUN

    def is_guest(self, account: str) -> bool:
        return self._known[account] == kinds.GUEST
