"""Sends answers gzip-compressed to a client that accepts that.

The length of a compressed answer tells how much of it repeats. So a stranger who can put text beside a
secret, and see the length, can guess the secret piece by piece: this is BREACH. Hence no route of the API is
compressed unless it says so, by `allow_compression`.
"""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Level 6 makes an export 15% smaller, in 2.4 times the time.
_LEVEL = 1
_LEAST_BYTES = 1024
# From this size on, a thread does the work. The referee may share the event loop.
_THREAD_BYTES = 32 * 1024
_ROUTES = ("/api/", "/log/")
_REFUSED = re.compile(r"q=0(\.0*)?")


async def allow_compression(request: Request) -> None:
    """For an answer with no password, token or live game's secret. It can be a route's dependency."""
    request.state.compressed = True


def forbid_compression(request: Request) -> None:
    """For an answer that has a secret, from a route whose others have none."""
    request.state.compressed = False


def compressing(app: ASGIApp) -> ASGIApp:
    """Starlette's middleware leaves event streams, zips, fonts and ranges as they are."""

    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        state = scope.setdefault("state", {})
        state["compressed"] = not scope["path"].startswith(_ROUTES)

        async def answer(_: Scope, receive: Receive, compress: Send) -> None:
            await app(scope, receive, lambda message: (compress if state["compressed"] else send)(message))

        async def send_compressed(message: Message) -> None:
            if message["type"] == "http.response.start":
                _mend_validators(message)
            await send(message)

        # Starlette only looks for the word, and would take `gzip;q=0` for a yes.
        accepted = [(b"accept-encoding", b"gzip")] if _accepts_gzip(Headers(scope=scope)) else []
        middleware = GZipMiddleware(answer, _LEAST_BYTES, _LEVEL, _THREAD_BYTES)
        await middleware({"type": "http", "headers": accepted}, receive, send_compressed)

    return call


def _accepts_gzip(headers: Headers) -> bool:
    offers = "".join(",".join(headers.getlist("accept-encoding")).lower().split()).split(",")
    weights = {coding: weight for coding, _, weight in (offer.partition(";") for offer in offers)}
    return not _REFUSED.fullmatch(weights.get("gzip", weights.get("*", "q=0")))


def _mend_validators(start: Message) -> None:
    """A file's tag and ranges are those of its plain bytes, which must never be joined to compressed ones."""
    headers = MutableHeaders(scope=start)
    if start["status"] == 304:
        headers.add_vary_header("Accept-Encoding")
    elif "content-encoding" in headers and "etag" in headers:
        headers["etag"] = f"W/{headers['etag']}"
        del headers["accept-ranges"]
