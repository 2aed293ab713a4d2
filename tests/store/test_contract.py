"""One suite, over both databases."""

import asyncio

import asyncpg
import pytest
import structlog
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text, update

from seabattle_accounts import kinds
from seabattle_accounts.registry import registered
from seabattle_protocol.entries import Entry
from seabattle_protocol.requests import Outcome
from seabattle_service.tasks import background
from seabattle_store import leases, log, migrate, requests, tables
from seabattle_store.append import NewStream, append, commit
from seabattle_store.database import StoreError
from seabattle_store.partition_keeper import PartitionKeeper
from seabattle_store.postgres import Postgres


async def take(database, holder="a", partition=0):
    await database.write(leases.claim, holder, [partition])
    return await database.write(leases.fence, holder, partition)


def entry(seq, kind="shot_fired", stream="g-1"):
    return Entry(stream, seq, kind, '{"z":"\\u0000 Б\\n","a":1}'.encode(), version=seq)


async def test_the_migrations_build_the_declared_schema(database):
    found = await database.read(lambda c: compare_metadata(MigrationContext.configure(c), tables.metadata))
    assert found == []


async def test_bytes_come_back_as_given_and_a_receipt_closes_its_stream(database):
    fence, first = await take(database), [entry(1, "game_started"), entry(1, "game_started", "g-2"), entry(2)]
    await database.write(append, fence, first, [NewStream("g-1", "a", "b"), NewStream("g-2", "a", "b")])
    await commit(database, fence, [entry(3, "game_finished"), entry(4, "receipt")])
    assert await database.read(log.game_tails, {"g-1": 3, "g-2": 0, "g-3": 0}) == {
        "g-1": [entry(4, "receipt")],
        "g-2": [first[1]],
    }
    assert [stream.id for stream in await database.read(log.open_streams, 0)] == ["g-2"]
    assert await database.read(log.heads) == {-1: 0, 0: 5, 1: 0}
    assert await database.read(log.milestones, 0, 0, 5, 2) == (first[:2], 2)
    assert await database.read(log.milestones, 0, 2, 5) == ([entry(3, "game_finished")], 5)
    assert await database.read(log.milestones_of, ["g-1"]) == [first[0], entry(3, "game_finished")]


async def test_a_tournament_is_never_read_as_a_game(database):
    await commit(database, await take(database, partition=-1), [entry(1, stream="t")], [NewStream("t")])
    assert await database.read(log.histories, ["t"]) == {}
    assert await database.read(log.page, "t") == [entry(1, stream="t")]


async def test_a_taken_seq_fails_the_whole_batch_and_leaves_no_gap(database):
    fence = await take(database)
    await commit(database, fence, [entry(1)], [NewStream("g-1")])
    with pytest.raises(StoreError) as failure:
        await commit(database, fence, [entry(2), entry(1)])
    assert "Б" not in str(failure.value)
    assert (await database.read(log.heads))[0] == 1
    assert await database.read(log.page, "g-1") == [entry(1)]


async def test_a_deposed_writer_can_write_nothing(database):
    old = await take(database, "a")
    assert await database.write(leases.claim, "b", [0]) == set()
    await database.write(lambda c: c.execute(update(tables.partitions).values(expires=0)))
    new = await take(database, "b")
    with pytest.raises(leases.LeaseLostError):
        await commit(database, old, [entry(1)], [NewStream("g-1")])
    await commit(database, new, [entry(1)], [NewStream("g-1")])
    assert (await database.read(log.heads))[0] == 1


@pytest.mark.parametrize("statement", ["UPDATE events SET body = ''", "DELETE FROM events"])
async def test_the_log_is_append_only(database, statement):
    await commit(database, await take(database), [entry(1)], [NewStream("g-1")])
    with pytest.raises(StoreError, match="append-only"):
        await database.write(lambda c: c.execute(text(statement)))


async def test_of_rivals_for_a_lease_exactly_one_wins(database):
    won = await asyncio.gather(*(database.write_autocommit(leases.renew, "run.t", str(n)) for n in range(6)))
    assert sum(won) == 1


async def test_a_newer_schema_is_refused(database):
    await database.write(lambda c: c.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    for step in (migrate.check, migrate.upgrade):
        with pytest.raises(migrate.NewerSchemaError, match="upgrade seabattle"):
            await database.write(step)


async def test_a_writer_frozen_in_mid_statement_is_evicted_by_its_successor(servers):
    url = servers.fresh()["SEABATTLE_DATABASE_URL"]
    database, served = Postgres(url), asyncio.Event()
    await database.write(migrate.upgrade)
    await database.write(leases.add_partitions, [0])
    settings = {"application_name": "seabattle", "idle_in_transaction_session_timeout": "1000"}
    frozen = await asyncpg.connect(url, server_settings=settings)
    await frozen.execute("BEGIN; UPDATE partitions SET epoch = 1")
    await frozen.prepare("SELECT 1")

    async def worker(_):
        served.set()

    with structlog.testing.capture_logs() as logs:
        async with background(PartitionKeeper(database, "referee").run(worker)), asyncio.timeout(60):
            await served.wait()
    frozen.terminate()
    await database.close()
    assert "frozen_sessions_ended" in [line["event"] for line in logs]


async def test_a_request_gives_way_to_its_outcome_which_is_kept_for_a_day(database):
    old, new = [await database.write(requests.submit, -1, "cup", b"{}") for _ in range(2)]
    await database.write(requests.settle, {old: Outcome("no \0")})
    assert [await database.read(requests.outcome_of, one) for one in (old, new)] == [Outcome("no \0"), None]
    await database.write(lambda c: c.execute(update(tables.outcomes).values(at=0)))
    await database.write(requests.settle, {new: Outcome()})
    assert await database.read(lambda c: c.scalars(select(tables.outcomes.c.request)).all()) == [new]


async def test_a_tournament_may_go_on_from_its_request_until_its_receipt(database):
    fence = await take(database, partition=-1)
    await database.write(kinds.add_run_accounts, "cup", ["anna"])
    assert await database.read(kinds.hosted, ["run.cup.anna", "anna"]) == {"run.cup.anna"}
    assert await database.read(registered) == {} and not await database.read(kinds.may_go_on, "cup")
    request = await database.write(requests.submit, -1, "cup", b"{}")
    assert await database.read(kinds.may_go_on, "cup")
    await commit(database, fence, [entry(1, stream="cup")], [NewStream("cup")])
    await database.write(requests.settle, {request: Outcome()})
    assert await database.read(kinds.may_go_on, "cup")
    await commit(database, fence, [entry(2, "receipt", "cup")])
    assert not await database.read(kinds.may_go_on, "cup")
