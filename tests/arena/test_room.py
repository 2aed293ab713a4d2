"""Finished games give their room back, and `db usage` says where the rest is."""

import json
import sqlite3
from contextlib import closing

import httpx
import psutil
import pytest

from seabattle_store import usage
from tests.store.test_old_formats import FORMATS, each_database, restore
from tests.support.cli import of_type
from tests.support.servers import sql
from tests.support.services import running_arena
from tests.support.waiting import until

_RELEASED = [folder for folder in FORMATS if folder.name in ("0001", "0007")]
_FINISHED_IN_ROWS = "SELECT count(*) FROM events JOIN streams ON id = stream WHERE NOT open"


def ask(cli, statement):
    if "SEABATTLE_DATABASE_URL" in cli.env:
        return sql(cli.env, statement)
    with closing(sqlite3.connect(cli.folder / "home/arena.db")) as database:
        return database.execute(statement).fetchone()[0]


def parts_of(found):
    return {part["name"]: part["bytes"] for part in found["parts"]}


def test_a_plain_match_leaves_its_games_packed_and_the_file_small(cli):
    cli.run("game", "list")
    empty = (file := cli.folder / "home/arena.db").stat().st_size
    match = cli.json("match", "hunter", "random", "--games", 40)
    assert ask(cli, "SELECT count(*) FROM events") == 0
    assert file.stat().st_size - empty < 40 * 3500
    export = cli.out("audit", "export", match["id"], "--proofs").encode()
    assert cli.json("audit", "verify", "-", stdin=export)["moves"] == match["moves"]


@pytest.mark.slow
def test_a_long_match_is_packed_as_it_plays_by_a_process_that_ends_with_it(cli):
    match, _ = cli.begin("match", "hunter", "random", "--games", 100_000)
    until(lambda: ask(cli, "SELECT count(*) FROM packs") > 200)
    (packer,) = (one for one in psutil.Process(match.pid).children() if "offload" in str(one.cmdline()))
    match.kill()
    until(lambda: not packer.is_running() or packer.status() == psutil.STATUS_ZOMBIE)


def test_usage_says_what_takes_the_room_and_how_long_the_disk_lasts(cli):
    cli.run("game", "list")
    assert cli.json("db", "usage")["days_left"] is None
    cli.run("match", "hunter", "random", "--games", 20)
    (cli.folder / "home/builds/one").mkdir(parents=True)
    (cli.folder / "home/builds/one/bot").write_bytes(bytes(3_000_000))
    found = cli.json("db", "usage", SEABATTLE_DISK_GB="0.16")
    parts, stored = parts_of(found), (cli.folder / "home/arena.db").stat().st_size
    assert found["parts"][0] == {"name": "builds", "bytes": 3_000_000} and parts["packed"] > 20 * 700
    assert found["bytes"] - parts["builds"] - parts["runs"] - parts["write_ahead"] == stored
    assert (found["packed_games"], found["games_a_day"]) == (20, 20)
    assert found["free_bytes"] == 160_000_000 - stored - parts["write_ahead"]
    lasts = (10_000_000 - stored + parts["free_pages"] + parts["unpacked"]) / found["bytes_a_day"]
    assert found["days_left"] == pytest.approx(lasts, abs=0.01)
    assert f"lasts {lasts:.0f} days" in cli.out("db", "usage", SEABATTLE_DISK_GB="0.16")
    assert "nearly full" in cli.out("db", "usage", SEABATTLE_DISK_GB="0.1")
    with closing(sqlite3.connect(cli.folder / "home/arena.db")) as database:
        database.executescript("UPDATE packed_hours SET hour = hour - 25")
    later = cli.json("db", "usage")
    assert (later["packed_games"], later["games_a_day"], later["days_left"]) == (20, 0, None)
    assert "SEABATTLE_DISK_GB" in cli.error("db", "usage", SEABATTLE_DISK_GB="50 GB")


def test_a_folder_is_measured_without_following_its_links(tmp_path):
    (tmp_path / "file").write_bytes(bytes(5000))
    (tmp_path / "loop").symlink_to(".")
    assert usage.bytes_in(tmp_path) == 5001 and usage.bytes_in(tmp_path / "none") == 0


def test_no_arena_is_made_in_a_mistyped_home(cli):
    assert all("has no arena" in cli.error("db", command) for command in ("usage", "pack"))


