"""Calls to a gateway's routes, which raise what the use case behind them raised."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from secrets import token_hex
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from seabattle_bus.address import ArenaAddress
from seabattle_errors import (
    CommandError,
    InputError,
    NotFoundError,
    SeabattleError,
    UnavailableError,
    error_with,
)

T = TypeVar("T")

_SECONDS = 60
_CONNECT_SECONDS = 10
_TRIES = 3


class _LostError(UnavailableError):
    """The request may have arrived, and its answer has not."""


class _Refusal(msgspec.Struct):
    detail: Any
    see: str = ""


class ApiClient:
    def __init__(self, address: ArenaAddress, root: str = "/api/arena") -> None:
        self.address = address
        self._root = root
        try:
            self._http = httpx.AsyncClient(
                headers=address.headers,
                verify=address.tls,
                trust_env=address.use_proxy,
            )
        except (ValueError, ImportError, httpx.InvalidURL):  # Their words may quote the proxy's password.
            raise CommandError(
                "the proxy that the environment names cannot be used; give an http:// one"
            ) from None

    async def call(self, method: str, *path: str, gives: type[T], body: Any = None, **query: Any) -> T:
        async with self.opened(method, *path, body=body, **query) as response:
            try:
                return msgspec.json.decode(await response.aread(), type=gives)
            except msgspec.DecodeError:
                raise self._no_gateway("its answer cannot be read") from None

    async def ask(self, method: str, *path: str, gives: type[T], body: Any = None, **query: Any) -> T:
        """Make a call that the gateway does only once, and send it again if its answer is lost."""
        key = token_hex(16)
        for _ in range(_TRIES - 1):
            try:
                return await self.call(method, *path, gives=gives, body=body, key=key, **query)
            except _LostError:
                await asyncio.sleep(1)
        return await self.call(method, *path, gives=gives, body=body, key=key, **query)

    async def read(self, *path: str) -> bytes:
        async with self.opened("GET", *path) as response:
            return await response.aread()

    async def parts(self, *path: str, **query: Any) -> AsyncGenerator[bytes, None]:
        """An answer of any length, as it comes."""
        async with self.opened("GET", *path, **query) as response:
            async for part in response.aiter_bytes():
                yield part

    @asynccontextmanager
    async def opened(
        self,
        method: str,
        *path: str,
        body: Any = None,
        key: str | None = None,
        seconds: float | None = _SECONDS,
        **query: Any,
    ) -> AsyncIterator[httpx.Response]:
        url = "/".join([f"{self.address.base}{self._root}", *(quote(part, "") for part in path)])
        given = {name: value for name, value in query.items() if value is not None}
        try:
            content = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
            async with self._http.stream(
                method,
                url,
                params=given,
                content=content,
                headers={"idempotency-key": key} if key else None,
                timeout=httpx.Timeout(seconds, connect=_CONNECT_SECONDS),
            ) as response:
                if not response.is_success:
                    raise self._refusal(response.status_code, await response.aread())
                yield response
        except (httpx.ReadError, httpx.ReadTimeout, httpx.WriteError, httpx.RemoteProtocolError) as error:
            doubt = "" if method == "GET" else ". Its answer was lost, so this may or may not have been done"
            raise _LostError(f"{self.address.unreachable(error)}{doubt}") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise UnavailableError(self.address.unreachable(error)) from None

    def _refusal(self, status: int, body: bytes) -> SeabattleError:
        try:
            said = msgspec.json.decode(body, type=_Refusal)
        except msgspec.DecodeError:  # It is a proxy's.
            if status >= 500:
                return _LostError(f"cannot reach the arena at {self.address.base}: it answered {status}")
            if status == 413:
                return InputError(f"this is too large for the proxy in front of {self.address.base}")
            return self._no_gateway(f"it answered {status}")
        if status == 404:
            return NotFoundError(said.detail, said.see) if said.see else self._no_gateway("it answered 404")
        return error_with(status, str(said.detail))

    def _no_gateway(self, sign: str) -> CommandError:
        return CommandError(
            f"there seems to be no arena's gateway at {self.address.base}: {sign}. Check the URL, that "
            f"`seabattle serve all` or `serve web` runs there, and that any proxy lets {self._root} through"
        )

    async def aclose(self) -> None:
        await self._http.aclose()
