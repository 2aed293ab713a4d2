"""A primary whose synchronous standby is gone shows nobody what a failover would lose."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import text

from seabattle_stack import Stack
from seabattle_store.database import StoreError
from seabattle_store.postgres import Postgres
from tests.support.servers import chosen_programs, sql
from tests.support.waiting import eventually, until

pytestmark = pytest.mark.slow

MOVE = "UPDATE moves SET made = made + 1"
WAYS = {
    "in a transaction": lambda database: database.write(lambda c: c.execute(text(MOVE))),
    "as one statement": lambda database: database.write_autocommit(lambda c: c.execute(text(MOVE))),
    "by the driver": lambda database: database.driver(MOVE, ()),
}


@pytest.fixture(scope="module")
def primary(tmp_path_factory):
    postgres = Stack(tmp_path_factory.mktemp("primary") / "stack").postgres
    postgres.launch(chosen_programs())
    try:
        postgres.wait_ready()
        sql(settings := {"SEABATTLE_DATABASE_URL": postgres.url}, "CREATE TABLE moves AS SELECT 0 AS made")
        yield settings
    finally:
        postgres.kill()


def waiting_for(primary, what):
    return sql(
        primary, f"SELECT count(*) FROM pg_stat_activity WHERE '{what}' IN (wait_event, wait_event_type)"
    )


@asynccontextmanager
async def without_standby(primary):
    def await_standby(name):
        sql(primary, f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
        sql(primary, "SELECT pg_reload_conf()")
        until(lambda: sql(primary, "SHOW synchronous_standby_names") == name)
        sql(primary, "CHECKPOINT")  # It is the checkpointer that tells the other processes.

    sql(primary, "UPDATE moves SET made = 0")
    await_standby("gone")
    database = Postgres(primary["SEABATTLE_DATABASE_URL"], timeout=2)
    try:
        yield database
    finally:
        await database.close()
        await_standby("")
        until(lambda: not waiting_for(primary, "SyncRep"))


@pytest.mark.parametrize("write", WAYS.values(), ids=WAYS)
async def test_a_commit_that_we_give_up_on_stays_unseen_and_later_tries_do_not_pile_up(primary, write):
    async with without_standby(primary) as database:
        for _ in range(2):  # The second waits for the first one's lock.
            with pytest.raises(StoreError):
                await write(database)
        await eventually(lambda: asyncio.to_thread(lambda: not waiting_for(primary, "Lock")), 15)
        assert (sql(primary, "SELECT made FROM moves"), waiting_for(primary, "SyncRep")) == (0, 1)
    assert sql(primary, "SELECT made FROM moves") == 1


@pytest.mark.parametrize("write", WAYS.values(), ids=WAYS)
async def test_so_does_that_of_a_service_that_is_stopped(primary, write):
    async with without_standby(primary) as database:
        writing = asyncio.ensure_future(write(database))
        await eventually(lambda: asyncio.to_thread(lambda: waiting_for(primary, "SyncRep") or writing.done()))
        writing.cancel()
        await asyncio.gather(writing, return_exceptions=True)
        await database.read(lambda c: c.execute(text("SELECT pg_sleep(0.2)")))  # Time for a stray cancel.
        assert sql(primary, "SELECT made FROM moves") == 0
