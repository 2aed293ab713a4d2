"""What anybody can fetch from an arena: its keys, its public log and its exports. None of it is believed."""

import io
import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit, urlunsplit

import msgspec

from seabattle_bus.address import ArenaAddress
from seabattle_client.api import ApiClient
from seabattle_errors import CommandError, InputError
from seabattle_protocol import names
from seabattle_protocol.public_log.checkpoints import NOTE_BYTES, Checkpoint, public_key_in, read_checkpoint
from seabattle_protocol.public_log.tiles import BUNDLE_BYTES, Tile, unbundled

_IN_PAGE = re.compile(r"/?(games|tournaments|ladders|contests|projector)/([^/?]+).*")
_IN_API = re.compile(r"(.*)/api/(games|tournaments|ladders|contests)/([^/]+)(?:/(?:export|events|stream))?/?")
_OTHER_ROUTE = re.compile(r"/(log|log/checkpoint|api/key)/?$")
_REPORT_BYTES = 64 * 1024 * 1024


class Link(NamedTuple):
    """`kind` and `stream` are empty if the URL is only the arena's."""

    address: ArenaAddress
    kind: str
    stream: str


def link_of(url: str) -> Link:
    """From the address of a page, as a browser shows it, or of a route."""
    address = ArenaAddress(url)
    parts = urlsplit(url.strip())
    if found := _IN_API.fullmatch(parts.path):
        path, kind, stream = found.groups()
    elif found := _IN_PAGE.fullmatch(parts.fragment):
        path, kind, stream = parts.path, found[1].replace("projector", "tournaments"), found[2]
    elif found := _OTHER_ROUTE.search(parts.path):
        path, kind, stream = parts.path[: found.start()], "", ""
    else:
        return Link(address, "", "")
    if kind and not names.STREAM_ID.fullmatch(stream := unquote(stream)):
        raise InputError(f"{stream[:100]!r} cannot be the id of a game, a tournament, a ladder or a contest")
    return Link(ArenaAddress(urlunsplit(parts._replace(path=path))), kind, stream)


def link_to_stream(url: str) -> Link:
    if not (link := link_of(url)).kind:
        raise InputError(
            "that URL names no game, tournament, ladder or contest. Copy it whole from the page, "
            f'and put it in quotes, as in "{link.address.base}/#/games/ID"'
        )
    return link


class _Keys(msgspec.Struct):
    keys: list[str]


class _Progress(msgspec.Struct):
    status: str = ""  # A tournament's.
    receipt: Any = True  # A game's.


class PublicClient(ApiClient):
    async def keys(self) -> list[str]:
        try:
            said = msgspec.json.decode(await self._short(NOTE_BYTES, "api", "key"), type=_Keys)
        except (InputError, ValueError, RecursionError):
            raise self._no_gateway("its keys cannot be read") from None
        return [key for key in map(public_key_in, said.keys) if key]

    async def checkpoint(self) -> Checkpoint:
        try:
            return read_checkpoint((await self._short(NOTE_BYTES, "log", "checkpoint")).decode())
        except (InputError, UnicodeDecodeError):
            raise self._no_gateway("/log/checkpoint is not a checkpoint") from None

    async def leaves(self, bundle: Tile) -> list[bytes]:
        return list(
            unbundled(io.BytesIO(await self._short(BUNDLE_BYTES, "log", "tile", *bundle.path.split("/"))))
        )

    async def is_in_play(self, link: Link) -> bool:
        """Never for a ladder or a contest, which can be verified while it is open."""
        if link.kind == "contests":
            return False
        try:
            said = msgspec.json.decode(
                await self._short(_REPORT_BYTES, "api", link.kind, link.stream), type=_Progress
            )
        except (msgspec.DecodeError, RecursionError):
            return False
        return link.kind != "ladders" and (said.receipt is None or said.status in ("running", "paused"))

    def export(self, link: Link) -> AsyncGenerator[bytes, None]:
        """It asks for proofs."""
        return self.parts("api", link.kind, link.stream, "export", query={"proofs": True})

    async def _short(self, most: int, *path: str) -> bytes:
        data = bytearray()
        async with aclosing(self.parts(*path)) as parts:
            async for part in parts:
                data += part
                if len(data) > most:
                    raise self._no_gateway(f"/{'/'.join(path)} has over {most:,} bytes")
        return bytes(data)

    def _no_gateway(self, sign: str) -> CommandError:
        return CommandError(
            f"there seems to be no arena with a public log at {self.address.base}: {sign}. Check the URL, "
            "and that a director has run there. A proxy's password goes in the URL, as NAME:PASSWORD@HOST"
        )
