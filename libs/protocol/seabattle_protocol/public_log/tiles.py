"""The tree in pieces of 256, as C2SP's tlog-tiles has it.

A tile of level 0 holds leaves' hashes, and one of any other level the roots of full tiles of the level below.
A bundle holds the leaves themselves.
"""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple, TypeAlias

from .tree import EMPTY_ROOT, HASH_BYTES, full_root, leaf_hash, middle_of, node_hash, siblings_of

HEIGHT = 8
WIDTH = 1 << HEIGHT
BUNDLE_BYTES = WIDTH * (2 + 0xFFFF)

Place: TypeAlias = tuple[int, int]  # A tile's level and number.
_PATH = re.compile(r"(entries|[0-7])/((?:x[0-9]{3}/){0,4}[0-9]{3})(?:\.p/([0-9]{1,3}))?")


class Tile(NamedTuple):
    level: int | None  # None for a bundle.
    number: int
    width: int = WIDTH

    @property
    def path(self) -> str:
        """What follows `tile/` in its address."""
        *high, low = f"{self.number:,}".split(",")
        parts = ["entries" if self.level is None else str(self.level), *(f"x{part:0>3}" for part in high)]
        return "/".join([*parts, f"{low:0>3}"]) + (f".p/{self.width}" if self.width < WIDTH else "")


def tile_at(path: str) -> Tile | None:
    """None unless the path is written in the one way that the standard allows."""
    if not (found := _PATH.fullmatch(path)):
        return None
    level, number, width = found.groups()
    tile = Tile(
        None if level == "entries" else int(level), int(re.sub("[x/]", "", number)), int(width or WIDTH)
    )
    return tile if tile.width and tile.path == path else None


def bundles_between(start: int, end: int) -> Iterator[Tile]:
    """Those of a tree of `end` leaves that hold its leaves from `start` on."""
    for first in range(start - start % WIDTH, end if start < end else 0, WIDTH):
        yield Tile(None, first // WIDTH, min(WIDTH, end - first))


def bundled(leaves: Iterable[bytes]) -> bytes:
    return b"".join(len(leaf).to_bytes(2) + leaf for leaf in leaves)


def unbundled(bundle: BinaryIO) -> Iterator[bytes]:
    """As far as they are whole."""
    while len(head := bundle.read(2)) == 2:
        if len(leaf := bundle.read(length := int.from_bytes(head))) < length:
            return
        yield leaf


def places_for(size: int, indexes: Iterable[int] = ()) -> set[Place]:
    """The tiles that it takes to add to a tree, and to prove that these leaves are in it."""
    levels = range(-(-size.bit_length() // HEIGHT))
    return {(level, index >> HEIGHT * (level + 1)) for index in (size, *indexes) for level in levels}


class TiledTree:
    def __init__(self, size: int, tiles: dict[Place, bytes]) -> None:
        """`tiles` are those of `places_for`. They may be from a later, larger tree."""
        self.size = size
        self._tiles = tiles

    @property
    def root(self) -> bytes:
        return self.hash_of(0, self.size) if self.size else EMPTY_ROOT

    def path(self, index: int) -> list[bytes]:
        return [self.hash_of(start, end) for start, end in siblings_of(index, self.size)]

    def hash_of(self, start: int, end: int) -> bytes:
        """Of a subtree."""
        if (end - start).bit_count() > 1:
            middle = middle_of(start, end)
            return node_hash(self.hash_of(start, middle), self.hash_of(middle, end))
        level, height = divmod((end - start).bit_length() - 1, HEIGHT)
        number, offset = divmod(start >> HEIGHT * level, WIDTH)
        return full_root(self._tiles[level, number][offset * HASH_BYTES :][: HASH_BYTES << height])

    def extend(self, leaves: Iterable[bytes]) -> dict[Place, bytes]:
        """Gives the tiles that have changed."""
        changed = {}
        for leaf in leaves:
            self.size += 1
            level, digest = 0, leaf_hash(leaf)
            while True:
                number, offset = divmod((self.size >> HEIGHT * level) - 1, WIDTH)
                tile = self._tiles.get((level, number), b"")[: offset * HASH_BYTES] + digest
                changed[level, number] = self._tiles[level, number] = tile
                if offset < WIDTH - 1:
                    break
                level, digest = level + 1, full_root(tile)
        return changed
