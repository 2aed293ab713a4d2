"""An export is made as it is read."""

import asyncio
import gzip
import io

import pytest

from seabattle_audit import verify
from seabattle_service import streaming
from seabattle_service.compression import compressing
from seabattle_store.database import Sqlite, StoreError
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


async def sent_compressed(parts, send):
    export = streaming.Export("cup", parts, asyncio.Semaphore(1))
    scope = {"type": "http", "path": "/", "headers": [(b"accept-encoding", b"gzip")]}
    await asyncio.wait_for(compressing(export)(scope, asyncio.Event().wait, send), 20)


@pytest.mark.parametrize("mishap", ["stall", "failure"])
async def test_a_compressed_export_that_is_broken_off_has_no_end(stored, monkeypatch, mishap):
    monkeypatch.setattr(streaming, "_STALLED_SECONDS", 2)
    sent = []

    async def parts():
        yield await anext(tournament_lines(*stored))
        raise StoreError

    async def send(message):
        sent.append(message)
        if mishap == "stall" and len(sent) == 3:
            await asyncio.Event().wait()

    await sent_compressed(parts(), send)
    assert all(message["more_body"] for message in sent[1:])
    with pytest.raises(EOFError):
        gzip.decompress(b"".join(message["body"] for message in sent[1:]))
