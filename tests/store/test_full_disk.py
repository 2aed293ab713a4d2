"""A disk that fills up in mid-match, and then has room again."""

import asyncio
import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain, zip_longest

import pytest

from seabattle_engine import PRESETS
from seabattle_stack import Stack
from seabattle_store import migrate
from seabattle_store.database import Sqlite
from seabattle_store.sequencing import Sequencer
from tests.support.cli import Cli
from tests.support.games import SIGNER, logged_game
from tests.support.platforms import skip_off_linux
from tests.support.programs_of_bots import echo_bot, endings, hello
from tests.support.rig import write_entries
from tests.support.servers import chosen_programs
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

FULL = "is full; make room there"
HOLD = """
    while shots == 5 and not os.path.exists("go"):
        open("held", "w").close()
        time.sleep(0.02)
"""


@pytest.fixture
def disk(tmp_path):
    skip_off_linux("a small disk")
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", folder]).returncode:
        pytest.skip("a small disk needs root")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as file:
        while file.write(bytes(1 << 20)):
            pass
    yield
    (disk / "ballast").unlink()


def begin_match(cli):
    bot = echo_bot(cli, start=hello(games_at_once=40), each=HOLD)
    process, match = cli.begin("match", bot, "hunter", "--games", 80, "--move-ms", 100_000)
    until((cli.folder / "held").exists)
    return process, match


def check_whole(cli, process, match):
    report = cli.finish(process)
    assert {reason for _, reason in endings(cli, match).values()} == {"fleet_destroyed"}
    audited = cli.json("audit", "verify", "-", stdin=cli.out("audit", "export", match).encode())
    assert (audited["games"], audited["moves"]) == (80, report["moves"])


def test_sqlite(disk, tmp_path):
    with Cli(tmp_path) as cli:
        (disk / "home").mkdir()
        (tmp_path / "home").symlink_to(disk / "home")
        process, match = begin_match(cli)
        with filled(disk):
            cli.write("go", "")
            until(lambda: FULL in (tmp_path / "spawned.log").read_text())
        check_whole(cli, process, match)
        with filled(disk):
            assert FULL in cli.error("match", "random", "hunter", code=1)
            assert "organiser.token: No space left" in cli.run("organiser", "token", code=1).stderr
        assert cli.json("tournament", "status", match)["games"] == 80


def test_postgres(disk, servers, tmp_path):
    """If it is the write-ahead log that cannot grow, Postgres stops, and must be started again."""
    postgres = Stack(disk / "stack").postgres
    postgres.launch(chosen_programs())
    try:
        postgres.wait_ready()
        with running_arena(servers.fresh() | {"SEABATTLE_DATABASE_URL": postgres.url}, tmp_path) as arena:
            process, match = begin_match(arena.cli)
            with filled(disk):
                arena.cli.write("go", "")
                until(lambda: FULL in arena.log("referee"))
            postgres.start()
            check_whole(arena.cli, process, match)
    finally:
        postgres.kill()


@pytest.mark.parametrize("is_old", [False, True])
def test_db_pack_gets_an_embedded_arena_off_a_nearly_full_disk(disk, tmp_path, is_old):
    async def store_rows():
        database = Sqlite(disk / "home/arena.db")
        await database.write(migrate.upgrade)
        games = [logged_game(PRESETS["traditional"], seed, f"g-{seed}")[0] for seed in range(150)]
        await database.write(write_entries, 0, list(filter(None, chain(*zip_longest(*games)))))
        await Sequencer(database, SIGNER).catch_up()
        await database.close()

    (disk / "home").mkdir()
    asyncio.run(store_rows())
    if is_old:
        with closing(sqlite3.connect(disk / "home/arena.db")) as database:
            database.executescript("PRAGMA auto_vacuum=NONE; VACUUM")
    with Cli(tmp_path, {"SEABATTLE_HOME": str(disk / "home")}) as cli, filled(disk):
        export, ballast = partial(cli.out, "audit", "export", "g-7"), disk / "ballast"
        os.truncate(ballast, ballast.stat().st_size - 100_000)
        before = export()
        assert "Free that much, and run it again" in cli.error("db", "pack", code=1)
        os.truncate(ballast, ballast.stat().st_size - 2_400_000)
        cli.run("db", "pack")
        assert (disk / "home/arena.db").stat().st_size < 1_000_000 and export() == before
