"""`db`: the schema, the partitions and their queues, and the projections."""

from sqlalchemy import Connection

from seabattle_accounts.registry import registered
from seabattle_errors import InputError
from seabattle_query.projector import Projector
from seabattle_service.retry import Retry
from seabattle_store import leases, log, migrate

from .wiring import DIRECTOR_PARTITION, Arena, open_arena

PARTITIONS = 4


def _migrate(connection: Connection, wanted: int | None) -> int:
    migrate.upgrade(connection)
    present = sum(number >= 0 for number in log.heads(connection))
    if wanted and wanted < present:
        raise InputError(f"there are {present} partitions; their number can be raised, but never lowered")
    return wanted or present or PARTITIONS


async def upgrade(arena: Arena, wanted: int | None = None) -> None:
    """Queues come before their partitions, so that no game is sent to one that is missing."""
    if arena.embedded:
        if wanted:
            raise InputError("an embedded arena makes a partition for each run, so --partitions has no use")
        return
    partitions = await arena.database.write(_migrate, wanted)
    async with arena.bus().connect() as link:
        for number in range(partitions):
            await link.declare_partition(number)
        for name in await arena.database.read(registered):
            await link.declare_inbox(name)
    await arena.database.write(leases.add_partitions, [DIRECTOR_PARTITION, *range(partitions)])


async def upgrade_arena(partitions: int | None, *, wait: bool) -> None:
    async with open_arena(checked=False, timeout=None) as arena:
        await (
            Retry("waiting", 0.5).run(lambda: upgrade(arena, partitions))
            if wait
            else upgrade(arena, partitions)
        )
    print(f"The database has schema {migrate.REVISION}.")


async def rebuild_projections() -> None:
    async with open_arena(timeout=None) as arena:
        await Projector(arena.database).rebuild()
        events = sum((await arena.database.read(log.heads)).values())
    print(f"The projections are made again from {events:,} entries.")
