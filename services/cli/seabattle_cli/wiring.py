"""The two wirings with a database: RabbitMQ and Postgres, or everything inside this process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING

from seabattle_accounts import users
from seabattle_accounts.passwords import gateway_url
from seabattle_accounts.registry import cut_off
from seabattle_arena.arena import Caller, LocalArena
from seabattle_bus.address import ArenaAddress
from seabattle_bus.link import Bus
from seabattle_bus.memory import MemoryBroker
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_runner.sandbox.limits import Policy
from seabattle_service.base import Service
from seabattle_service.holders import new_holder
from seabattle_service.tasks import background
from seabattle_stack import Stack
from seabattle_store import keys, leases, migrate
from seabattle_store.database import Database, Sqlite
from seabattle_store.partitions import partner_of
from seabattle_store.run_packing import packing_beside
from seabattle_store.sequencing import Sequencer
from seabattle_tournaments.requests import await_director

from .home_lock import last_url
from .output import warn
from .remote import OnThisMachine
from .sandboxes import policy_in
from .settings import Settings, read_settings

if TYPE_CHECKING:
    from seabattle_accounts.management import Management
    from seabattle_service.certificates import Certificate
    from seabattle_worker.host import Host

USUAL_PORT = 8000
USE_IT = 'eval "$(seabattle stack env)"'
STACK_PASSED_BY = f"the stack is up, but this command uses the embedded arena. To use the stack: {USE_IT}"


def _broker_url_in(settings: Settings) -> str:
    if not settings.broker_url:
        raise InputError(
            "SEABATTLE_DATABASE_URL is set, but SEABATTLE_BROKER_URL is not; set both or neither"
        )
    return settings.broker_url.get_secret_value()


class WiredArena(OnThisMachine, LocalArena):
    """An arena with its database. What is slow to import is imported where it is needed."""

    def __init__(self, settings: Settings, database: Database, memory: MemoryBroker | None = None) -> None:
        super().__init__(database)
        self.settings = settings
        self.embedded = not settings.database_url
        self._memory = memory or MemoryBroker()
        self._management: Management | None = None

    @property
    def broker_url(self) -> str:
        return _broker_url_in(self.settings)

    @property
    def broker_urls(self) -> tuple[str, str | None] | None:
        return None if self.embedded else (_broker_url_in(self.settings), self.settings.management_url)

    def read_certificate(self) -> "Certificate | None":
        from .certificate import certificate_in

        return certificate_in(self.settings)

    def bus(self) -> Bus:
        if self.embedded:
            return self._memory.bus("seabattle")
        from seabattle_bus.rabbitmq import RabbitBus

        return RabbitBus(self.broker_url)

    def shared_bus(self) -> Bus:
        """Give the broker as gateways and hosts reach it, who speak for many accounts."""
        if self.embedded:
            return self._memory.bus(names.GATEWAY_USER)
        from seabattle_bus.rabbitmq import RabbitBus

        return RabbitBus(gateway_url(self.broker_url))

    def for_gateway(self) -> "WiredArena":
        """Give the same arena, with only the rights that a gateway has."""
        return _GatewayArena(self.settings, self.database, self._memory)

    @property
    def management(self) -> "Management":
        from seabattle_accounts.management import Management

        settings = self.settings
        self._management = self._management or Management(
            self.broker_url, settings.management_url, settings.public_broker
        )
        return self._management

    @property
    def change_user(self) -> users.ChangeUser:
        return (
            users.without_broker
            if self.embedded
            else partial(users.as_administrator, self.management, self.bus())
        )

    @property
    def policy(self) -> Policy:
        return policy_in(self.settings)

    @property
    def disk_bytes(self) -> int | None:
        return round(self.settings.disk_gb * 1e9) if self.settings.disk_gb else None

    @property
    def web_address(self) -> str:
        url = self.settings.links_url or last_url(self.home) or f"http://127.0.0.1:{USUAL_PORT}"
        return ArenaAddress(url).base

    def bot_url(self, name: str, password: str) -> str:
        if not self.embedded:
            return self.management.bot_url(name, password)
        return ArenaAddress(self.web_address).url("http", f"{name}:{password}")

    @property
    def host(self) -> "Host":
        from seabattle_worker.host import Host
        from seabattle_worker.ways_in import through_broker

        return Host(self, lambda _, check_lease: through_broker(self.shared_bus(), check_lease))

    @asynccontextmanager
    async def with_services(self, adopting: int | None = None) -> AsyncIterator[int]:
        if not self.embedded:
            async with self.bus().connect():
                pass
            yield await await_director(self)
            return
        await self.check_key()  # Before a partition is taken.
        holder = new_holder()
        number = (
            await self.database.write(leases.claim_idle_pair, holder)
            if adopting is None
            else partner_of(adopting)
        )
        services = await self.embedded_services(number, holder)
        async with packing_beside(self.database):
            async with background(*(service.run() for service in services)):
                yield partner_of(number)
            await self.update_public_log()

    async def check_key(self) -> None:
        signer = self.settings.existing_signer()
        await self.database.read(keys.check, signer.key if signer else None)

    async def update_public_log(self) -> None:
        """Add the last receipts. An embedded director stops with its command, and may not have seen them."""
        if self.embedded and (signer := self.settings.existing_signer()):
            await Sequencer(self.database, signer).catch_up()

    async def embedded_services(self, number: int, holder: str) -> list[Service]:
        """Make a referee for that partition, and a director for its partner."""
        from seabattle_director.service import Director
        from seabattle_referee.service import Referee
        from seabattle_store.partition_keeper import PartitionKeeper

        database, bus, signer = self.database, self.bus(), self.settings.signer()
        async with bus.connect() as link:
            await link.declare_partition(number)
        games = PartitionKeeper(database, "referee", [number], holder)
        tournaments = PartitionKeeper(database, "director", [partner_of(number)], holder)
        cut_off_flooder = partial(cut_off, database, users.without_broker)
        return [
            Referee(database, bus, signer, games, lobby_partition=number, cut_off=cut_off_flooder),
            Director(database, bus, signer, tournaments, game_partition=number),
        ]

    async def close(self) -> None:
        if self._management:
            await self._management.close()
        await self.database.close()


class _GatewayArena(WiredArena):
    caller: Caller | None = Caller()  # Until a route says who it is.

    def __init__(self, settings: Settings, database: Database, memory: MemoryBroker) -> None:
        super().__init__(settings, database, memory)
        self._policy = policy_in(settings)  # A wrong setting is refused at the start.

    @property
    def policy(self) -> Policy:
        return self._policy

    @asynccontextmanager
    async def with_services(self, adopting: int | None = None) -> AsyncIterator[int]:
        yield await await_director(self, adopting)

    @property
    def broker_url(self) -> str:
        return gateway_url(super().broker_url)

    def bus(self) -> Bus:
        return self.shared_bus()

    @property
    def change_user(self) -> users.ChangeUser:
        return users.without_broker if self.embedded else partial(users.through_director, self.database)


def database_of(settings: Settings, timeout: float | None) -> Database:
    if settings.database_url:
        from seabattle_store.postgres import Postgres

        return Postgres(settings.database_url.get_secret_value(), timeout)
    if settings.broker_url:
        raise InputError(
            "SEABATTLE_BROKER_URL is set, but SEABATTLE_DATABASE_URL is not; set both or neither"
        )
    return Sqlite(settings.folder / "arena.db")


def passes_stack_by(settings: Settings) -> bool:
    return not settings.database_url and all(Stack(settings.folder / "stack").servers_running().values())


@asynccontextmanager
async def open_arena(
    settings: Settings | None = None, *, checked: bool = True, timeout: float | None = 20
) -> AsyncIterator[WiredArena]:
    chosen = settings or read_settings()
    arena = WiredArena(chosen, database_of(chosen, timeout))
    if settings is None and passes_stack_by(chosen):
        warn(STACK_PASSED_BY)
    try:
        if arena.embedded and await arena.database.read(migrate.revision) != migrate.REVISION:
            await arena.database.write(migrate.upgrade)
        elif checked:
            await arena.database.read(migrate.check)
        yield arena
    finally:
        await arena.close()
