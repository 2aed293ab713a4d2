"""A response of server-sent events."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress

from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

_STALLED_SECONDS = 30


class EventStream(StreamingResponse):
    """Server-sent events. `watching` is closed when the spectator leaves, or is dropped for stalling."""

    def __init__(self, frames: AsyncIterator[bytes], watching: ExitStack) -> None:
        super().__init__(frames, headers={"X-Accel-Buffering": "no"}, media_type="text/event-stream")
        self._frames = frames
        self._watching = watching

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._watching, suppress(TimeoutError, OSError):
            async with asyncio.timeout(_STALLED_SECONDS) as deadline:
                leaving = asyncio.create_task(self._await_leaving(receive, deadline))
                try:
                    await self._send_all(send, deadline)
                finally:
                    leaving.cancel()

    async def _await_leaving(self, receive: Receive, deadline: asyncio.Timeout) -> None:
        await self.listen_for_disconnect(receive)
        if not deadline.expired():
            deadline.reschedule(0)

    async def _send_all(self, send: Send, deadline: asyncio.Timeout) -> None:
        loop, renewed = asyncio.get_running_loop(), 0.0
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": b"retry: 1000\n", "more_body": True})
        async for frame in self._frames:
            await send({"type": "http.response.body", "body": frame, "more_body": True})
            # Pings come sooner than this, so only a send that blocks reaches the deadline.
            if loop.time() - renewed > 5 and deadline.when() != 0:
                renewed = loop.time()
                deadline.reschedule(renewed + _STALLED_SECONDS)
        await send({"type": "http.response.body", "body": b""})
