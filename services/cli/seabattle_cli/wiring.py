"""The two wirings: RabbitMQ and Postgres, or everything inside this process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING

from seabattle_bus.link import Bus
from seabattle_bus.memory import MemoryBroker
from seabattle_errors import CommandError, InputError
from seabattle_service.tasks import background
from seabattle_stack import Stack
from seabattle_store import leases, migrate
from seabattle_store.database import Database, Sqlite
from seabattle_store.partitions import DIRECTOR_PARTITION, partner_of

from .settings import Settings, read_settings
from .views.output import warn
from .views.stack import USE_IT

if TYPE_CHECKING:
    from seabattle_accounts.management import Management
    from seabattle_worker.host import Host

_SERVICES_SECONDS = 12


class Arena:
    """The `Arena` of the use cases. What is slow to import is imported where it is needed."""

    def __init__(self, settings: Settings, timeout: float | None = 20) -> None:
        self.settings = settings
        self.embedded = not settings.database_url
        self._memory = MemoryBroker()
        self._management: Management | None = None
        self.database: Database
        if settings.database_url:
            from seabattle_store.postgres import Postgres

            self.database = Postgres(settings.database_url.get_secret_value(), timeout)
        elif settings.broker_url:
            raise InputError(
                "SEABATTLE_BROKER_URL is set, but SEABATTLE_DATABASE_URL is not; set both or neither"
            )
        else:
            self.database = Sqlite(settings.folder / "arena.db")

    @property
    def broker_url(self) -> str:
        if self.embedded:
            raise InputError(
                "registered bots need RabbitMQ, and this arena is embedded; "
                'run `seabattle stack up`, then `eval "$(seabattle stack env)"`'
            )
        if not self.settings.broker_url:
            raise InputError(
                "SEABATTLE_DATABASE_URL is set, but SEABATTLE_BROKER_URL is not; set both or neither"
            )
        return self.settings.broker_url.get_secret_value()

    def bus(self) -> Bus:
        """As the services' own user."""
        if self.embedded:
            return self._memory.bus("seabattle")
        from seabattle_bus.rabbitmq import RabbitBus

        return RabbitBus(self.broker_url)

    @property
    def management(self) -> "Management":
        from seabattle_accounts.management import Management

        settings = self.settings
        self._management = self._management or Management(
            self.broker_url, settings.management_url, settings.public_broker
        )
        return self._management

    def warn(self, text: str) -> None:
        warn(text)

    @property
    def home(self) -> Path:
        return self.settings.folder

    @property
    def host(self) -> "Host":
        from seabattle_worker.broker_users import MemoryUsers, RabbitUsers
        from seabattle_worker.host import Host

        users = MemoryUsers(self._memory) if self.embedded else RabbitUsers(self.management)
        return Host(self.database, self.bus(), users, warn)

    @asynccontextmanager
    async def with_services(self, adopting: int | None = None) -> AsyncIterator[int]:
        """With a referee and a director at work. Gives the director's partition."""
        if not self.embedded:
            await self._await_services()
            yield DIRECTOR_PARTITION
            return
        from seabattle_director.service import Director
        from seabattle_referee.service import Referee
        from seabattle_store.partition_keeper import PartitionKeeper

        database, bus, signer, holder = self.database, self.bus(), self.settings.signer(), token_hex(8)
        number = (
            await database.write(leases.claim_idle_pair, holder) if adopting is None else partner_of(adopting)
        )
        async with bus.connect() as link:
            await link.declare_partition(number)
        referee = Referee(
            database,
            bus,
            signer,
            PartitionKeeper(database, "referee", [number], holder),
            lobby_partition=number,
        )
        director = Director(
            database,
            bus,
            signer,
            PartitionKeeper(database, "director", [partner_of(number)], holder),
            game_partition=number,
        )
        async with background(referee.run(), director.run()):
            yield partner_of(number)

    async def _await_services(self) -> None:
        async with self.bus().connect():
            pass
        for service in ("referee", "director"):
            for _ in range(_SERVICES_SECONDS * 10):
                if await self.database.read(leases.members, service):
                    break
                await asyncio.sleep(0.1)
            else:
                raise CommandError(
                    f"no {service} is running; use `seabattle stack up` or `seabattle serve all`"
                )

    async def close(self) -> None:
        if self._management:
            await self._management.close()
        await self.database.close()


@asynccontextmanager
async def open_arena(
    settings: Settings | None = None, *, checked: bool = True, timeout: float | None = 20
) -> AsyncIterator[Arena]:
    arena = Arena(settings or read_settings(), timeout)
    if settings is None and arena.embedded and all(Stack(arena.home / "stack").servers_running().values()):
        warn(f"the stack is up, but this command uses the embedded arena. To use the stack: {USE_IT}")
    try:
        if arena.embedded and await arena.database.read(migrate.revision) != migrate.REVISION:
            await arena.database.write(migrate.upgrade)
        elif checked:
            await arena.database.read(migrate.check)
        yield arena
    finally:
        await arena.close()
