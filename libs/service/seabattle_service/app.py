"""The HTTP application of one or more services."""

from collections.abc import Callable, Sequence
from importlib.metadata import version

from fastapi import FastAPI
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seabattle_errors import SeabattleError

from .base import Service
from .health import health_routes
from .responses import error_response

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        b"font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
        b"require-trusted-types-for 'script'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    # A bot's own view has its secrets, and must reach no shared cache.
    (b"cache-control", b"private, no-cache"),
]


def _with_safety_headers(app: ASGIApp) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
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
    app.add_middleware(_with_safety_headers)
    app.exception_handler(SeabattleError)(error_response)
    # Last, since FastAPI makes the document anew after any change of routes.
    for service in services:
        service.refine_openapi(app.openapi())
    # FastAPI refuses a parameter with a list of faults, and we refuse a body with a sentence.
    if refusal := app.openapi().get("components", {}).get("schemas", {}).get("HTTPValidationError"):
        refusal["properties"]["detail"] = {"anyOf": [refusal["properties"]["detail"], {"type": "string"}]}
    return app
