"""Has a comparison made in a process of its own, and keeps the last few."""

import asyncio
from collections.abc import Sequence
from functools import partial

from seabattle_service.offload import offload
from seabattle_store import versions
from seabattle_store.database import Database

from .entries import Entry
from .findings import Findings
from .given import built_in
from .sources import Allowance, Sources, sources_in

_KEPT = 4
# By all that was compared, so none is ever out of date. The page asks again for each pair that it shows.
_kept: dict[tuple[Entry, ...], Findings] = {}
_one_at_a_time = asyncio.Lock()


async def findings_for(database: Database, entries: Sequence[Entry]) -> Findings:
    if (key := tuple(entries)) in _kept:
        return _kept[key]
    async with _one_at_a_time:
        if key not in _kept:
            allowance = Allowance.among(len(entries))
            sources = [await sources_of(database, entry, allowance) for entry in entries]
            _kept[key] = await offload(partial(_compare, entries, sources, allowance))
            if len(_kept) > _KEPT:
                del _kept[next(iter(_kept))]
        return _kept[key]


async def sources_of(database: Database, entry: Entry, allowance: Allowance) -> Sources:
    if entry.contest is None:
        return await asyncio.to_thread(built_in, entry.bot)
    if archive := await database.read(versions.archive_of, entry.bot, entry.version):
        return await asyncio.to_thread(sources_in, archive, allowance)
    return Sources({})  # It has been pruned or erased just now.


def _compare(entries: Sequence[Entry], sources: Sequence[Sources], allowance: Allowance) -> Findings:
    from .matching import compare  # Only that process loads the parsers.

    return compare(entries, sources, allowance)
