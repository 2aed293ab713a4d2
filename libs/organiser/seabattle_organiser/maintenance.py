"""The schema, the partitions and their queues, and the projections."""

import structlog
from sqlalchemy import Connection

from seabattle_accounts.registry import registered
from seabattle_errors import InputError, UnavailableError
from seabattle_readmodel.projector import Projector
from seabattle_store import leases, log, migrate
from seabattle_store.partitions import DIRECTOR_PARTITION, holds_games

from .arena import Arena

PARTITIONS = 4


def _migrate(connection: Connection, wanted: int | None) -> int:
    migrate.upgrade(connection)
    present = sum(map(holds_games, log.heads(connection)))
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
    await _limit_accounts(arena)


async def _limit_accounts(arena: Arena) -> None:
    """Those that were registered before there were limits. The arena works without, so this only warns."""
    if accounts := (await arena.database.read(registered)).keys():
        try:
            for account in accounts & await arena.management.unlimited():
                await arena.management.limit(account)
        except UnavailableError as error:
            structlog.get_logger().warning("accounts_not_limited", cause=str(error))


async def rebuild(arena: Arena) -> int:
    """Make the projections again. Gives the number of entries in the log."""
    await Projector(arena.database).rebuild()
    return sum((await arena.database.read(log.heads)).values())
