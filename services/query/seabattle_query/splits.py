"""The splits of finished matches, as the API serves them."""

import asyncio
from collections.abc import Sequence

from seabattle_errors import ConflictError
from seabattle_readmodel.split import History, Split, split_aside
from seabattle_store import log
from seabattle_store.database import Database
from seabattle_store.tournaments import find_tournament, pages_in

_KEPT = 1000


class KeptSplits:
    """Works out one split at a time, and keeps the latest."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: dict[str, Split | None] = {}
        self._turn = asyncio.Lock()

    async def of(self, match: str) -> Split | None:
        """Give a match's split, or None if it has none."""
        if match not in self._kept:
            async with self._turn:
                if match not in self._kept:
                    self._kept[match] = await self._worked_out(match)
                if len(self._kept) > _KEPT:
                    del self._kept[next(iter(self._kept))]
        return self._kept[match]

    async def _worked_out(self, match: str) -> Split | None:
        tournament = (await find_tournament(pages_in(self._database), match)).tournament
        if tournament.status not in ("finished", "cancelled") or tournament.in_play:
            raise ConflictError(f"{match} is not over")
        try:
            return await split_aside(tournament, self._read)
        except ConflictError:
            return None

    async def _read(self, games: Sequence[str]) -> dict[str, History]:
        return await self._database.read(log.histories, games)
