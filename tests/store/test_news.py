"""Wake-ups: which writes are news, how they reach another process, and how a loop is paced by them."""

import asyncio
import time
from functools import partial

import pytest
from sqlalchemy import text

from seabattle_protocol.entries import Entry
from seabattle_store import allowances, leases, requests
from seabattle_store.append import NewStream, commit
from seabattle_store.database import Sqlite
from seabattle_store.news import QUIET_SECONDS, Listener, News
from tests.support.virtual import in_virtual_time
from tests.support.waiting import eventually


async def hears(news, topic, write):
    count = news.counts[topic]
    await write()
    await news.beyond(topic, count, 30)
    return news.counts[topic] > count


async def listening(database):
    """It begins by announcing everything, for whatever was written until then."""
    await database.read(lambda connection: None)
    assert await hears(database.news, "jobs", partial(asyncio.sleep, 0))
    return database.news


def ask(database):
    return partial(database.write, requests.submit, -1, "cup", b"{}")


async def test_a_request_and_the_end_of_a_game_or_a_tournament_reach_those_who_wait_for_them(database):
    news = await listening(database)
    await database.write_autocommit(leases.claim, "a", [-1, 0])
    assert await hears(news, "director", ask(database))
    for partition, kind, topic in (
        (0, "game_started", "any"),
        (0, "receipt", "director"),
        (-1, "receipt", "jobs"),
    ):
        stream, fence = f"{kind}{partition}", await database.write_autocommit(leases.fence, "a", partition)
        ending = partial(commit, database, fence, [Entry(stream, 1, kind, b"{}")], [NewStream(stream)])
        assert await hears(news, topic, ending)


async def test_a_renewal_is_no_news_and_nor_is_a_write_that_changes_nothing(database):
    news = await listening(database)
    before = news.counts["any"]
    await database.write_autocommit(leases.renew, "gateway.a", "a")
    await database.write(allowances.sweep)
    assert await hears(news, "director", ask(database))  # Notices keep their order.
    assert news.counts["any"] == before + 1


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
async def test_another_process_on_the_same_file_is_heard(database, tmp_path):
    """On Postgres all news comes by way of the server, as in the tests above."""
    news, other = await listening(database), Sqlite(tmp_path / "arena.db")
    try:
        assert await hears(news, "director", ask(other))
    finally:
        await other.close()


@pytest.mark.parametrize("database", ["postgres"], indirect=True)
async def test_when_the_listening_connection_is_cut_everybody_looks_and_it_listens_again(database):
    news = await listening(database)
    others = "FROM pg_stat_activity WHERE datname = current_database() AND query ~ '^(SELECT$|LISTEN)'"

    def scalar(query):
        return partial(database.read, lambda connection: connection.scalar(text(query)))

    assert await hears(news, "users", scalar(f"SELECT count(pg_terminate_backend(pid, 5000)) {others}"))
    await eventually(scalar(f"SELECT count(*) {others} AND state = 'idle'"))
    assert await hears(news, "director", ask(database))


@pytest.mark.parametrize(
    ("topic", "at", "due", "looks_at"),
    [
        ("jobs", 0.1, 60, 0.1),
        ("director", 0.1, 60, 0.5),
        ("director", 3, 60, 3),
        ("jobs", 100, 2, 2),
        ("jobs", 100, 60, QUIET_SECONDS),
    ],
)
def test_a_loop_looks_at_once_for_its_topic_later_for_other_news_and_seldom_without(topic, at, due, looks_at):
    async def run():
        news = News(asyncio.Event().wait)
        asyncio.get_running_loop().call_later(at, news.announce, topic)
        return await Listener(news, "jobs").wait(0.5, due), time.monotonic()

    assert in_virtual_time(run()) == (at < 100, pytest.approx(looks_at))


def test_news_that_comes_while_a_loop_looks_is_not_lost():
    async def run():
        listener = Listener(news := News(asyncio.Event().wait), "jobs")
        news.announce("jobs")
        return await listener.wait(0.5), time.monotonic()

    assert in_virtual_time(run()) == (True, 0)
