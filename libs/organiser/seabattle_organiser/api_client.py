"""Calls to a gateway's routes, which raise what the use case behind them raised."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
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
                timeout=httpx.Timeout(_SECONDS, connect=_CONNECT_SECONDS),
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
        self, method: str, *path: str, body: Any = None, **query: Any
    ) -> AsyncIterator[httpx.Response]:
        url = "/".join([f"{self.address.base}{self._root}", *(quote(part, "") for part in path)])
        given = {name: value for name, value in query.items() if value is not None}
        try:
            content = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
            async with self._http.stream(method, url, params=given, content=content) as response:
                if not response.is_success:
                    raise self._refusal(response.status_code, await response.aread())
                yield response
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise UnavailableError(self.address.unreachable(error)) from None

    def _refusal(self, status: int, body: bytes) -> SeabattleError:
        try:
            said = msgspec.json.decode(body, type=_Refusal)
        except msgspec.DecodeError:  # It is a proxy's.
            if status >= 500:
                return UnavailableError(
                    f"cannot reach the arena at {self.address.base}: it answered {status}"
                )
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
