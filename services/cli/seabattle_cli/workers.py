"""Wires up a worker: inside an embedded arena, or with nothing but a gateway's address and a token."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from secrets import token_hex

from seabattle_accounts.passwords import worker_token
from seabattle_bus.address import ArenaAddress
from seabattle_client.api import ApiClient
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_tournaments.jobs.work import DirectWork, RemoteWork
from seabattle_worker import context
from seabattle_worker.service import Worker

from .arenas import gateway_address
from .sandboxes import policy_in
from .settings import Settings
from .wiring import WiredArena

# In one process a person's shot waits behind a tournament's whole batch, so its built-ins play fewer at once.
_EMBEDDED_CAPACITY = 64


def embedded_worker(arena: WiredArena) -> Worker:
    """It always has one name, so that after a crash it waits for none of its leases."""
    settings = arena.settings
    work = DirectWork(arena.database, "worker-served", policy_in(settings))
    way_in = context.in_process(arena.for_gateway().bus())
    return Worker(work, way_in, settings.folder / "builds", settings.private_folders(), _EMBEDDED_CAPACITY)


@asynccontextmanager
async def open_worker(settings: Settings) -> AsyncIterator[Worker]:
    address, holder = _address(settings), f"worker-{token_hex(8)}"
    async with aclosing(ApiClient(address)) as api:
        way_in = context.through_gateway(address, holder)
        yield Worker(RemoteWork(api, holder), way_in, settings.folder / "builds", settings.private_folders())


def _address(settings: Settings) -> ArenaAddress:
    token = settings.worker_token and settings.worker_token.get_secret_value().strip()
    if token and settings.api_url and not settings.arena_url:
        address = ArenaAddress(settings.api_url, use_proxy=False)
    else:
        address = gateway_address(settings)
    if address.name == names.ORGANISER:
        return address.with_login(names.WORKER, worker_token(address.password))
    if address.name:
        return address
    if not token:
        raise InputError(
            "a worker needs its token, as worker:TOKEN@ in the arena's URL or in SEABATTLE_WORKER_TOKEN. "
            "`seabattle organiser token --worker` prints it on the arena's machine"
        )
    return address.with_login(names.WORKER, token)