@pytest.mark.slow
@each_database
@pytest.mark.parametrize("folder", _RELEASED, ids=lambda folder: folder.name)
def test_a_releases_exports_are_the_same_after_packing(kind, folder, tmp_path, request):
    with running_arena(restore(folder / f"{kind}.sql", tmp_path / "home", request), tmp_path, ()) as arena:
        cli, report = arena.cli, json.loads((folder / f"{kind}.json").read_text())
        match, games = report["id"], report["games"]
        cli.run("db", "change-key", "--yes")  # The fixtures have no private key.

        def everything():
            cli.run("db", "rebuild")
            exports = [cli.out("audit", "export", name) for name in (match, f"{match}-1")]
            return exports, cli.out("game", "list"), cli.out("game", "export", "--table", "shots")

        before = everything()
        assert ask(cli, _FINISHED_IN_ROWS) > 40
        assert f"leave out {games} games" in cli.out("db", "usage")
        said = cli.out("db", "pack")
        if (kind, folder.name) == ("postgres", "0001"):
            assert f"{games} more are not in the public log" in said  # That release had no public log.
            arena.start("director")
            until(lambda: ask(cli, _FINISHED_IN_ROWS) == 0)
        else:
            assert f"Packed {games} games" in said
        assert ask(cli, _FINISHED_IN_ROWS) == 0 and everything() == before
        assert "Packed 0 games" in cli.out("db", "pack")
        found = cli.json("db", "usage")
        assert found["packed_games"] == games and found["free_bytes"] > 0 == parts_of(found)["free_pages"]
        cli.run("db", "backup", "packed.backup")


def test_a_releases_ladders_and_contest_are_the_same_with_their_proofs(tmp_path, request):
    restore(FORMATS[1] / "ladders/sqlite.sql", tmp_path / "home", request)
    with running_arena({}, tmp_path, ()) as arena:
        cli, file = arena.cli, tmp_path / "home/arena.db"
        cli.run("db", "change-key", "--yes")
        before = [cli.out("audit", "export", name, "--proofs") for name in ("old", "term")]
        size = file.stat().st_size
        cli.run("db", "pack")
        assert [cli.out("audit", "export", name, "--proofs") for name in ("old", "term")] == before
        assert ask(cli, _FINISHED_IN_ROWS) == 0 and file.stat().st_size < size
        assert ask(cli, "PRAGMA auto_vacuum") == 2


@pytest.mark.slow
@each_database
def test_services_pack_a_releases_games_by_themselves_and_show_the_room(kind, tmp_path, request):
    settings = restore(FORMATS[1] / f"{kind}.sql", tmp_path / "home", request)
    with running_arena(settings, tmp_path, ()) as arena:
        arena.cli.run("db", "change-key", "--yes")
        assert ask(arena.cli, _FINISHED_IN_ROWS) > 40
        arena.start("all")
        arena.await_ready()
        until(lambda: ask(arena.cli, _FINISHED_IN_ROWS) == 0)
        assert arena.cli.json("db", "usage", "--arena", arena.organiser_url)["packed_games"] == 2
        assert arena.metric("query", "seabattle_packed_games_total") == 2
        until(lambda: arena.metric("query", "seabattle_stored_bytes") > 100_000)
        assert arena.metric("query", "seabattle_disk_free_bytes") > 0


@pytest.mark.slow
def test_an_export_that_meets_a_damaged_pack_is_broken_off_and_the_log_names_it_in_one_line(tmp_path):
    with running_arena({}, tmp_path, ["query"]) as arena:
        match = arena.cli.json("match", "hunter", "random", "--games", 30)["id"]
        last = of_type(arena.cli.history(match), "game_recorded")[-1]["game_id"]  # The first would be a 500.
        with closing(sqlite3.connect(tmp_path / "home/arena.db")) as database:
            damage = f"UPDATE packs SET data = x'01' WHERE stream = '{last}'"
            database.executescript(f"DROP TRIGGER packs_no_update; {damage}")
        with pytest.raises(httpx.RemoteProtocolError):
            arena.get(f"/api/tournaments/{match}/export")
        until(lambda: f"{last} is damaged" in arena.log("query"))
        assert "Traceback" not in arena.log("query")
