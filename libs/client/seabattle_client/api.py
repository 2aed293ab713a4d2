"""Calls an arena's routes, and raises what the use case behind them raised."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from secrets import token_hex
from typing import Any
from urllib.parse import quote

import httpx
import msgspec

from seabattle_bus.address import ArenaAddress
from seabattle_errors import (
    CommandError,
    InputError,
    LoginError,
    NotFoundError,
    SeabattleError,
    UnavailableError,
    error_with,
)
from seabattle_formats.compressed import CompressionError, Gunzip

Query = Mapping[str, Any] | None

_SECONDS = 60
_CONNECT_SECONDS = 10
_TRIES = 3
_LOSSES = (httpx.ReadError, httpx.ReadTimeout, httpx.WriteError, httpx.RemoteProtocolError, CompressionError)


class _LostError(UnavailableError):
    """The request may have arrived, and its answer has not."""


class _Refusal(msgspec.Struct):
    detail: Any
    see: str = ""


def _sendable(value: Any) -> Any:
    """An argument or a file's name may have bytes that are not UTF-8."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


async def _unpacked(response: httpx.Response) -> AsyncIterator[bytes]:
    """Give the body in small pieces, so that a caller's limit stops a bomb before it takes memory."""
    is_gzip = response.headers.get("content-encoding", "").lower() == "gzip"
    gunzip = Gunzip("its answer") if is_gzip else None
    async for part in response.aiter_raw():
        for piece in gunzip.feed(part) if gunzip else [part]:
            yield piece
    if gunzip:
        gunzip.finish()


async def _whole(response: httpx.Response) -> bytes:
    return b"".join([piece async for piece in _unpacked(response)])


class ApiClient:
    def __init__(self, address: ArenaAddress) -> None:
        self.address = address
        try:
            self._http = httpx.AsyncClient(
                headers={**address.headers, "accept-encoding": "gzip"},
                verify=address.tls,
                trust_env=address.use_proxy,
            )
        except (ValueError, ImportError, httpx.InvalidURL):  # Their words may quote the proxy's password.
            raise CommandError(
                "the proxy that the environment names cannot be used; give an http:// one"
            ) from None

    async def call(
        self,
        method: str,
        *path: str,
        gives: Any,
        body: Any = None,
        query: Query = None,
        once: bool = False,
        patient: bool = False,
    ) -> Any:
        """Give the answer as that type. With `once`, send the request again if its answer is lost."""
        key, seconds = token_hex(16) if once else None, None if patient else _SECONDS

        async def attempt() -> Any:
            async with self._opened(method, path, body, query, key, seconds) as response:
                return self._read(await _whole(response), gives)

        for _ in range(_TRIES - 1 if once else 0):
            try:
                return await attempt()
            except _LostError:
                await asyncio.sleep(1)
        return await attempt()

    def _read(self, answer: bytes, gives: Any) -> Any:
        if gives is bytes:
            return answer
        try:
            return msgspec.json.decode(answer or b"null", type=gives)
        except msgspec.DecodeError:
            raise self._no_gateway("its answer cannot be read") from None

    async def parts(self, *path: str, query: Query = None) -> AsyncGenerator[bytes, None]:
        """Give an answer of any length, as it comes."""
        async with self._opened("GET", path, None, query, None, _SECONDS) as response:
            async for part in _unpacked(response):
                yield part

    @asynccontextmanager
    async def _opened(
        self,
        method: str,
        path: Sequence[str],
        body: Any,
        query: Query,
        key: str | None,
        seconds: float | None,
    ) -> AsyncIterator[httpx.Response]:
        url = "/".join([self.address.base, *(quote(part, "") for part in path)])
        given = {name: _sendable(value) for name, value in (query or {}).items() if value is not None}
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
                    raise self._refusal(response.status_code, await _whole(response))
                yield response
        except _LOSSES as error:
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
            if status == 401:
                return LoginError(
                    f"the proxy in front of {self.address.base} takes only an account's name and password, "
                    "the organiser's token, or a password of its own; put one in the URL, as NAME:PASSWORD@"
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
            "`seabattle serve all` or `serve web` of this release runs there, and that any proxy lets "
            "/api through"
        )

    async def aclose(self) -> None:
        await self._http.aclose()
