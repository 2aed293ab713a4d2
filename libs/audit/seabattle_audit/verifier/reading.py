"""From a file's or a download's bytes to lines, and from those to entries."""

import codecs
import io
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any, BinaryIO, TextIO

import msgspec

from seabattle_errors import SeabattleError
from seabattle_formats.compressed import GZIP, PIECE_BYTES, CompressionError, Gunzip, compression_of
from seabattle_protocol.entries import Entry
from seabattle_protocol.lines import read_line

# The first and last events of a tournament of 1,024 bots are the longest.
LINE_BYTES = 2 * 1024 * 1024
_HEAD_BYTES = 512
_object = msgspec.json.Decoder(dict[str, Any])


@contextmanager
def lines_in(file: BinaryIO, source: str = "the file") -> Iterator[Iterator[bytes]]:
    """Give the lines of a file, which may be a gzip. If it cannot be unpacked, raise `CompressionError`."""
    head, pieces = _with_head(iter(partial(file.read, PIECE_BYTES), b""))
    if is_gzip := head.startswith(GZIP):
        head, pieces = _with_head(Gunzip(source).pieces_of(pieces))
    if kind := compression_of(head):
        inside = " inside a gzip" * is_gzip
        raise CompressionError(f"{source} is packed with {kind}{inside}; unpack it, and give what it holds")
    # PowerShell's `>` writes UTF-16.
    encoding = "utf-16" if head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8"
    try:
        yield _lines_of(io.TextIOWrapper(io.BufferedReader(_Joined(pieces)), encoding, "replace"))
    except SeabattleError:
        # Damage garbles lines long before the checksum shows it, and must not pass for a forgery.
        if is_gzip:
            deque(pieces, maxlen=0)
        raise


def _with_head(pieces: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Give enough of the start to tell its kind, and all the pieces again."""
    head = b""
    while len(head) < _HEAD_BYTES and (piece := next(pieces, b"")):
        head += piece
    return head, chain([head], pieces)


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._piece = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._piece.readinto(buffer):
            return size
        self._piece = io.BytesIO(next(self._pieces, b""))
        return self._piece.readinto(buffer)


def _lines_of(text: TextIO) -> Iterator[bytes]:
    """A line that is too long comes in pieces, the first of which is still too long."""
    while line := text.readline(LINE_BYTES + 1):
        yield line.lstrip("\ufeff").encode()


async def lines_among(parts: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Give the lines of what an arena sends. One that is too long comes in pieces, as a file's does."""
    rest = b""
    async for part in parts:
        *lines, rest = (rest + part).split(b"\n")
        for line in lines:
            yield line
        if len(rest) > LINE_BYTES:
            yield rest
            rest = b""
    if rest:
        yield rest


def fields_in(line: bytes) -> dict[str, Any]:
    """Raises `LineError`."""
    return read_line(line, _object, LINE_BYTES)


def entry_of(stream: str, seq: int, line: bytes, fields: dict[str, Any]) -> Entry:
    version = fields.get("version")
    return Entry(stream, seq, fields["type"], line, version if type(version) is int else 1)
