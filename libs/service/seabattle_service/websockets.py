"""uvicorn's WebSocket protocol, with bounds on what a stranger can make it do unseen by any route."""

import asyncio
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

from seabattle_protocol import limits

from .rates import Bucket

_SLICE_BYTES = 16 * 1024
# One read of the socket holds fewer commands than this, and nothing more is read until they are taken.
_FRAMES_WAITING = 2 * limits.CAPACITY
_IDLE_FRAMES, _IDLE_FRAMES_A_SECOND = 500, 20
_TINY_FRAGMENT_BYTES = 256
_STALLED_SECONDS = 30


class _BoundedProtocol(WebSocketsSansIOProtocol):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.close_timeout = 2
        self._idle_frames = Bucket(_IDLE_FRAMES_A_SECOND)
        self._stalled: asyncio.TimerHandle | None = None

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), _SLICE_BYTES):
            if self.queue.qsize() > _FRAMES_WAITING:
                self.transport.abort()
            if not self.transport.is_closing():
                super().data_received(data[start : start + _SLICE_BYTES])

    def _count_idle_frame(self) -> None:
        if self._idle_frames.add(1) > _IDLE_FRAMES:
            self.transport.abort()

    def handle_ping(self) -> None:
        if not self.transport.is_closing():
            super().handle_ping()
        self._count_idle_frame()

    def handle_pong(self, event: Frame) -> None:
        super().handle_pong(event)
        self._count_idle_frame()

    def handle_cont(self, event: Frame) -> None:
        super().handle_cont(event)
        if not event.fin and len(event.data) < _TINY_FRAGMENT_BYTES:
            self._count_idle_frame()

    def send_receive_event_to_app(self) -> None:
        # As bytes, so that a line which is not UTF-8 costs only itself, as it does over AMQP.
        self.curr_msg_data_type = "bytes"
        super().send_receive_event_to_app()
        if self.close_sent:
            self._count_idle_frame()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._stalled = self.loop.call_later(_STALLED_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._stalled:
            self._stalled.cancel()


# For `uvicorn.Config`. Compression would cost each connection more memory than all else.
WEBSOCKETS: dict[str, Any] = {
    "ws": _BoundedProtocol,
    "ws_max_size": limits.MESSAGE_BYTES,
    "ws_per_message_deflate": False,
    "ws_ping_interval": 20,
    "ws_ping_timeout": 120,
}
