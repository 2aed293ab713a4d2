"""Reading the public log. A checkpoint commits with its leaves and tiles, so they are there once it is.

Of the tree only the tiles are stored, which are every eighth level. A proof at a million leaves reads five of
them in one query, and works out the hashes between.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from seabattle_protocol.public_log.checkpoints import Checkpoint, read_checkpoint
from seabattle_protocol.public_log.tiles import WIDTH, Tile, TiledTree, bundled, places_for
from seabattle_protocol.public_log.tree import HASH_BYTES

from .tables import public_checkpoint, public_leaves, public_tiles

_LATEST = select(public_checkpoint.c.note, public_checkpoint.c.key)
# It gives a few tiles too many, which costs less than making a query for each set of places.
_TILES = select(public_tiles).where(
    public_tiles.c.level.in_(bindparam("levels", expanding=True)),
    public_tiles.c.number.in_(bindparam("numbers", expanding=True)),
)
_INDEXES = select(public_leaves.c.body, public_leaves.c.number).where(
    public_leaves.c.stream.in_(bindparam("streams", expanding=True))
)
_LAST_LEAF = select(public_leaves.c.number, select(public_checkpoint.c.note).scalar_subquery()).where(
    public_leaves.c.stream == bindparam("stream")
)


class Latest(NamedTuple):
    checkpoint: Checkpoint
    key: str


def latest(connection: Connection) -> Latest | None:
    """Give the latest checkpoint, or None before the first."""
    row = connection.execute(_LATEST).first()
    return Latest(read_checkpoint(row.note), row.key) if row else None


def tree_of(connection: Connection, size: int, indexes: Collection[int] = ()) -> TiledTree:
    """Give the log as it was at that size, with enough of it to prove these leaves."""
    places = places_for(size, indexes)
    wanted = {
        "levels": list({level for level, _ in places}),
        "numbers": list({number for _, number in places}),
    }
    rows = connection.execute(_TILES, wanted) if places else ()
    return TiledTree(size, {(level, number): hashes for level, number, hashes in rows})


def indexes_of(connection: Connection, streams: Collection[str]) -> dict[bytes, int]:
    """Give the leaves about these streams, each with its place."""
    return {
        body.encode(): number for body, number in connection.execute(_INDEXES, {"streams": list(streams)})
    }


def last_leaf_of(connection: Connection, stream: str) -> tuple[int, Checkpoint] | None:
    """Give the place of a stream's last leaf, and the latest checkpoint, in one query."""
    found = max(map(tuple, connection.execute(_LAST_LEAF, {"stream": stream})), default=None)
    return (found[0], read_checkpoint(found[1])) if found else None


def last_leaf_under(connection: Connection, stream: str, checkpoint: Checkpoint) -> bytes | None:
    number = public_leaves.c.number
    query = select(public_leaves.c.body).filter_by(stream=stream).where(number < checkpoint.size)
    body: str | None = connection.scalar(query.order_by(number.desc()).limit(1))
    return body.encode() if body else None


def read_tile(connection: Connection, tile: Tile) -> bytes | None:
    """Read a tile, or give None if the log does not reach that far."""
    if tile.level is None:
        first, number = tile.number * WIDTH, public_leaves.c.number
        query = select(public_leaves.c.body).where(number >= first, number < first + tile.width)
        leaves = [body.encode() for body in connection.scalars(query.order_by(number))]
        return bundled(leaves) if len(leaves) == tile.width else None
    hashes: bytes = (
        connection.scalar(select(public_tiles.c.hashes).filter_by(level=tile.level, number=tile.number))
        or b""
    )
    return hashes[: tile.width * HASH_BYTES] if len(hashes) >= tile.width * HASH_BYTES else None
