"""Proofs that leaves are in the public log, and exports that have them."""

import re
from collections.abc import AsyncIterator, Mapping

import msgspec
from sqlalchemy import Connection

from seabattle_errors import UnavailableError
from seabattle_protocol.contest_stream import stream_id
from seabattle_protocol.hashing import canonical
from seabattle_protocol.public_log.leaves import CheckpointLine, InclusionLine, signed_state_in, start_leaf
from seabattle_service.tasks import poll

from . import log, public_log
from .database import Database
from .public_log import Latest

_WAIT_SECONDS = 5
# It only finds the lines that are worth decoding.
_MAY_BE_LEAF = re.compile(rb'"type":"(?:receipt|tournament_started|contest_signed)"')


class LogBehindError(UnavailableError):
    public_message = "the public log has not taken this in yet; try again, and see that a director is running"

    def __init__(self) -> None:
        super().__init__(self.public_message)


class _Line(msgspec.Struct):
    type: str
    hash: str
    game: str = ""
    tournament: str = ""
    ladder: str = ""
    contest: str = ""


def _prove(
    connection: Connection, leaves: Mapping[bytes, str], known: Latest | None = None
) -> tuple[Latest, dict[bytes, InclusionLine]] | None:
    """Prove leaves, or give None if the log lacks one.

    `leaves` has each one's stream. The checkpoint is `known` if that has them all, else the latest.

    None while one of them is not in the log.
    """
    found = public_log.indexes_of(connection, set(leaves.values()))
    if not leaves.keys() <= found.keys():
        return None
    indexes = [found[leaf] for leaf in leaves]
    under = (
        known if known and max(indexes, default=-1) < known.checkpoint.size else public_log.latest(connection)
    )
    if under is None:
        return None
    tree = public_log.tree_of(connection, under.checkpoint.size, indexes)
    paths = ([digest.hex() for digest in tree.path(index)] for index in indexes)
    return under, dict(zip(leaves, map(InclusionLine, indexes, paths), strict=True))


async def _proved(
    database: Database, leaves: Mapping[bytes, str], known: Latest | None = None
) -> tuple[Latest, dict[bytes, InclusionLine]]:
    if proved := await poll(lambda: database.read(_prove, leaves, known), _WAIT_SECONDS):
        return proved
    raise LogBehindError


def _leaves_in(lines: list[bytes]) -> dict[int, tuple[bytes, str]]:
    """Give each leaf and its stream, by the place of its line."""
    leaves = {}
    for place, line in enumerate(lines):
        if _MAY_BE_LEAF.search(line):
            read = msgspec.json.decode(line, type=_Line)
            if read.type == "receipt":
                leaves[place] = line, read.game or read.tournament or read.ladder
            elif read.type == "tournament_started":
                leaves[place] = start_leaf(read.tournament, read.hash), read.tournament
            elif read.type == "contest_signed":
                leaves[place] = line, stream_id(read.contest)
    return leaves


async def with_proofs(database: Database, stream: str, parts: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Add a proof to an export after each line that makes a leaf.

    It first waits for the stream's receipt, which the log takes in last, so that it seldom fails halfway.
    """
    last = await database.read(log.last_entry, stream)
    under, _ = await _proved(database, {last.body: stream} if last and last.type == "receipt" else {})
    return interleaved(database, parts, under)


async def signed_state(database: Database, contest: str, wanted_seq: int) -> tuple[Latest, int]:
    """Give a checkpoint, and a contest's last seq under it. It waits a little for that to reach a seq."""

    def look(connection: Connection, least_seq: int) -> tuple[Latest, int] | None:
        under = public_log.latest(connection)
        leaf = under and public_log.last_leaf_under(connection, stream_id(contest), under.checkpoint)
        return (under, seq) if under and leaf and (seq := signed_state_in(leaf).seq) >= least_seq else None

    found = await poll(lambda: database.read(look, wanted_seq), _WAIT_SECONDS)
    if found := found or await database.read(look, 0):
        return found
    raise LogBehindError


async def interleaved(database: Database, parts: AsyncIterator[bytes], under: Latest) -> AsyncIterator[bytes]:
    """Add proofs to an export, under that checkpoint as far as it reaches."""
    said = None
    async for part in parts:
        under, lines = await _with_inclusions(database, part, under)
        # What is still being played can outgrow the checkpoint with which its export began.
        yield lines if under == said else _line_of(under) + lines
        said = under


async def game_with_proof(database: Database, export: bytes) -> bytes:
    under, lines = await _with_inclusions(database, export, None)
    return _line_of(under) + lines


async def _with_inclusions(database: Database, part: bytes, known: Latest | None) -> tuple[Latest, bytes]:
    leaves = _leaves_in(lines := part.split(b"\n"))
    if known and not leaves:
        return known, part
    under, proofs = await _proved(database, dict(leaves.values()), known)
    for place, (leaf, _) in leaves.items():
        lines[place] += b"\n" + canonical(proofs[leaf])
    return under, b"\n".join(lines)


def _line_of(latest: Latest) -> bytes:
    # In ASCII, since PowerShell's `>` would read the note's dash by a code page.
    return (
        canonical(CheckpointLine(latest.key, latest.checkpoint.note)).replace("—".encode(), rb"\u2014")
        + b"\n"
    )
