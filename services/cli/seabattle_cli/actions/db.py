"""`db upgrade` and `db rebuild`."""

from functools import partial

from seabattle_organiser import maintenance
from seabattle_service.retry import Retry
from seabattle_store import migrate

from ..wiring import open_arena


async def upgrade(partitions: int | None, *, wait: bool) -> None:
    async with open_arena(checked=False, timeout=None) as arena:
        attempt = partial(maintenance.upgrade, arena, partitions)
        await (Retry("waiting", 0.5).run(attempt) if wait else attempt())
    print(f"The database has schema {migrate.REVISION}.")


async def rebuild() -> None:
    async with open_arena(timeout=None) as arena:
        entries = await maintenance.rebuild(arena)
    print(f"The projections are made again from {entries:,} entries.")
