"""`serve` and `db`: the services as processes of their own."""

import asyncio
import os
import socket
import threading
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import Protocol
from urllib.parse import urlsplit

import structlog
import uvicorn
from fastapi import FastAPI
from prometheus_client import Gauge

from seabattle_accounts.registry import cut_off
from seabattle_director.service import Director
from seabattle_errors import CommandError, InputError
from seabattle_query.health import health_routes
from seabattle_query.service import QueryService
from seabattle_referee.service import Referee
from seabattle_store import migrate
from seabattle_store.partition_keeper import PartitionKeeper

from .runtime import ONE_THREAD, asked_to_stop, background
from .wiring import Arena, open_arena, retry_until_up

_USUAL_PORT = 8000
_STOP_SECONDS = 4
_log = structlog.get_logger()
_CALLS = Gauge("seabattle_database_calls", "Calls to the database since this process started")


class Service(Protocol):
    def not_ready_reason(self) -> str | None: ...

    async def run(self) -> None: ...


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The command handles them.


def listen(host: str, port: int | None, usual: int = 0) -> socket.socket:
    """Without a port, the usual one if it is free, else any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None and usual:
        with suppress(OSError):
            return socket.create_server((host, usual), family=family, backlog=4096)
    try:
        return socket.create_server((host, port or 0), family=family, backlog=4096)
    except (OSError, UnicodeError, TypeError) as error:
        raise CommandError(
            f"cannot listen on {host}:{port or 0}: {getattr(error, 'strerror', error)}"
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


@asynccontextmanager
async def serving(arena: Arena, services: Sequence[Service], listener: socket.socket) -> AsyncIterator[None]:
    """The health routes answer at once. The services start when the database is ready for them."""
    waiting: str | None = "starting"

    def wait_for(cause: str) -> None:
        nonlocal waiting
        waiting = cause

    async def work() -> None:
        nonlocal waiting
        await retry_until_up(partial(arena.database.read, migrate.check), wait_for)
        waiting = None
        async with asyncio.TaskGroup() as group:
            for service in services:
                group.create_task(service.run())

    _CALLS.set_function(lambda: arena.database.calls)
    app = FastAPI(docs_url=None, redoc_url=None)
    app.include_router(
        health_routes(lambda: waiting or next(filter(None, (s.not_ready_reason() for s in services)), None))
    )
    for service in services:
        if isinstance(service, QueryService):
            service.install(app)
    config = uvicorn.Config(
        app, log_config=None, access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=1
    )
    server = _Server(config)
    http = asyncio.create_task(server.serve([listener]))
    try:
        async with background(work()):
            yield
    finally:
        server.should_exit = True
        await http


def _services(arena: Arena, name: str) -> list[Service]:
    if arena.embedded and name in ("referee", "director"):
        raise InputError(
            f"a {name} of its own needs SEABATTLE_DATABASE_URL and SEABATTLE_BROKER_URL; "
            "an embedded match or tournament brings one with it"
        )
    database, services = arena.database, list[Service]()
    if name in ("referee", "all") and not arena.embedded:
        banish = partial(cut_off, database, arena.management)
        services.append(
            Referee(
                database,
                arena.bus(),
                arena.settings.signer(),
                PartitionKeeper(database, "referee"),
                cut_off=banish,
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
            async with serving(arena, services, listener):
                _log.info("listening", url=address_of(listener))
                await stop.wait()
                # A server that has frozen must not keep us from stopping. All that matters is committed.
                deadline = threading.Timer(_STOP_SECONDS, os._exit, [0])
                deadline.daemon = True
                deadline.start()
    _log.info("stopped")
