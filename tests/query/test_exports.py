"""An export is made as it is read."""

import asyncio
import io

import pytest

from seabattle_audit import verify
from seabattle_service import streaming
from seabattle_store.database import Sqlite
from seabattle_store.export import tournament_lines


@pytest.fixture
async def stored(cli):
    match = cli.json("match", "random", "random", "--games", 12, "--rules", "flying-dutchman")["id"]
    database = Sqlite(cli.folder / "home/arena.db")
    yield database, match
    await database.close()


async def test_no_part_of_an_export_is_large(stored):
    parts = [part async for part in tournament_lines(*stored)]
    assert verify(io.BytesIO(b"".join(parts))).games == 12
    assert sum(map(len, parts)) > 1_500_000 and max(map(len, parts)) < 500_000


async def test_a_reader_that_stalls_holds_one_part_and_is_dropped(stored, monkeypatch):
    monkeypatch.setattr(streaming, "_STALLED_SECONDS", 0.5)
    (database, match), turns, sent = stored, asyncio.Semaphore(1), []

    async def send(message):
        sent.append(len(message.get("body", "")))
        if len(sent) == 3:
            assert not turns.locked()
            await asyncio.Event().wait()

    export = streaming.Export(match, tournament_lines(database, match), turns)
    await asyncio.wait_for(export({}, asyncio.Event().wait, send), 20)
    assert database.calls == 2 and sent == [0, 65_536, 65_536]
