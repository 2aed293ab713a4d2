"""Compressed data, opened a piece at a time, so that a bomb costs no more than is read of it."""

import bz2
import lzma
import re
import zlib
from collections.abc import Iterator

from seabattle_errors import InputError

COMPRESSED = re.compile(rb"(?P<gz>\x1f\x8b\x08)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<xz>\xfd7zXZ\0)")
_PIECE = 2**16
_XZ_MEMORY = 2**27  # Twice what `xz -9` asks for.
_MAX_STREAMS = 20_000  # pbzip2 and bgzip join many.
_NOT_PADDING = re.compile(rb"[^\0]")


def damaged(source: str, how: str = "damaged or cut short") -> InputError:
    return InputError(f"{source} is {how}; pack it again as a zip or a tar, and send that")


class Stream:
    """Reads forwards only. Data that is not compressed is read as it is."""

    def __init__(self, source: str, data: bytes) -> None:
        self._source = source
        self._pieces = _opened(source, data) if COMPRESSED.match(data) else iter([data])
        self._piece = memoryview(b"")
        self.position = 0

    def _next(self, size: int) -> Iterator[memoryview]:
        while size > 0:
            if not self._piece:
                self._piece = memoryview(next(self._pieces, b""))
                if not self._piece:
                    return
            taken, self._piece = self._piece[:size], self._piece[size:]
            self.position += len(taken)
            size -= len(taken)
            yield taken

    def up_to(self, size: int) -> bytes:
        return b"".join(self._next(size))

    def exactly(self, size: int) -> bytes:
        data = self.up_to(size)
        if len(data) < size:
            raise damaged(self._source)
        return data

    def skip_to(self, position: int) -> None:
        """Skip to a position, or to the end if that comes first."""
        for _ in self._next(position - self.position):
            pass


def _opened(source: str, data: bytes) -> Iterator[bytes]:
    """Yield the data in pieces, decompressed. No piece is empty."""
    start = 0
    for _ in range(_MAX_STREAMS):
        following = _NOT_PADDING.search(data, start)
        if following is None or not (magic := COMPRESSED.match(data, following.start())):
            return
        start = magic.start()
        opener = _opener(magic.lastgroup)
        piece = b""
        while not opener.eof:
            # After a full piece, more may come of what was fed already.
            fed = b"" if len(piece) == _PIECE else data[start : start + _PIECE]
            if not fed and len(piece) < _PIECE:
                raise damaged(source)
            start += len(fed)
            try:
                piece = opener.decompress(getattr(opener, "unconsumed_tail", b"") + fed, _PIECE)
            except (zlib.error, lzma.LZMAError, OSError) as error:
                if "Memory" in str(error):
                    raise damaged(source, f"packed to need over {_XZ_MEMORY >> 20} MB of memory") from None
                raise damaged(source) from None
            if piece:
                yield piece
        start -= len(opener.unused_data)
    raise damaged(source, f"made of more than {_MAX_STREAMS:,} compressed parts")


def _opener(kind: str | None) -> "zlib._Decompress | bz2.BZ2Decompressor | lzma.LZMADecompressor":
    if kind == "gz":
        return zlib.decompressobj(16 + zlib.MAX_WBITS)
    return bz2.BZ2Decompressor() if kind == "bz2" else lzma.LZMADecompressor(memlimit=_XZ_MEMORY)
