"""From a file's or a download's bytes to lines, and from those to entries."""

import codecs
import io
from collections.abc import AsyncIterator, Iterator
from typing import Any, BinaryIO

import msgspec

from seabattle_protocol.entries import Entry
from seabattle_protocol.lines import read_line

# The first and last events of a tournament of 1,024 bots are the longest.
LINE_BYTES = 2 * 1024 * 1024
_object = msgspec.json.Decoder(dict[str, Any])


def lines_in(file: BinaryIO) -> Iterator[bytes]:
    """A line that is too long comes in pieces, the first of which is still too long."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    # PowerShell's `>` writes UTF-16.
    wide = buffered.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = io.TextIOWrapper(buffered, "utf-16" if wide else "utf-8", "replace")
    try:
        while line := text.readline(LINE_BYTES + 1):
            yield line.lstrip("\ufeff").encode()
    finally:
        if not file.closed:
            text.detach().detach()  # The file stays its caller's to close.


async def lines_among(parts: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """The same for what an arena sends."""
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
