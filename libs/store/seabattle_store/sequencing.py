"""Adds receipts, tournaments' starts and contests' signatures to the public log, and signs its checkpoints.

Any number of processes may do so at once. Nobody sees a checkpoint until it commits, and it commits only
in place of the one that it was made from. So no two that are published can disagree.

It therefore needs no lease, and a receipt does not wait for a director's takeover. But two processes with
different keys would take turns, so only `db change-key` changes the key.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update

from seabattle_protocol.codec import EventError
from seabattle_protocol.entries import Entry, hash_of
from seabattle_protocol.public_log.checkpoints import origin_of, sign_checkpoint
from seabattle_protocol.public_log.leaves import start_leaf
from seabattle_protocol.signing import Signer

from . import contests, keys, log, public_log
from .database import Database, insert_into, upsert
from .partitions import CONTEST_PARTITION, holds_games
from .public_log import Latest
from .tables import MILESTONE, events, public_checkpoint, public_leaves, public_positions, public_tiles

# A step is kept this short, so that taking in an old arena's receipts holds up nothing else.
_LEAVES_AT_ONCE = 1000
_POSITIONS_AT_ONCE = 200_000

_RANGE = (
    select(events.c.position, events.c.stream)
    .where(events.c.partition == bindparam("partition"), events.c.type == bindparam("type"))
    .where(events.c.position > bindparam("after"), events.c.position <= bindparam("upto"))
    .order_by(events.c.position)
    .limit(bindparam("limit"))
)
_later = events.alias("later")
_RECEIPT = select(_later.c.body).where(
    _later.c.stream == events.c.stream, _later.c.seq > events.c.seq, _later.c.type == "receipt"
)
# In this order, a graded match starts after the signature that calls for it. A tournament's start comes
# before its games' receipts, and those before its own.
_SEARCHES = {
    "contest_signed": _RANGE.add_columns(events.c.body),
    "tournament_started": _RANGE.add_columns(events.c.body),
    # A game's receipt commits with its end, which an index finds without reading the moves.
    "game_finished": _RANGE.where(MILESTONE).add_columns(_RECEIPT.scalar_subquery()),
    "receipt": _RANGE.add_columns(events.c.body),
}


class _Gap(NamedTuple):
    type: str
    partition: int
    after: int
    upto: int


@dataclass
class _Step:
    before: Latest | None
    leaves: list[tuple[str, bytes]] = field(default_factory=list)  # Each with its stream.
    reached: list[_Gap] = field(default_factory=list)
    is_last: bool = True


class Sequencer:
    def __init__(self, database: Database, signer: Signer) -> None:
        self.size = 0
        self._database = database
        self._signer = signer
        self._done: Mapping[int, int] | None = None

    async def sign(self) -> None:
        """Begin the public log, or sign it as it stands if another key did so last."""
        while not self._is_ours(before := await self._database.read(public_log.latest)):
            await self._database.write(_publish, _Step(before), self._signer)

    def _is_ours(self, latest: Latest | None) -> bool:
        return latest is not None and latest.key == self._signer.key

    async def catch_up(self) -> None:
        """Sign what the contests have, and take in all that the log has now."""
        heads = await self._database.read(log.heads)
        if (
            CONTEST_PARTITION in heads
        ):  # The other heads are older, so all their graded matches are signed for.
            for contest in await self._database.read(contests.unsigned):
                with suppress(EventError):  # A corrupt one must not stop the public log.
                    await self._database.write(contests.sign, contest, self._signer)
            heads[CONTEST_PARTITION] = (await self._database.read(log.heads))[CONTEST_PARTITION]
        while self._done != heads:
            step = await self._database.read(_next_step, heads)
            self.size = step.before.checkpoint.size if step.before else 0
            if step.leaves or not step.is_last:
                if not await self._database.write(_publish, step, self._signer):
                    continue
                self.size += len(step.leaves)
            if step.is_last:
                self._done = heads


def _reached(connection: Connection) -> dict[tuple[str, int], int]:
    return {(kind, partition): at for kind, partition, at in connection.execute(select(public_positions))}


def passed(connection: Connection) -> dict[int, int]:
    """Give each partition's position up to which the public log has every receipt, and needs no rows."""
    reached = _reached(connection)
    return {
        partition: min(reached.get((kind, partition), 0) for kind in _kinds_in(partition))
        for _, partition in reached
        if partition != CONTEST_PARTITION
    }


def _gaps(connection: Connection, heads: Mapping[int, int]) -> Iterator[_Gap]:
    reached = _reached(connection)
    for kind in _SEARCHES:
        for partition in sorted(heads, key=abs):
            after = reached.get((kind, partition), 0)
            if kind in _kinds_in(partition) and after < heads[partition]:
                yield _Gap(kind, partition, after, heads[partition])


def _kinds_in(partition: int) -> tuple[str, ...]:
    if partition == CONTEST_PARTITION:
        return ("contest_signed",)
    return ("game_finished",) if holds_games(partition) else ("tournament_started", "receipt")


def _next_step(connection: Connection, heads: Mapping[int, int]) -> _Step:
    # It is read first: if it is still the latest when we publish, so is all that is read after it.
    step = _Step(public_log.latest(connection))
    for gap in _gaps(connection, heads):
        part = gap._replace(upto=min(gap.upto, gap.after + _POSITIONS_AT_ONCE))
        room = _LEAVES_AT_ONCE - len(step.leaves)
        rows = connection.execute(_SEARCHES[gap.type], part._asdict() | {"limit": room}).all()
        step.leaves += [(stream, _leaf(gap.type, stream, body.encode())) for _, stream, body in rows if body]
        step.reached.append(part._replace(upto=rows[-1].position) if len(rows) == room else part)
        if len(rows) == room or part != gap:
            step.is_last = False
            break
    return step


def _leaf(kind: str, stream: str, body: bytes) -> bytes:
    return start_leaf(stream, hash_of(Entry(stream, 1, kind, body))) if kind == "tournament_started" else body


def _publish(connection: Connection, step: _Step, signer: Signer) -> bool:
    """Write a step and its checkpoint, or give False if another process has published since it was read."""
    before = step.before.checkpoint if step.before else None
    tree = public_log.tree_of(connection, first := before.size if before else 0)
    tiles = tree.extend(leaf for _, leaf in step.leaves)
    origin = before.origin if before else origin_of(signer.key)
    row = {
        "size": tree.size,
        "key": signer.key,
        "note": sign_checkpoint(signer, origin, tree.size, tree.root).note,
    }
    claim = (
        update(public_checkpoint).where(public_checkpoint.c.note == before.note).values(row)
        if before
        else insert_into(connection, public_checkpoint).values(id=1, **row).on_conflict_do_nothing()
    )
    if connection.scalar(claim.returning(public_checkpoint.c.id)) is None:
        return False
    if not step.before or step.before.key != signer.key:
        keys.claim(connection, signer.key)
    if step.leaves:
        leaves = [{"number": at} | public_log.row_of(*leaf) for at, leaf in enumerate(step.leaves, first)]
        connection.execute(insert(public_leaves), leaves)
    upsert(connection, public_tiles, [{"level": at[0], "number": at[1], "hashes": tiles[at]} for at in tiles])
    positions = [{"type": gap.type, "partition": gap.partition, "position": gap.upto} for gap in step.reached]
    upsert(connection, public_positions, positions)
    return True
