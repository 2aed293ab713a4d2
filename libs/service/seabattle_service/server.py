"""Runs services as one HTTP application, behind one port."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Response
from fastapi.exceptions import RequestValidationError
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seabattle_errors import CommandError, NotFoundError, SeabattleError

from . import tls
from .base import Service
from .certificates import Certificate
from .compression import compressing
from .keep_alive import IDLE_SECONDS, IdleConnections, KeptProtocol
from .responses import error_response, invalid_response, problems, text_of
from .tasks import Retry, background, is_set_within, to_next_beat
from .websockets import WEBSOCKETS

# For any response that has no policy of its own.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    # A bot's own view has its secrets, and must reach no shared cache.
    (b"cache-control", b"private, no-cache"),
]


@dataclass
class Health:
    status: str


def health_routes(not_ready_reason: Callable[[], str | None], *, metrics_open: bool = True) -> APIRouter:
    routes = APIRouter(tags=["operations"])

    @routes.get("/healthz")
    async def alive() -> Health:
        """Answers while the process runs."""
        return Health("ok")

    @routes.get("/readyz", responses={503: {"model": Health, "description": "What it waits for"}})
    async def ready(response: Response) -> Health:
        """Whether the service has reached its servers."""
        waiting = not_ready_reason()
        response.status_code = 503 if waiting else 200
        return Health(waiting or "ok")

    @routes.get(
        "/metrics",
        response_class=Response,
        responses=text_of("text/plain", "Prometheus's text format") | problems(404),
    )
    async def metrics() -> Response:
        """Counters and gauges for Prometheus."""
        if not metrics_open:
            raise NotFoundError("the metrics are closed on this port")
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return routes


def _with_safety_headers(app: ASGIApp) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
                MutableHeaders(scope=message).setdefault("content-security-policy", _POLICY)
            await send(message)

        await app(scope, receive, with_headers)

    return call


def application(
    services: Sequence[Service], not_ready_reason: Callable[[], str | None], *, metrics_open: bool = True
) -> FastAPI:
    app = FastAPI(title="seabattle", version=version("seabattle"), docs_url=None, redoc_url=None)
    app.include_router(health_routes(not_ready_reason, metrics_open=metrics_open))
    for service in services:
        for router in service.routes():
            app.include_router(router)
    app.add_middleware(compressing)
    app.add_middleware(_with_safety_headers)
    app.exception_handler(SeabattleError)(error_response)
    app.exception_handler(RequestValidationError)(invalid_response)
    # Last, since FastAPI makes the document anew after any change of routes.
    for service in services:
        service.refine_openapi(app.openapi())
    # FastAPI refuses a parameter with a list of faults, and we refuse a body with a sentence.
    if refusal := app.openapi().get("components", {}).get("schemas", {}).get("HTTPValidationError"):
        refusal["properties"]["detail"] = {"anyOf": [refusal["properties"]["detail"], {"type": "string"}]}
        refusal["properties"] |= {"code": {"type": "string"}, "values": {"type": "object"}}
        _describe_refused_bodies(app.openapi()["paths"])
    return app


def _describe_refused_bodies(paths: dict[str, Any]) -> None:
    """FastAPI lists a 422 only for a route that has a parameter, since it does not read our bodies."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/HTTPValidationError"}}}
    for operation in (one for path in paths.values() for one in path.values() if "requestBody" in one):
        operation["responses"].setdefault("422", {"description": "Validation Error", "content": content})


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, listener: socket.socket, certificate: Certificate | None) -> None:
        self.stopping = asyncio.Event()
        self._listener, self._certificate, self._idle = listener, certificate, IdleConnections()
        self._protocol = partial(KeptProtocol, self._idle)
        config = uvicorn.Config(
            tls.only_over_tls(app) if certificate else app,
            log_config=None,
            access_log=False,
            lifespan="off",
            http=self._protocol,  # type: ignore[arg-type]  # It only calls this.
            **WEBSOCKETS,
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)

    async def serve_until_stopped(self) -> None:
        """With a certificate, we take the connections ourselves."""
        await self.serve([] if self._certificate else [self._listener])

    async def main_loop(self) -> None:
        """Keep the `Date` header right. Uvicorn's own loop polls for its stop ten times a second."""
        await self.on_tick(0)
        protocol = partial(self._protocol, self.config, self.server_state, {})
        accepting = [tls.accept(self._listener, self._certificate, protocol)] if self._certificate else []
        async with background(*accepting):
            while not await is_set_within(self.stopping, to_next_beat(1)):
                await self.on_tick(0)
                self._idle.trim()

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
    certificate: Certificate | None = None,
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
    server = _Server(app, listener, certificate)
    http = asyncio.create_task(server.serve_until_stopped())
    try:
        async with background(work()):
            yield
    finally:
        server.stopping.set()
        await http
