"""`serve`: the services as processes of their own."""

import os
import socket
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from urllib.parse import urlsplit

import structlog
from prometheus_client import Gauge

from seabattle_accounts.registry import cut_off
from seabattle_accounts.tracing import trace
from seabattle_bus.pamqp_patch import patch_pamqp
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_director.service import Director
from seabattle_errors import InputError
from seabattle_gateway.service import Gateway
from seabattle_query.service import QueryService
from seabattle_referee.service import Referee
from seabattle_runner.program import ONE_THREAD
from seabattle_service.base import Service
from seabattle_service.server import address_of, listen, serving
from seabattle_stack import reachable_host
from seabattle_store import leases, migrate
from seabattle_store.partition_keeper import PartitionKeeper
from seabattle_store.partitions import DIRECTOR_PARTITION, SERVED_PARTITION, partner_of
from seabattle_worker.service import Worker

from ..runtime import asked_to_stop
from ..served import last_url, serving_home
from ..wiring import USUAL_PORT, WiredArena, open_arena

_STOP_SECONDS = 4
# In one process a person's shot waits behind a tournament's whole batch, so its built-ins play fewer at once.
_EMBEDDED_CAPACITY = 64
_log = structlog.get_logger()
_CALLS = Gauge("seabattle_database_calls", "Calls to the database since this process started")


def _gateway(arena: WiredArena) -> Gateway:
    settings, limited = arena.settings, arena.for_gateway()
    return Gateway(
        limited,
        limited.change_user,
        partner_of(SERVED_PARTITION) if arena.embedded else DIRECTOR_PARTITION,
        organiser_token=settings.token(),
        public_url=settings.api_url,
        guests=settings.guests,
    )


def _referee(arena: WiredArena) -> Referee:
    patch_pamqp()
    return Referee(
        arena.database,
        arena.bus(),
        arena.settings.signer(),
        PartitionKeeper(arena.database, "referee"),
        cut_off=partial(cut_off, arena.database, arena.change_user),
        trace=partial(trace, RabbitBus(arena.broker_url), arena.management),
    )


def _director(arena: WiredArena) -> Director:
    keeper = PartitionKeeper(arena.database, "director")
    return Director(
        arena.database, arena.bus(), arena.settings.signer(), keeper, change_user=arena.change_user
    )


_SERVICES: dict[str, Callable[[WiredArena], Service]] = {
    "referee": _referee,
    "director": _director,
    "query": lambda arena: QueryService(arena.database),
    "gateway": _gateway,
    "worker": lambda arena: Worker(arena.database, arena.for_gateway().bus()),
}
_GROUPS = {"web": ("query", "gateway"), "all": tuple(_SERVICES)}


async def _embedded(arena: WiredArena) -> list[Service]:
    """With one name for its leases, so that after a crash it waits for none of them."""
    await arena.database.write(leases.add_partitions, (SERVED_PARTITION, partner_of(SERVED_PARTITION)))
    return [
        *await arena.embedded_services(SERVED_PARTITION, "served"),
        QueryService(arena.database),
        _gateway(arena),
        Worker(arena.database, arena.for_gateway().bus(), "served-worker", _EMBEDDED_CAPACITY),
    ]


@asynccontextmanager
async def serving_arena(arena: WiredArena, name: str, listener: socket.socket) -> AsyncIterator[None]:
    _CALLS.set_function(lambda: arena.database.calls)
    with ExitStack() as held:
        if not arena.embedded or name == "query":
            services = [_SERVICES[part](arena) for part in _GROUPS.get(name, [name])]
        elif name != "all":
            raise InputError(
                f"`serve {name}` needs SEABATTLE_DATABASE_URL and SEABATTLE_BROKER_URL; "
                "without servers, `serve all` is a whole arena"
            )
        elif held.enter_context(serving_home(arena.home, _reachable_url(listener))):
            services = await _embedded(arena)
        else:
            _log.warning("only_showing_games", cause=f"{last_url(arena.home)} serves this home already")
            services = [QueryService(arena.database)]
        check = partial(arena.database.read, migrate.check)
        async with serving(services, listener, check, metrics_open=arena.settings.metrics):
            yield


def _reachable_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{reachable_host(host)}:{port}"


async def serve(name: str, host: str, port: int | None) -> None:
    os.environ.setdefault(*ONE_THREAD)
    with asked_to_stop() as stop:
        async with open_arena(checked=False) as arena:
            usual = 0
            if name in ("query", "web", "all"):
                with suppress(ValueError):
                    usual = urlsplit(arena.settings.api_url or "").port or USUAL_PORT
            listener = listen(host, port, usual)
            async with serving_arena(arena, name, listener):
                _log.info("listening", url=address_of(listener))
                await stop.wait()
                # A server that has frozen must not keep us from stopping. All that matters is committed.
                deadline = threading.Timer(_STOP_SECONDS, os._exit, [0])
                deadline.daemon = True
                deadline.start()
    _log.info("stopped")
