"""uvicorn's HTTP protocol, with idle connections kept for longer than a proxy keeps them, but only so many.

If we closed one first, the proxy could be sending a request on it just then, and would answer 502.
"""

import asyncio
import resource
import sys
import time
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

IDLE_SECONDS = 150  # Caddy gives a connection up after 120 s, Traefik after 90 and nginx after 60.
_MOST_IDLE = 2000
_CROWDED_SECONDS = 1  # So that a crowd which has just connected is heard.


class KeptProtocol(HttpToolsProtocol):
    """It is idle until a request's whole head has come."""

    def __init__(self, idle: "IdleConnections", *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._idle = idle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._idle.add(self)

    def on_headers_complete(self) -> None:
        self._idle.discard(self)
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.cycle.response_complete and not self.transport.is_closing():
            self._idle.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._idle.discard(self)
        self._unset_keepalive_if_required()  # After a reset, uvicorn's timer would keep us in memory.
        super().connection_lost(exc)

    def shutdown(self) -> None:
        if self in self._idle.since or self.transport.is_closing():
            self.hang_up(0.05)
        else:
            super().shutdown()

    def hang_up(self, seconds: float) -> None:
        """Close within that time. TLS waits for the other side's goodbye, which an idle one never says."""
        self._idle.since.pop(self, None)
        if not self.transport.is_closing():
            self.transport.close()
        self.loop.call_later(seconds, self._abort_if_open)

    def _abort_if_open(self) -> None:
        if self in self.connections:
            self.transport.abort()


class IdleConnections:
    def __init__(self) -> None:
        self.since: dict[KeptProtocol, float] = {}  # The oldest is first.
        self._holding_files: dict[KeptProtocol, None] = {}  # Those too that are being closed.
        files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        self._files = files // 2 if files > 0 else sys.maxsize
        self._most = min(self._files // 2, _MOST_IDLE)

    def add(self, connection: KeptProtocol) -> None:
        """If they come faster than they are trimmed, the oldest goes at once, to leave files for others."""
        self.since[connection], self._holding_files[connection] = time.monotonic(), None
        if len(self._holding_files) > self._files:
            self.discard(oldest := next(iter(self._holding_files)))
            oldest.transport.abort()

    def discard(self, connection: KeptProtocol) -> None:
        self.since.pop(connection, None)
        self._holding_files.pop(connection, None)

    def trim(self) -> None:
        """Close those that have had their time, and the oldest of too many."""
        while self.since:
            oldest, since = next(iter(self.since.items()))
            if time.monotonic() - since < (
                _CROWDED_SECONDS if len(self.since) > self._most else IDLE_SECONDS
            ):
                return
            oldest.hang_up(5)  # A slow reader may still be taking its last answer.
