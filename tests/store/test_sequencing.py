"""Filling the public log, over both databases."""

import asyncio
import json

import pytest
from sqlalchemy import delete

from seabattle_protocol.entries import Entry
from seabattle_protocol.signing import Signer
from seabattle_readmodel.projector import Projector
from seabattle_store import keys, log, proofs, public_log, sequencing, tables
from seabattle_store.database import StoreError
from seabattle_store.sequencing import Sequencer
from tests.support.games import SIGNER
from tests.support.public_log import disagreeing, stored_leaves
from tests.support.rig import write_entries


async def play(database, cup, games):
    """Only what the public log reads of a tournament. Its games take turns in two partitions."""
    start = Entry(cup, 1, "tournament_started", b'{"hash":"%b"}' % (b"0" * 64))
    await database.write(write_entries, -1, [start])
    for partition in (1, 0):
        entries = [
            Entry(game, seq, kind, SIGNER.receipt("game", game, "h") if kind == "receipt" else b"{}")
            for game in (f"{cup}-{number}" for number in range(partition, games, 2))
            for seq, kind in enumerate(("game_started", "shot_fired", "game_finished", "receipt"), 1)
        ]
        await database.write(write_entries, partition, entries)
    await database.write(
        write_entries, -1, [Entry(cup, 2, "receipt", SIGNER.receipt("tournament", cup, "h"))]
    )


async def order_in(database):
    leaves = map(json.loads, await database.read(stored_leaves))
    return " ".join(leaf.get("game") or f"{leaf['type']}:{leaf['tournament']}" for leaf in leaves)


@pytest.mark.parametrize(("leaves", "positions"), [(1000, 200_000), (2, 200_000), (1000, 3)])
async def test_old_receipts_are_taken_in_once_in_a_fixed_order(database, monkeypatch, leaves, positions):
    monkeypatch.setattr(sequencing, "_LEAVES_AT_ONCE", leaves)
    monkeypatch.setattr(sequencing, "_POSITIONS_AT_ONCE", positions)
    await play(database, "z", 3)
    await play(database, "a", 2)
    for _ in range(2):
        await Sequencer(database, SIGNER).catch_up()
    assert await order_in(database) == "started:z started:a z-0 z-2 a-0 z-1 a-1 receipt:z receipt:a"


async def test_of_two_checkpoints_made_from_the_same_one_only_the_first_is_published(database):
    for cup in ("first", "later"):
        await play(database, cup, 2)
        stale = await database.read(sequencing._next_step, await database.read(log.heads))
        await play(database, f"{cup}-too", 2)
        await Sequencer(database, SIGNER).catch_up()
        published = await database.read(public_log.latest)
        assert not await database.write(sequencing._publish, stale, SIGNER)
        assert await database.read(public_log.latest) == published


async def test_several_at_once_make_one_log(database, monkeypatch):
    monkeypatch.setattr(sequencing, "_LEAVES_AT_ONCE", 40)
    await play(database, "cup", 600)
    notes, working = set(), asyncio.gather(*(Sequencer(database, SIGNER).catch_up() for _ in range(3)))
    while not working.done():
        if latest := await database.read(public_log.latest):
            notes.add(latest.checkpoint.note)
    await working
    leaves = await database.read(stored_leaves)
    assert len(leaves) == len(set(leaves)) == 602
    assert len(notes) > 3 and not disagreeing(notes, leaves)


async def test_a_new_key_signs_the_same_log_and_the_old_one_never_changes_it_back(database):
    await play(database, "one", 2)
    await Sequencer(database, SIGNER).catch_up()
    old, newer = await database.read(public_log.latest), Signer(bytes(32))
    with pytest.raises(keys.WrongKeyError):
        await Sequencer(database, newer).sign()
    await database.write(keys.change, newer.key)
    await Sequencer(database, newer).sign()
    await play(database, "two", 2)
    with pytest.raises(keys.WrongKeyError):
        await Sequencer(database, SIGNER).catch_up()
    new = await database.read(public_log.latest)
    assert new.checkpoint[:3] == old.checkpoint[:3] and SIGNER.key in new.checkpoint.origin
    assert new.checkpoint.signer_among(await database.read(keys.newest_first)) == newer.key


async def test_neither_a_rebuild_nor_a_statement_takes_a_leaf_out(database):
    await play(database, "cup", 2)
    await Sequencer(database, SIGNER).catch_up()
    before = await order_in(database), await database.read(public_log.latest)
    await database.write(Projector(database)._forget)
    with pytest.raises(StoreError, match="append-only"):
        await database.write(lambda connection: connection.execute(delete(tables.public_leaves)))
    await Sequencer(database, SIGNER).catch_up()
    assert (await order_in(database), await database.read(public_log.latest)) == before


async def test_an_export_that_outgrows_its_checkpoint_gets_a_later_one(database, monkeypatch):
    async def parts():
        for cup in ("one", "two"):
            await play(database, cup, 2)
            await Sequencer(database, SIGNER).catch_up()
            for number in (0, 1):
                yield SIGNER.receipt("game", f"{cup}-{number}", "h") + b"\n"
        yield SIGNER.receipt("game", "never-1", "h") + b"\n"

    monkeypatch.setattr(proofs, "_WAIT_SECONDS", 0.2)
    await Sequencer(database, SIGNER).sign()
    types = []
    with pytest.raises(proofs.LogBehindError):
        async for part in await proofs.with_proofs(database, "open", parts()):
            types += [json.loads(line)["type"] for line in part.splitlines()]
    assert types == ["checkpoint", "receipt", "inclusion", "receipt", "inclusion"] * 2
