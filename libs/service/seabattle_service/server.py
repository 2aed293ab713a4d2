"""Runs services behind one port."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress

import uvicorn

from seabattle_errors import CommandError

from .app import application
from .base import Service
from .tasks import Retry, background
from .websockets import WEBSOCKETS


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The command handles them.


def listen(host: str, port: int | None, usual: int = 0) -> socket.socket:
    """Open a listening socket. Without a port, the usual one if it is free, else any."""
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
async def serving(
    services: Sequence[Service],
    listener: socket.socket,
    check_database: Callable[[], Awaitable[None]],
    *,
    metrics_open: bool = True,
) -> AsyncIterator[None]:
    """Serve the services over HTTP while the block runs.

    The health routes answer at once. The services start when `check_database` passes.
    """
    start_up = Retry("waiting", 0.5, "starting")

    def not_ready_reason() -> str | None:
        reasons = (service.not_ready_reason() for service in services)
        return start_up.waiting_for or next(filter(None, reasons), None)

    async def work() -> None:
        await start_up.run(check_database)
        async with asyncio.TaskGroup() as group:
            for service in services:
                group.create_task(service.run())

    app = application(services, not_ready_reason, metrics_open=metrics_open)
    config = uvicorn.Config(
        app, log_config=None, access_log=False, lifespan="off", **WEBSOCKETS, timeout_graceful_shutdown=1
    )
    server = _Server(config)
    http = asyncio.create_task(server.serve([listener]))
    try:
        async with background(work()):
            yield
    finally:
        server.should_exit = True
        await http
