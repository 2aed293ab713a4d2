"""One WebSocket: its frames go to the referee with their routing keys, and the referee's lines come back."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

import msgspec
from fastapi import WebSocket, WebSocketDisconnect

from seabattle_bus.link import BotLink, BusError, DismissedError, to_referee
from seabattle_bus.shared import ReplacedError, SlowError
from seabattle_protocol import names
from seabattle_protocol.lines import split_lines
from seabattle_protocol.messages import REPLACED, Error, encode
from seabattle_service.tasks import first_to_end

# Our own lines begin like this, and no text in them can hold a line's end.
_ABOUT_A_GAME = re.compile(rb'\n\{"type":"(prompt|update|game_over)","game":"([^"]+)"')
# Codes of the WebSocket's close. From 4000 on, a client must not connect again by itself.
_TRY_AGAIN, _TOO_FAST, _REPLACED, _DISMISSED = 1013, 1008, 4001, 4003


class TooFastError(BusError):
    """It may come back, more slowly."""


class FinalError(DismissedError):
    """The client is sent this line, and is then closed."""

    def __init__(self, line: Error) -> None:
        super().__init__(line.message)
        self.line = line


class _Addressed(msgspec.Struct, gc=False):
    game: str = ""


_addressed = msgspec.json.Decoder(_Addressed).decode


class Session:
    def __init__(
        self, socket: WebSocket, link: BotLink, pace: Callable[[bytes, int, int, int], None]
    ) -> None:
        """`pace` raises at a flood. It gets a frame, and counts of its lines, new prompts and open games."""
        self._socket = socket
        self._link = link
        self._pace = pace
        self._routes: dict[str, str] = {}  # By game.
        self._prompts = 0

    async def run(self) -> None:
        with suppress(WebSocketDisconnect):
            try:
                await first_to_end(self._read(), self._write())
            except BusError as error:
                await self._close(error)

    async def _read(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            self._link.check()
            frame: bytes = message["bytes"]
            lines = split_lines(frame)
            self._pace(frame, len(lines), self._prompts, len(self._routes))
            self._prompts = 0
            routed: defaultdict[str, list[bytes]] = defaultdict(list)
            for line in lines:
                routed[self._route_of(line)].append(line.replace(b"\n", b" "))
            await self._link.publish([message for key in routed for message in to_referee(key, routed[key])])

    def _route_of(self, line: bytes) -> str:
        """The lobby reaches every partition, and one of them says what is wrong with a bad line."""
        try:
            return self._routes.get(_addressed(line).game, names.LOBBY)
        except (ValueError, RecursionError):
            return names.LOBBY

    async def _write(self) -> None:
        while True:
            for delivery in await self._link.take():
                for kind, game in _ABOUT_A_GAME.findall(b"\n" + delivery.body):
                    if kind == b"game_over":
                        self._routes.pop(game.decode(), None)
                    else:
                        self._routes[game.decode()] = delivery.reply_to or names.LOBBY
                        self._prompts += 1
                await self._socket.send_text(delivery.body.decode())

    async def _close(self, error: BusError) -> None:
        if isinstance(error, ReplacedError | FinalError):
            code, line = (_DISMISSED, error.line) if isinstance(error, FinalError) else (_REPLACED, REPLACED)
            await self._socket.send_text(encode(line).decode())
            await self._socket.close(code, line.message)
        elif isinstance(error, TooFastError | SlowError):
            await self._socket.close(_TOO_FAST, str(error))
        else:
            await self._socket.close(_TRY_AGAIN, "the gateway is stopping, or has lost its broker")
