"""Reading the public log. A checkpoint commits with its leaves and tiles, so they are there once it is.

Of the tree only the tiles are stored, which are every eighth level. A proof at a million leaves reads five of
them in one query, and works out the hashes between.
"""

import re
from collections.abc import Collection
from itertools import starmap
from typing import Any, NamedTuple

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
_LEAVES = select(public_leaves.c.stream, public_leaves.c.body, public_leaves.c.receipt)
_INDEXES = _LEAVES.add_columns(public_leaves.c.number).where(
    public_leaves.c.stream.in_(bindparam("streams", expanding=True))
)
# Most leaves are receipts, of which a row keeps only what is not in these. They are part of the stored data.
_SIGNATURE = '"hash":"%(hash)s","key":"%(key)s","signature":"%(signature)s"'
_RECEIPTS = {
    "game": '{"game":"%(id)s",' + _SIGNATURE + ',"type":"receipt"}',
    "tournament": "{" + _SIGNATURE + ',"tournament":"%(id)s","type":"receipt"}',
}
_SIGNED = re.compile(rb'"hash":"([0-9a-f]{64})","key":"([0-9a-f]{64})","signature":"([0-9a-f]{128})"')
_LAST_LEAF = select(public_leaves.c.number, select(public_checkpoint.c.note).scalar_subquery()).where(
    public_leaves.c.stream == bindparam("stream")
)


class Latest(NamedTuple):
    checkpoint: Checkpoint
    key: str


def row_of(stream: str, leaf: bytes) -> dict[str, Any]:
    """Give a leaf's columns. It needs no other table, so that a damaged game cannot stop the watchers."""
    if signed := _SIGNED.search(leaf):
        receipt = bytes.fromhex(b"".join(signed.groups()).decode())
        for kind in _RECEIPTS:
            if _leaf_in(stream, kind, receipt) == leaf:
                return {"stream": stream, "body": kind, "receipt": receipt}
    return {"stream": stream, "body": leaf.decode(), "receipt": None}


def _leaf_in(stream: str, body: str, receipt: bytes | None) -> bytes:
    if receipt is None or body not in _RECEIPTS:
        return body.encode()
    text = receipt.hex()
    parts = {"id": stream, "hash": text[:64], "key": text[64:128], "signature": text[128:]}
    return (_RECEIPTS[body] % parts).encode()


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
    rows = connection.execute(_INDEXES, {"streams": list(streams)})
    return {_leaf_in(stream, body, receipt): number for stream, body, receipt, number in rows}


def last_leaf_of(connection: Connection, stream: str) -> tuple[int, Checkpoint] | None:
    """Give the place of a stream's last leaf, and the latest checkpoint, in one query."""
    found = max(map(tuple, connection.execute(_LAST_LEAF, {"stream": stream})), default=None)
    return (found[0], read_checkpoint(found[1])) if found else None


def last_leaf_under(connection: Connection, stream: str, checkpoint: Checkpoint) -> bytes | None:
    number = public_leaves.c.number
    query = _LEAVES.filter_by(stream=stream).where(number < checkpoint.size)
    row = connection.execute(query.order_by(number.desc()).limit(1)).first()
    return _leaf_in(*row) if row else None


def leaves_from(connection: Connection, first: int, count: int) -> list[bytes]:
    number = public_leaves.c.number
    query = _LEAVES.where(number >= first, number < first + count).order_by(number)
    return list(starmap(_leaf_in, connection.execute(query)))


def read_tile(connection: Connection, tile: Tile) -> bytes | None:
    """Read a tile, or give None if the log does not reach that far."""
    if tile.level is None:
        leaves = leaves_from(connection, tile.number * WIDTH, tile.width)
        return bundled(leaves) if len(leaves) == tile.width else None
    hashes: bytes = (
        connection.scalar(select(public_tiles.c.hashes).filter_by(level=tile.level, number=tile.number))
        or b""
    )
    return hashes[: tile.width * HASH_BYTES] if len(hashes) >= tile.width * HASH_BYTES else None
