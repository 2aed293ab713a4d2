"""The schema, the partitions and their queues, and the projections."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import structlog
from sqlalchemy import Connection

from seabattle_accounts import kinds
from seabattle_accounts.registry import broker_hashes, keep_broker_hashes, registered
from seabattle_accounts.users import CutOffUser, PutUser, as_administrator
from seabattle_errors import CommandError, InputError, UnavailableError
from seabattle_readmodel.projector import Projector
from seabattle_service.tasks import poll
from seabattle_service.timings import SERVICE_WAIT
from seabattle_store import leases, log, migrate
from seabattle_store.database import Database
from seabattle_store.partitions import DIRECTOR_PARTITION, holds_games

from .arena import LocalArena

if TYPE_CHECKING:  # It is slow to import, and an embedded arena never needs it.
    from seabattle_accounts.management import Management

PARTITIONS = 4


def _migrate(connection: Connection, wanted: int | None) -> int:
    migrate.upgrade(connection)
    present = sum(map(holds_games, log.heads(connection)))
    if wanted and wanted < present:
        raise InputError(f"there are {present} partitions; their number can be raised, but never lowered")
    return wanted or present or PARTITIONS


async def upgrade(arena: LocalArena, management: "Management | None", wanted: int | None = None) -> None:
    """Queues come before their partitions, so that no game is sent to one that is missing.

    An embedded arena has no `management`.
    """
    if management is None:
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
    await _update_users(arena, management)
    with suppress(UnavailableError):
        if queues := await management.under_replicated():
            arena.warn(
                f"{len(queues)} queues, such as {queues[0]}, are on too few nodes to outlive one. "
                "For each node that joined later, run `rabbitmq-queues grow NODE all`"
            )


async def _update_users(arena: LocalArena, management: "Management") -> None:
    """Make the shared user, and any that a new broker lacks. AMQP works without, so this only warns."""
    try:
        await management.put_gateway_user()
        there = await management.password_hashes()
        for name in await arena.database.read(kinds.hosted, there):  # Until release 0.3, each had a user.
            await management.delete_user(name)
            async with arena.bus().connect() as link:
                await link.delete_inbox(name)
        if accounts := await arena.database.read(registered):
            await _migrate_users(arena.database, management, there)
            for name, kept in (await arena.database.read(broker_hashes)).items():
                if kept and kept != there.get(name):
                    await as_administrator(management, arena.bus(), PutUser(name, kept))
                    if name in accounts and accounts[name].cut_off:
                        await as_administrator(management, arena.bus(), CutOffUser(name))
    except UnavailableError as error:
        structlog.get_logger().warning("users_not_updated", cause=str(error))


async def _migrate_users(database: Database, management: "Management", there: dict[str, str]) -> None:
    """Finish migration 0008, for which only the broker has the data.

    An account from before it has no copy of its user's password hash, and its user may have no limits.
    """
    stored = await database.read(broker_hashes)
    earlier = {name: there[name] for name, kept in stored.items() if kept is None and name in there}
    for name in earlier:
        await management.limit(name)
    await database.write(keep_broker_hashes, earlier)


async def await_services(database: Database, *services: str) -> None:
    """Raise unless a service of each kind is running, or starts soon."""
    for service in services:
        if not await poll(partial(database.read, leases.members, service), SERVICE_WAIT.seconds):
            raise CommandError(f"no {service} is running; use `seabattle stack up` or `seabattle serve all`")


async def rebuild(arena: LocalArena) -> int:
    """Make the projections again. Gives the number of entries in the log."""
    await Projector(arena.database).rebuild()
    return await arena.database.read(log.length)
