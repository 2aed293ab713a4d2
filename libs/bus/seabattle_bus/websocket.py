"""A bot's way to the arena through its gateway: the same lines, with no routing keys."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlencode

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.http11 import Response

from seabattle_protocol import limits, names

from .address import ArenaAddress
from .link import BotLink, BusError, Delivery, DismissedError, Message, RefusedError

# A frozen gateway must be left before the referee's grace for its players is over.
_PINGS: dict[str, Any] = {"ping_interval": 2, "ping_timeout": 8, "close_timeout": 1, "open_timeout": 5}


class WebSocketBus:
    def __init__(self, address: ArenaAddress, hosted: Mapping[str, str] | None = None) -> None:
        """`hosted` names the seat of a bot that the organiser's own command runs."""
        if not address.name:
            raise RefusedError(f"a bot's URL needs its account, as in {address.url('http', 'NAME:PASSWORD')}")
        self.user = address.name if names.account_of(address.name) else names.broker_user(address.name)
        self._address = address
        self._url = f"{address.url('ws')}/api/play" + (f"?{urlencode(hosted)}" if hosted else "")

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[BotLink]:
        link = _WebSocketLink(socket := await self._open(), self._address)
        if socket.response and (account := socket.response.headers.get(names.ACCOUNT_HEADER)):
            self.user = names.broker_user(account)
        reading = asyncio.create_task(link.read())
        try:
            yield link
        finally:
            reading.cancel()
            await socket.close()

    async def _open(self) -> ClientConnection:
        address, options = self._address, dict(_PINGS)
        if address.secure:
            options["ssl"] = address.tls
        try:
            return await connect(
                self._url,
                additional_headers=address.headers,
                proxy=address.use_proxy or None,
                compression=None,
                max_size=limits.UNREAD_BYTES,
                **options,
            )
        except InvalidStatus as refusal:
            raise self._explained(refusal.response) from None
        # A SOCKS proxy needs a package that may be missing, and says so.
        except (WebSocketException, OSError, EOFError, ImportError, ValueError) as error:
            raise BusError(address.unreachable(error)) from None

    def _explained(self, response: Response) -> BusError:
        where, status = f"the arena at {self._address.base}", response.status_code
        with suppress(ValueError, KeyError, TypeError):
            detail = json.loads(response.body)["detail"]
            return (RefusedError if status in (401, 403) else BusError)(f"{where} says: {detail}")
        hint = (
            ""
            if status >= 500
            else "; check the URL, and that its gateway runs and any proxy lets it through"
        )
        return BusError(f"{where} answered {status} to the WebSocket{hint}")


class _WebSocketLink(BotLink):
    def __init__(self, socket: ClientConnection, address: ArenaAddress) -> None:
        super().__init__()
        self._socket = socket
        self._address = address

    async def read(self) -> None:
        try:
            while True:
                self.arrive(Delivery(await self._socket.recv(decode=False), None, "", None, False, 0, 0))
        except ConnectionClosed as closed:
            self.fail(self._explained(closed))

    async def publish(self, messages: Sequence[Message]) -> None:
        self.check()
        try:
            for message in messages:
                # A program's line may be in any encoding, which a text frame must not be.
                await self._socket.send(message.body, text=message.body.isascii())
        except ConnectionClosed as closed:
            raise self._explained(closed) from None

    def _explained(self, closed: ConnectionClosed) -> BusError:
        said = closed.rcvd
        if said and said.code >= 4000:
            return DismissedError(said.reason)
        return BusError(f"lost the arena at {self._address.base}: {(said and said.reason) or 'it has gone'}")

    async def consume(self, queue: str) -> None:
        pass

    async def ack(self, last: Delivery) -> None:
        pass
