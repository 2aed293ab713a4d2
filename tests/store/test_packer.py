"""Packing changes nothing that a reader can see, wherever it stops. One suite, over both databases."""

import asyncio
from itertools import chain, count, zip_longest

import pytest
import structlog
from sqlalchemy import event, text

from seabattle_engine import PRESETS
from seabattle_protocol.codec import EventError
from seabattle_protocol.entries import Entry
from seabattle_protocol.hashing import seal
from seabattle_readmodel.lists import list_games
from seabattle_readmodel.projector import Projector
from seabattle_store import log, packer, public_log, usage
from seabattle_store.database import Sqlite, StoreError
from seabattle_store.packer import Packer
from seabattle_store.sequencing import Sequencer
from tests.support.games import SIGNER, eventful_game
from tests.support.rig import scratch_database, write_entries
from tests.support.virtual import freeze_the_process, in_virtual_time

GAMES = [f"cup-{number}" for number in range(1, 6)]
LIVE = "cup-6"


def long_stream(name, events):
    entries, digest = [], ""
    for seq in range(1, events + 1):
        digest, body = seal(digest, {"type": "noted", "tournament": name, "seq": seq, "at": 5 * seq})
        entries.append(Entry(name, seq, "noted", body))
    return [*entries, Entry(name, events + 1, "receipt", SIGNER.receipt("tournament", name, digest))]


@pytest.fixture
async def played(database, monkeypatch):
    """Five games and a live one, played together, and two other streams of which one has ended."""
    monkeypatch.setattr(packer, "ENTRIES_IN_A_PACK", 10)
    monkeypatch.setattr(packer, "_ENTRIES_AT_ONCE", 30)
    games = [eventful_game(PRESETS["salvo"], n, "timeout", name) for n, name in enumerate(GAMES)]
    games.append(eventful_game(PRESETS["salvo"], 0, None, LIVE)[:9])
    for partition, streams in ((0, games), (-1, [long_stream("cup", 40), long_stream("open", 30)[:-1]])):
        await database.write(write_entries, partition, list(filter(None, chain(*zip_longest(*streams)))))
    await Sequencer(database, SIGNER).catch_up()
    return database


def all_that_is_read(connection):
    names, heads = [*GAMES, LIVE, "cup", "open", "none"], log.heads(connection)
    spans = [(after, upto) for after in range(0, heads[0], 17) for upto in (after + 3, after + 40, heads[0])]
    return [
        log.histories(connection, names),
        [log.game_tails(connection, dict.fromkeys(names, seen)) for seen in (1, 4, 20, 999)],
        log.first_entries(connection, names),
        log.milestones_of(connection, names),
        [log.last_entry(connection, name) for name in names],
        [log.page(connection, name) for name in names],
        [
            log.page(connection, "cup", after, most)
            for after in (0, 9, 10, 35, 40, 41)
            for most in (1, 10, 15)
        ],
        log.page(connection, GAMES[0], 2, 3),
        [log.milestones(connection, 0, *span, limit) for span in spans for limit in (2, 99)],
        [sorted(log.touched(connection, -1, after, heads[-1])) for after in range(0, heads[-1], 7)],
        public_log.indexes_of(connection, names),
    ]


def in_rows(connection):
    return set(connection.scalars(text("SELECT stream FROM events")))


async def test_no_reader_can_tell_after_any_step(played):
    before, packing, steps = await played.read(all_that_is_read), Packer(played), 0
    while await played.read(in_rows) != {LIVE, "open"}:
        await packing.catch_up(1)
        assert await played.read(all_that_is_read) == before
        assert (steps := steps + 1) < 20
    assert steps >= 3 and packing.games == (await played.read(usage.pace)).games == len(GAMES)


async def test_a_crash_at_any_statement_loses_nothing(played):
    before, left = await played.read(all_that_is_read), None

    def crash(*_):
        nonlocal left
        if left is not None and (left := left - 1) < 0:
            left = None
            raise SystemError

    engines = [await call(lambda connection: connection.engine) for call in (played.read, played.write)]
    for engine in set(engines):
        for moment in ("before_execute", "commit"):
            event.listen(engine, moment, crash)
    await played.close()  # SQLite's connection has the listeners of the time when it was made.
    for statements in count():
        left = statements
        try:
            await Packer(played).catch_up()
            break
        except SystemError:
            await played.close()
            assert (await played.read(log.histories, [*GAMES, LIVE])) == before[0]
            assert await played.read(log.page, "cup") == before[5][-3]
    left = None
    assert statements > 10 and await played.read(all_that_is_read) == before
    assert await played.read(in_rows) == {LIVE, "open"}
    assert (await played.read(usage.pace)).games == len(GAMES)


async def test_packers_and_readers_at_once(played):
    before, packers = await played.read(log.histories, GAMES), [Packer(played) for _ in range(3)]
    packing = asyncio.gather(*(one.catch_up() for one in packers))
    while not packing.done():
        assert await played.read(log.histories, GAMES) == before
    await packing
    assert sum(one.games for one in packers) == (await played.read(usage.pace)).games == len(GAMES)


async def test_a_game_waits_for_the_public_log(played):
    await played.write(write_entries, 0, eventful_game(PRESETS["salvo"], 0, None, "late-1"))
    await Packer(played).catch_up()
    assert await played.read(in_rows) == {LIVE, "open", "late-1"}
    await Sequencer(played, SIGNER).catch_up()
    await Packer(played).catch_up()
    assert await played.read(in_rows) == {LIVE, "open"}


