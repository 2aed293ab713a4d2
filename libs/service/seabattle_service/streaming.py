"""Responses that are sent a piece at a time, to a reader who may stall."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress

import structlog
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from seabattle_errors import SeabattleError

from .responses import LINES, download

_STALLED_SECONDS = 30
_PIECE_BYTES = 64 * 1024


class _Streamed(StreamingResponse):
    """A response that is sent as it is made.

    `watching` is closed when the reader leaves, or is dropped for stalling.
    """

    def __init__(
        self, parts: AsyncIterator[bytes], watching: ExitStack, media_type: str, headers: dict[str, str]
    ) -> None:
        super().__init__(parts, headers=headers, media_type=media_type)
        self._parts = parts
        self._watching = watching

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._watching, suppress(TimeoutError, OSError):
            async with asyncio.timeout(_STALLED_SECONDS) as deadline:
                leaving = asyncio.create_task(self._await_leaving(receive, deadline))
                try:
                    await self._send_all(send, deadline)
                except SeabattleError as error:  # It is too late for a status, so the answer gets no end.
                    structlog.get_logger().warning("answer_broken_off", cause=str(error))
                finally:
                    leaving.cancel()

    async def _await_leaving(self, receive: Receive, deadline: asyncio.Timeout) -> None:
        await self.listen_for_disconnect(receive)
        if not deadline.expired():
            deadline.reschedule(0)

    async def _send_all(self, send: Send, deadline: asyncio.Timeout) -> None:
        loop, renewed = asyncio.get_running_loop(), 0.0
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        async for part in self._parts:
            for start in range(0, len(part), _PIECE_BYTES):
                piece = part[start : start + _PIECE_BYTES]
                await send({"type": "http.response.body", "body": piece, "more_body": True})
                # Pings come sooner than this, so only a send that blocks reaches the deadline.
                if loop.time() - renewed > 5 and deadline.when() != 0:
                    renewed = loop.time()
                    deadline.reschedule(renewed + _STALLED_SECONDS)
        await send({"type": "http.response.body", "body": b""})


class EventStream(_Streamed):
    """Server-sent events."""

    def __init__(self, frames: AsyncIterator[bytes], watching: ExitStack) -> None:
        super().__init__(_after_retry(frames), watching, "text/event-stream", {"X-Accel-Buffering": "no"})


async def _after_retry(frames: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield b"retry: 1000\n"
    async for frame in frames:
        yield frame


class Export(_Streamed):
    """JSON Lines, as a file. Exports take turns to make a part, so many need no more memory than a few."""

    def __init__(self, stream: str, parts: AsyncIterator[bytes], turns: asyncio.Semaphore) -> None:
        super().__init__(_in_turns(parts, turns), ExitStack(), LINES, download(stream))


async def _in_turns(parts: AsyncIterator[bytes], turns: asyncio.Semaphore) -> AsyncIterator[bytes]:
    while True:
        async with turns:
            part = await anext(parts, None)
        if part is None:
            return
        yield part


class Zip(_Streamed):
    """An archive, as a file."""

    def __init__(self, name: str, parts: AsyncIterator[bytes]) -> None:
        super().__init__(parts, ExitStack(), "application/zip", download(name, "zip"))
