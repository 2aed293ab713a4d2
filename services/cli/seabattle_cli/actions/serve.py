"""`serve`: the services as processes of their own."""

import os
import socket
import threading
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, suppress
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
from seabattle_query.service import QueryService
from seabattle_referee.service import Referee
from seabattle_runner.program import ONE_THREAD
from seabattle_service.base import Service
from seabattle_service.server import address_of, listen, serving
from seabattle_store import migrate
from seabattle_store.partition_keeper import PartitionKeeper

from ..runtime import asked_to_stop
from ..wiring import Arena, open_arena

_USUAL_PORT = 8000
_STOP_SECONDS = 4
_log = structlog.get_logger()
_CALLS = Gauge("seabattle_database_calls", "Calls to the database since this process started")


def serving_arena(
    arena: Arena, services: Sequence[Service], listener: socket.socket
) -> AbstractAsyncContextManager[None]:
    _CALLS.set_function(lambda: arena.database.calls)
    return serving(services, listener, partial(arena.database.read, migrate.check))


def _services(arena: Arena, name: str) -> list[Service]:
    if arena.embedded and name in ("referee", "director"):
        raise InputError(
            f"a {name} of its own needs SEABATTLE_DATABASE_URL and SEABATTLE_BROKER_URL; "
            "an embedded match or tournament brings one with it"
        )
    database, services = arena.database, list[Service]()
    if name in ("referee", "all") and not arena.embedded:
        patch_pamqp()
        cut_off_flooder = partial(cut_off, database, arena.management)
        services.append(
            Referee(
                database,
                arena.bus(),
                arena.settings.signer(),
                PartitionKeeper(database, "referee"),
                cut_off=cut_off_flooder,
                trace=partial(trace, RabbitBus(arena.broker_url), arena.management),
            )
        )
    if name in ("director", "all") and not arena.embedded:
        services.append(
            Director(database, arena.bus(), arena.settings.signer(), PartitionKeeper(database, "director"))
        )
    return [*services, QueryService(database)] if name in ("query", "all") else services


async def serve(name: str, host: str, port: int | None) -> None:
    os.environ.setdefault(*ONE_THREAD)
    with asked_to_stop() as stop:
        async with open_arena(checked=False) as arena:
            services, usual = _services(arena, name), 0
            if name in ("query", "all"):
                with suppress(ValueError):
                    usual = urlsplit(arena.settings.api_url or "").port or _USUAL_PORT
            listener = listen(host, port, usual)
            async with serving_arena(arena, services, listener):
                _log.info("listening", url=address_of(listener))
                await stop.wait()
                # A server that has frozen must not keep us from stopping. All that matters is committed.
                deadline = threading.Timer(_STOP_SECONDS, os._exit, [0])
                deadline.daemon = True
                deadline.start()
    _log.info("stopped")