async def test_the_triggers_refuse_every_other_change(played):
    copy = "INTO packs SELECT {}, 1, 9, 0, 1, 9, data FROM packs WHERE stream = 'cup-1'"
    await played.write(write_entries, 0, eventful_game(PRESETS["salvo"], 0, None, "late-1"))
    await Packer(played).catch_up()
    before, is_sqlite = await played.read(all_that_is_read), not played.driver
    for statement in (
        "DELETE FROM events WHERE stream = 'late-1'",
        f"DELETE FROM events WHERE stream = '{LIVE}' AND seq = 9",
        "UPDATE events SET body = ''",
        "DELETE FROM packs WHERE stream = 'cup-1'",
        "UPDATE packs SET last_seq = 99",
        "INSERT " + copy.format(f"'{LIVE}'"),
        "DELETE FROM public_leaves",
        "UPDATE public_leaves SET receipt = NULL",
        *(["REPLACE " + copy.format("'cup-2'")] if is_sqlite else ["TRUNCATE events", "TRUNCATE packs"]),
    ):
        with pytest.raises(StoreError, match="append-only"):
            await played.write(lambda connection, sql=statement: connection.execute(text(sql)))
    assert await played.read(all_that_is_read) == before


async def test_the_rest_of_a_stream_that_is_partly_packed_cannot_be_deleted(played):
    while "cup" not in await played.read(lambda c: set(c.scalars(text("SELECT stream FROM packs")))):
        await Packer(played).catch_up(1)
    with pytest.raises(StoreError, match="append-only"):
        await played.write(lambda c: c.execute(text("DELETE FROM events WHERE stream = 'cup' AND seq = 31")))


async def test_a_damaged_pack_is_named_and_the_others_go_on(played):
    await Packer(played).catch_up()
    trigger = "packs_append_only ON packs" if played.driver else "packs_no_update"
    for statement in (
        f"DROP TRIGGER {trigger}",
        "UPDATE packs SET data = substr(data, 1, 99) WHERE stream = 'cup-2'",
    ):
        await played.write(lambda connection, sql=statement: connection.execute(text(sql)))
    with pytest.raises(EventError, match="cup-2 is damaged"):
        await played.read(log.histories, GAMES)
    with structlog.testing.capture_logs() as logs:
        await Projector(played).rebuild()
    assert "cup-2" in {line["stream"] for line in logs if line["event"] == "stream_skipped"}
    assert {game.id for game in (await played.read(list_games, 99)).games} == {*GAMES, LIVE} - {"cup-2"}
    assert len(await played.read(public_log.indexes_of, GAMES)) == len(GAMES)


async def test_a_receipts_leaf_is_kept_short_and_comes_back_whole(played):
    receipts = [await played.read(log.last_entry, name) for name in (*GAMES, "cup")]
    assert set(await played.read(public_log.leaves_from, 0, 99)) == {entry.body for entry in receipts}
    assert await played.read(lambda c: c.scalar(text("SELECT max(length(body)) FROM public_leaves"))) < 20


@pytest.mark.parametrize("stored_before", [0, 40])
def test_packing_gives_way_to_fast_play_within_its_bound_and_then_catches_up(stored_before, monkeypatch):
    """In virtual time. A game is played in 5 ms and packed in 1, and the bound is 50 games."""
    size, packed_with = len(eventful_game(PRESETS["salvo"], 0, "timeout")), packer._packed
    monkeypatch.setattr(packer, "_packed", lambda *run: freeze_the_process(0.001) or packed_with(*run))
    monkeypatch.setattr(packer, "_ENTRIES_AT_ONCE", 5 * size)
    monkeypatch.setattr(packer, "_IDLE_SECONDS", 0.02)
    monkeypatch.setattr(packer, "_BUSY_EVENTS_A_SECOND", 100)

    async def run():
        async with scratch_database() as database:
            packing, sequencer, behind = Packer(database, 50 * size), Sequencer(database, SIGNER), []
            for number in range(stored_before + 150):
                if number == stored_before:
                    task = asyncio.create_task(packing.run())
                game = eventful_game(PRESETS["salvo"], 0, "timeout", f"g-{number}")
                await database.write(write_entries, 0, game)
                await sequencer.catch_up()
                await asyncio.sleep(0.005)
                behind.append(number + 1 - stored_before - packing.games)
            await asyncio.sleep(2)
            task.cancel()
            free = await database.read(lambda c: c.scalar(text("PRAGMA freelist_count")))
            return behind, await database.read(in_rows), free

    behind, left, free_pages = in_virtual_time(run())
    assert 35 < max(behind) < 65 and not left and free_pages < 64


async def test_the_packs_room_is_what_sqlite_would_count(played):
    if not isinstance(played, Sqlite):
        pytest.skip("Postgres tells each table's size")
    await Packer(played).catch_up()
    long = text("INSERT INTO packs VALUES ('long', 1, 1, 0, 0, 0, zeroblob(5000000))")  # Past one page map.
    await played.write(lambda connection: connection.execute(long))
    if not (found := (await usage.sizes(played)).tables):
        pytest.skip("this SQLite has no dbstat")
    pages = text("SELECT sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) WHERE tbl_name = 'packs'")
    assert found["packs"] == await played.read(lambda connection: connection.scalar(pages))
