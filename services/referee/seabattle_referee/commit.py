"""Makes a batch durable."""

from seabattle_accounts import hellos
from seabattle_store.append import commit
from seabattle_store.database import Database
from seabattle_store.leases import Fence

from . import metrics
from .batch import Batch


async def commit_batch(database: Database, fence: Fence, batch: Batch) -> None:
    # Even with nothing to write: a deposed referee must not acknowledge what it judged by stale games.
    if batch.entries or batch.needs_fence_check:
        await commit(database, fence, batch.entries, batch.opened)
    if batch.hellos:
        await database.write(hellos.record, batch.hellos)
    if batch.entries:
        metrics.MOVES.inc(batch.moves)
        metrics.BATCH.observe(len(batch.entries))
    if batch.hellos or any(entry.type == "receipt" for entry in batch.entries):
        database.announce()
