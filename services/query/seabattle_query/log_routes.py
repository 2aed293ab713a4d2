"""/log: the public log as C2SP's tlog-tiles says, and ready-made proofs for the page."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request, Response
from sqlalchemy import Connection

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import GameId
from seabattle_arena.routing import Router
from seabattle_errors import NotFoundError
from seabattle_protocol.public_log.tiles import tile_at
from seabattle_service.compression import allow_compression
from seabattle_service.responses import text_of
from seabattle_store import log, public_log

_BYTES = "application/octet-stream"
Size = Annotated[int, Query(ge=0, lt=2**53)]


@dataclass
class GameProof:
    """`checkpoint` and `index` are null until the game is over and the log has its receipt."""

    checkpoint: str | None
    index: int | None
    path: list[str]


@dataclass
class LeafProof:
    leaf_hash: str
    path: list[str]


def log_routes(arena: LocalArena) -> Router:
    routes, database = Router(arena, "public log", [404]), arena.database

    @routes.get("/log/checkpoint", responses=text_of("text/plain", "A signed note"))
    async def checkpoint() -> Response:
        """The log's name, its number of leaves and its root, signed."""
        if (latest := await database.read(public_log.latest)) is None:
            raise NotFoundError("the public log begins when a director first runs")
        return Response(latest.checkpoint.note, media_type="text/plain")

    # Nothing may cache a tile, though the standard advises it, since restoring a backup changes them.
    @routes.get("/log/tile/{path:path}", responses=text_of(_BYTES, "A tile"))
    async def tile(path: str, request: Request) -> Response:
        """Up to 256 hashes, as in `0/000.p/5`, or leaves, as in `entries/000.p/5`."""
        wanted = tile_at(path)
        if wanted is None or (data := await database.read(public_log.read_tile, wanted)) is None:
            raise NotFoundError.named("tile", path)
        if wanted.level is None:  # Hashes would not shrink.
            await allow_compression(request)
        return Response(data, media_type=_BYTES)

    @routes.get("/api/games/{id}/proof")
    async def game_proof(id: GameId) -> GameProof:
        """The latest checkpoint, and the hashes that lead to its root from the game's receipt."""
        return await database.read(_game_proof, id)

    @routes.get("/api/log/proof")
    async def leaf_proof(index: Size, size: Size) -> LeafProof:
        """The same for any leaf, in the log as it was when it had `size` leaves."""
        return await database.read(_leaf_proof, index, size)

    return routes


def _game_proof(connection: Connection, game: str) -> GameProof:
    if logged := public_log.last_leaf_of(connection, game):
        index, checkpoint = logged
        path = public_log.tree_of(connection, checkpoint.size, [index]).path(index)
        return GameProof(checkpoint.note, index, [digest.hex() for digest in path])
    if log.find(connection, [game]):
        return GameProof(None, None, [])
    raise NotFoundError.named("game", game)


def _leaf_proof(connection: Connection, index: int, size: int) -> LeafProof:
    latest = public_log.latest(connection)
    if not (latest and index < size <= latest.checkpoint.size):
        raise NotFoundError(f"the public log has never had a leaf {index} among {size}")
    tree = public_log.tree_of(connection, size, [index])
    return LeafProof(tree.hash_of(index, index + 1).hex(), [digest.hex() for digest in tree.path(index)])
