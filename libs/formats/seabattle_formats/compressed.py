"""Unpacks a stranger's gzip as it arrives, and names the kinds of compression that are not read."""

import re
import zlib
from collections.abc import Iterable, Iterator

from seabattle_errors import InputError

GZIP = b"\x1f\x8b"
PIECE_BYTES = 64 * 1024
# An export unpacks to 4 times its size, and a list to 40. A bomb of blank lines would meet no other limit.
_MOST_TIMES = 100
_FREE_BYTES = 4 * 1024 * 1024
_COMPRESSIONS = {
    "gzip": GZIP,
    "zip": rb"PK\x03\x04",
    "xz": rb"\xfd7zXZ\0",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "bzip2": rb"BZh[1-9]",
    "7z": rb"7z\xbc\xaf",
    "rar": rb"Rar!\x1a",
    "tar": rb"(?s).{257}ustar(\0| {2}\0)",
}


class CompressionError(InputError):
    """The bytes cannot be unpacked, so nothing is known of what they hold."""


def compression_of(head: bytes) -> str | None:
    return next((kind for kind, magic in _COMPRESSIONS.items() if re.match(magic, head)), None)


class Gunzip:
    """`gzip.GzipFile` cannot be fed, and httpx unpacks without a bound and takes a cut stream for whole."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._member = zlib.decompressobj(16 + zlib.MAX_WBITS)
        self._room = _FREE_BYTES

    def feed(self, data: bytes) -> Iterator[bytes]:
        """Give what these bytes add, in small pieces. None is empty."""
        self._room += _MOST_TIMES * len(data)
        while True:
            if self._member.eof:  # Files may be joined, and padded with zeros.
                if not (data := data.lstrip(b"\0")):
                    return
                self._member = zlib.decompressobj(16 + zlib.MAX_WBITS)
            try:
                piece = self._member.decompress(data, PIECE_BYTES)
            except zlib.error as error:
                raise self._error(f"is damaged ({str(error).rpartition(': ')[2]}); get it again") from None
            self._room -= len(piece)
            if self._room < 0:
                raise self._error(f"unpacks to over {_MOST_TIMES} times its size, as no export does")
            data = self._member.unused_data if self._member.eof else self._member.unconsumed_tail
            if piece:
                yield piece
            elif not data:
                return

    def finish(self) -> None:
        if not self._member.eof:
            raise self._error("is cut short; get it again")

    def pieces_of(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        for part in parts:
            yield from self.feed(part)
        self.finish()

    def _error(self, problem: str) -> CompressionError:
        return CompressionError(f"{self._source} is a gzip that {problem}")
