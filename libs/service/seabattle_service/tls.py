"""A port with TLS. It understands plain HTTP too, so that whoever leaves out the `s` is shown the way."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from seabattle_errors import ForbiddenError

from .certificates import Certificate
from .responses import error_response, is_secure

_HANDSHAKE = b"\x16"  # The first byte that a TLS client sends.
_GREETING_SECONDS = 15


async def accept(
    listener: socket.socket, certificate: Certificate, protocol: Callable[[], asyncio.Protocol]
) -> None:
    """Take connections until cancelled. Each gets the certificate that is then the newest."""
    listener.setblocking(False)
    with listener:
        async with asyncio.TaskGroup() as group:
            group.create_task(certificate.keep_fresh())
            while True:
                try:
                    group.create_task(_greet(listener.accept()[0], certificate, protocol))
                except (BlockingIOError, ConnectionAbortedError):
                    await _readable(listener)
                except OSError:  # There is no file to spare, until some connection ends.
                    await asyncio.sleep(0.1)


async def _readable(source: socket.socket) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(source.fileno(), ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(source.fileno())


async def _greet(
    client: socket.socket, certificate: Certificate, protocol: Callable[[], asyncio.Protocol]
) -> None:
    with client, suppress(OSError):
        async with asyncio.timeout(_GREETING_SECONDS):
            client.setblocking(False)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await _readable(client)
            context = certificate.context if client.recv(1, socket.MSG_PEEK) == _HANDSHAKE else None
            await asyncio.get_running_loop().connect_accepted_socket(
                protocol, socket.socket(fileno=client.detach()), ssl=context
            )


def only_over_tls(app: ASGIApp) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        is_welcome = is_secure(request) or _is_own_command(request)
        await (app if is_welcome else await _way_to_tls(request))(scope, receive, send)

    return call


def _is_own_command(request: HTTPConnection) -> bool:
    """The arena's own worker and commands always log in, and what they send never leaves the machine.

    They could not check the certificate, whose name may lead elsewhere and whose authority may be private.
    """
    client, server = request.client, request.scope["server"]
    is_near = client is not None and client.host in ("127.0.0.1", server and server[0])
    return is_near and "authorization" in request.headers


async def _way_to_tls(request: HTTPConnection) -> Response:
    """Send a browser on. A program is refused, or it would go on sending its password in the clear."""
    host, scope = request.headers.get("host", ""), request.scope
    if host and scope.get("method") == "GET" and "text/html" in request.headers.get("accept", ""):
        path, query = scope["raw_path"].decode("latin-1"), scope["query_string"].decode("latin-1")
        return RedirectResponse(f"https://{host}{path}{'?' * bool(query)}{query}")
    return await error_response(
        request, ForbiddenError("this arena uses TLS, so begin its address with https://")
    )
