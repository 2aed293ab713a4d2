"""`serve`: the services as processes of their own."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import structlog
from typer import Argument, Option

from seabattle_accounts.management import trace
from seabattle_accounts.registry import cut_off
from seabattle_bus.address import ArenaAddress
from seabattle_bus.pamqp_patch import patch_pamqp
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_director.service import Director
from seabattle_errors import InputError
from seabattle_gateway.service import Gateway
from seabattle_protocol.signing import Signer
from seabattle_query.service import QueryService
from seabattle_referee.nodes import NodeWatch
from seabattle_referee.service import Referee
from seabattle_runner.processes.program import ONE_THREAD
from seabattle_service.base import Service
from seabattle_service.holders import fixed_holder, new_holder
from seabattle_service.metrics import report_calls, report_key
from seabattle_service.server import address_of, listen, serving
from seabattle_service.tasks import background
from seabattle_stack import Stack
from seabattle_store import leases, migrate
from seabattle_store.partition_keeper import PartitionKeeper
from seabattle_store.partitions import SERVED_PARTITION, partner_of
from seabattle_worker import ways_in
from seabattle_worker.service import Worker

from ..arenas import workers_address
from ..endpoint import Endpoint, open_endpoint
from ..home_lock import last_url, serving_home
from ..options import ArenaUrl, Commands, Host, Port
from ..remote import open_remote
from ..runtime import asked_to_stop, run_async
from ..settings import Settings, read_settings
from ..wiring import WiredArena, open_arena

_TRIM_SECONDS = 60
_STOP_SECONDS = 4
_log = structlog.get_logger()
# In one process a person's shot waits behind a tournament's whole batch, so its built-ins play fewer at once.
_EMBEDDED_CAPACITY = 64
# The others' ports answer only for their health, so they need no key.
_PUBLIC = ("query", "gateway", "web", "all")

app = Commands()


@app.command()
def serve(
    service: Annotated[
        Literal["referee", "director", "query", "gateway", "worker", "web", "all"], Argument()
    ],
    host: Host = "127.0.0.1",
    port: Port = None,
    cert: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            readable=False,
            help="Serve HTTPS with this PEM certificate, and with its renewals.",
        ),
    ] = None,
    key: Annotated[
        Path | None,
        Option(metavar="FILE", readable=False, help="The certificate's key, unless that file has it too."),
    ] = None,
    _: ArenaUrl = None,
) -> None:
    """`web` is query and gateway together, and `all` is a whole arena.

    A worker needs only --arena http://worker:TOKEN@HOST:PORT, so it may run on another machine.
    """
    if (cert or key) and service not in _PUBLIC:
        raise InputError(f"a {service} has no visitors; give the certificate to `serve web` or `serve all`")
    # The options are the settings, for this one command.
    given = {"SEABATTLE_TLS_CERT": cert, "SEABATTLE_TLS_KEY": key}
    os.environ.update({name: str(path) for name, path in given.items() if path})
    run_async(_serve(service, host, port), service=service)


def _warn_unless_set(arena: WiredArena, setting: str, sharers: str) -> None:
    """A secret from the home suits one machine, and silently differs on a second."""
    if not (arena.embedded or getattr(arena.settings, setting)):
        cause = f"this process uses its own from {arena.home}, and all {sharers} must have the same"
        _log.warning("secret_not_set", variable=f"SEABATTLE_{setting.upper()}", cause=cause)


def _signer(arena: WiredArena) -> Signer:
    _warn_unless_set(arena, "signing_key", "referees and directors")
    signer = arena.settings.signer()
    report_key(signer.key)
    return signer


def _gateway(arena: WiredArena) -> Gateway:
    _warn_unless_set(arena, "organiser_token", "gateways")
    settings = arena.settings
    return Gateway(
        arena.for_gateway(),
        organiser_token=settings.token(),
        public_url=settings.links_url,
        guests=settings.guests,
    )


def _referee(arena: WiredArena) -> Referee:
    patch_pamqp()
    bus = RabbitBus(arena.broker_url)
    return Referee(
        arena.database,
        bus,
        _signer(arena),
        PartitionKeeper(arena.database, "referee"),
        cut_off=partial(cut_off, arena.database, arena.change_user),
        trace=partial(trace, bus, arena.management),
        close_replaced=arena.management.close_replaced,
        watch_nodes=NodeWatch(bus).run if len(bus.nodes) > 1 else None,
    )


def _director(arena: WiredArena) -> Director:
    keeper = PartitionKeeper(arena.database, "director")
    return Director(arena.database, arena.bus(), _signer(arena), keeper, change_user=arena.change_user)


_SERVICES: dict[str, Callable[[WiredArena], Service]] = {
    "referee": _referee,
    "director": _director,
    "query": QueryService,
    "gateway": _gateway,
}
_GROUPS = {"web": ("query", "gateway"), "all": tuple(_SERVICES)}


async def _embedded(arena: WiredArena) -> list[Service]:
    """Make every service, with one name for their leases, so that after a crash it waits for none of them."""
    await arena.check_key()
    await arena.database.write(leases.add_partitions, (SERVED_PARTITION, partner_of(SERVED_PARTITION)))
    return [
        *await arena.embedded_services(SERVED_PARTITION, fixed_holder("served")),
        QueryService(arena),
        _gateway(arena),
        _embedded_worker(arena),
    ]


def _tls(settings: Settings) -> dict[str, Path]:
    given = {"tls_cert": settings.tls_cert, "tls_key": settings.tls_key}
    return {name: path.expanduser().absolute() for name, path in given.items() if path}


@asynccontextmanager
async def serving_arena(arena: WiredArena, name: str, endpoint: Endpoint) -> AsyncIterator[None]:
    report_calls(lambda: arena.database.calls)
    async with AsyncExitStack() as held:
        if not arena.embedded or name == "query":
            services = [_SERVICES[part](arena) for part in _GROUPS.get(name, [name])]
            if name == "all":
                own = {"arena_url": None, "worker_token": None, "api_url": endpoint.own_url}
                services.append(
                    await held.enter_async_context(_open_worker(arena.settings.model_copy(update=own)))
                )
        elif name != "all":
            raise InputError(
                f"`serve {name}` needs SEABATTLE_DATABASE_URL and SEABATTLE_BROKER_URL; "
                "without servers, `serve all` is a whole arena"
            )
        elif held.enter_context(
            serving_home(
                arena.home, endpoint.public_url(arena.settings), endpoint.own_url, _tls(arena.settings)
            )
        ):
            services = await _embedded(arena)
        else:
            _log.warning("only_showing_games", cause=f"{last_url(arena.home)} serves this home already")
            services = [QueryService(arena)]

        async def check() -> None:
            await arena.database.read(migrate.check)
            if any(isinstance(service, Referee | Director) for service in services):
                await arena.check_key()

        listener, certificate = endpoint
        async with serving(
            services, listener, check, metrics_open=arena.settings.metrics, certificate=certificate
        ):
            yield


@asynccontextmanager
async def _serving(name: str, host: str, port: int | None) -> AsyncIterator[str]:
    """Give the URL for the log."""
    if name == "worker":  # It has no database.
        settings = read_settings()
        async with _open_worker(settings) as worker:
            worker.is_alone = True
            listener = listen(host, port)
            async with serving([worker], listener, partial(asyncio.sleep, 0), metrics_open=settings.metrics):
                yield address_of(listener)
        return
    async with open_arena(checked=False) as arena:
        if name in _PUBLIC:
            endpoint = open_endpoint(arena.settings, host, port, has_page=name != "gateway")
        else:
            endpoint = Endpoint(listen(host, port))
        # With TLS, only the certificate's own host will do.
        url = (
            ArenaAddress(endpoint.public_url(arena.settings)).base
            if endpoint.certificate
            else address_of(endpoint.listener)
        )
        async with serving_arena(arena, name, endpoint):
            yield url


async def _trim_logs(stack: Stack) -> None:
    while True:
        await asyncio.to_thread(stack.trim_logs)
        await asyncio.sleep(_TRIM_SECONDS)


async def _serve(name: str, host: str, port: int | None) -> None:
    os.environ.setdefault(*ONE_THREAD)
    with asked_to_stop() as stop:
        async with _serving(name, host, port) as url:
            _log.info("listening", url=url)
            # A stack has no process of its own, so its one director looks after all its logs.
            chores = [_trim_logs(Stack(read_settings().folder / "stack"))] if name == "director" else []
            async with background(*chores):
                await stop.wait()
            # A server that has frozen must not keep us from stopping. All that matters is committed.
            deadline = threading.Timer(_STOP_SECONDS, os._exit, [0])
            deadline.daemon = True
            deadline.start()
    _log.info("stopped")


def _embedded_worker(arena: WiredArena) -> Worker:
    """Make the worker of `serve all`. Its name is fixed, so after a crash it waits for no lease."""
    settings, arena = arena.settings, arena.for_gateway()
    way_in = ways_in.through_broker(arena.bus())
    return Worker(
        arena,
        fixed_holder("worker-served"),
        way_in,
        settings.folder / "builds",
        settings.private_folders(),
        _EMBEDDED_CAPACITY,
    )


@asynccontextmanager
async def _open_worker(settings: Settings) -> AsyncIterator[Worker]:
    address, holder = workers_address(settings), f"worker-{new_holder()}"
    async with open_remote(settings, address) as arena:
        way_in = ways_in.through_gateway(address, holder)
        yield Worker(arena, holder, way_in, settings.folder / "builds", settings.private_folders())
