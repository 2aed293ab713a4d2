"""What the lists find, on both databases."""

import asyncio
import signal
import sqlite3
import time
from contextlib import closing, contextmanager

import asyncpg
import pytest

from seabattle_service.timings import LEASE
from tests.page.classroom import begin_held, cup_file
from tests.support.platforms import skip_off_linux
from tests.support.services import SERVICES, running_arena
from tests.support.timings import SHORT_LEASE
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    is_embedded = request.param == "sqlite"
    settings = {} if is_embedded else request.getfixturevalue("servers").fresh()
    folder = tmp_path_factory.mktemp("lists")
    with running_arena(settings | SHORT_LEASE, folder, ["all"] if is_embedded else SERVICES) as running:
        yield running


@contextmanager
def session(site):
    """Gives a function that runs a statement in the arena's database, and gives its first value."""
    if url := site.cli.env.get("SEABATTLE_DATABASE_URL"):
        with asyncio.Runner() as runner:
            connection = runner.run(asyncpg.connect(url, ssl=False))
            try:
                yield lambda statement: runner.run(connection.fetchval(statement))
            finally:
                runner.run(connection.close())
    else:
        (file,) = site.cli.folder.rglob("arena.db")
        with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as connection:
            yield lambda statement: (connection.execute(statement).fetchone() or [None])[0]


@contextmanager
def without_renewals(site):
    """Keeps every process from renewing its leases, as a disk that is too busy does."""
    is_postgres = "SEABATTLE_DATABASE_URL" in site.cli.env
    with session(site) as run:
        run("BEGIN" if is_postgres else "BEGIN IMMEDIATE")
        if is_postgres:
            run("LOCK leases, partitions IN SHARE MODE")
        yield run
        run("COMMIT")


def is_stopped(site, cup):
    return cup in [one["id"] for one in site.json("/api/tournaments", stopped=True)["tournaments"]]


def test_a_slow_arena_is_not_stopped_but_a_suspended_or_killed_command_is(site):
    skip_off_linux("SIGSTOP")
    process, cup = begin_held(site, "Held", "never")
    with without_renewals(site) as run:
        renewed = run("SELECT max(renewed) FROM leases")
        until(lambda: time.time() * 1000 > renewed + 1.5 * LEASE.least_ms)
        assert not is_stopped(site, cup)
        assert [game["stopped"] for game in site.json("/api/games", tournament=cup)["games"]] == [False] * 3
        # Here, so that it is not suspended in the middle of a write.
        process.send_signal(signal.SIGSTOP)
        until(lambda: is_stopped(site, cup))
        process.send_signal(signal.SIGCONT)
        until(lambda: not is_stopped(site, cup))
        process.kill()
        process.wait()
        assert is_stopped(site, cup)

    with session(site) as run:
        for silent_leases, is_gone in ((1.5, False), (7, True)):
            renewed = int(time.time() * 1000 - silent_leases * LEASE.least_ms)
            run(f"UPDATE leases SET holder = 'far-away', renewed = {renewed} WHERE name = 'run.{cup}'")
            # An embedded command is its own director too.
            far = f"holder = 'far-away', expires = {renewed + LEASE.least_ms}"
            run(f"UPDATE partitions SET {far} WHERE holder LIKE '%{process.pid:08x}'")
            assert is_stopped(site, cup) == is_gone


def test_bots_are_found_by_name_and_public_title_alone(site):
    rows = ["seek-a,Мария Тайная,Грозный Ёж", "seek-b,Ada Secret,STRASSE 100%", "seek-c,Иван Петров,грозный"]
    roster = "\n".join(["login,full name,title", *rows])
    site.cli.run("bot", "add", "--from", site.cli.write("roster.csv", roster.encode()))

    def found(text, **paging):
        page = site.json("/api/bots", containing=text, **paging)
        return [bot["name"] for bot in page["bots"]], page["next"]

    for text, names in {
        "гРОЗНЫЙ  еж": ["seek-a"],
        "Ёж": ["seek-a"],
        "straße": ["seek-b"],
        "%": ["seek-b"],
        "SEEK-C": ["seek-c"],
        "Тайная": [],
        "secret": [],
        "\0": [],
    }.items():
        assert found(text) == (names, None), text
    assert found("грозный", limit=1) == (["seek-a"], "seek-a")
    assert found("грозный", limit=1, after="seek-a") == (["seek-c"], None)


def test_the_counted_games_are_those_of_the_record(site):
    cli = site.cli
    cups = [
        cli.json("tournament", "run", cup_file(cli, "Cup", bots, games=4, rules=rules))["id"]
        for bots, rules in [
            (["weak=random", "hunter"], "traditional"),
            (["weak=random", "random"], "salvo:rounds=1"),
            (["weak=random", "hunter"], "hasbro"),
        ]
    ]
    until(lambda: sum(map(site.get("/api/bots/weak").json().get, ("wins", "losses", "draws"), [0] * 3)) == 12)
    until(lambda: len(site.json("/api/games", bot="weak", live=False)["games"]) == 12)
    assert len(site.json("/api/games", bot="weak", counted=True)["games"]) == 12
    for record in site.json("/api/bots/weak")["records"]:
        for reason, losses in record["losses_by_reason"].items():
            among = {"loser": "weak", "rules": record["rules"], "reason": reason, "counted": True}
            assert len(site.json("/api/games", **among)["games"]) == losses
    # As a person's game, one between two bots of one name, and one that was called off are listed.
    changes = ("rated = false", "player1 = player0", "winner = NULL, reason = 'aborted'")
    with session(site) as run:
        for number, change in enumerate(changes, 1):
            run(f"UPDATE games SET {change} WHERE id = '{cups[-1]}-{number}'")
    for counted, numbers in ((True, [4]), (False, [1, 2, 3])):
        games = site.json("/api/games", tournament=cups[-1], counted=counted, current=True)["games"]
        assert sorted(game["id"] for game in games) == [f"{cups[-1]}-{number}" for number in numbers]
