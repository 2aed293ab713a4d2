"""What each released schema stored still opens and verifies. The fixtures are never made again."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from tests.support.cli import ROOT, Cli, of_type, rows_of
from tests.support.platforms import needs_sandbox
from tests.support.programs import postgres_program
from tests.support.programs_of_bots import moves_by_game, small_rules
from tests.support.servers import sql
from tests.support.services import SERVICES, running_arena
from tests.support.waiting import until

FORMATS = sorted((ROOT / "tests/fixtures").iterdir())


each_release = pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
each_database = pytest.mark.parametrize("kind", ["sqlite", "postgres"])


def restore(dump, home, request):
    """Gives the settings that lead to it."""
    home.mkdir()
    if dump.stem == "sqlite":
        with closing(sqlite3.connect(home / "arena.db")) as database:
            database.executescript(dump.read_text())
        return {}
    settings = request.getfixturevalue("servers").fresh()
    psql = [postgres_program("psql", settings), "-q", "-v", "ON_ERROR_STOP=1", "-f", dump]
    subprocess.run([*psql, settings["SEABATTLE_DATABASE_URL"]], check=True)
    return settings


def execute(settings, home, statement):
    if settings:
        sql(settings, statement)
    else:
        with closing(sqlite3.connect(home / "arena.db")) as database:
            database.executescript(statement)


def as_far_as(now, then):
    """Without the fields that have been added since."""
    if isinstance(then, dict):
        return {key: as_far_as(now[key], then[key]) for key in then}
    return [as_far_as(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


@each_database
@each_release
def test_an_old_database_opens_whole(kind, folder, tmp_path, request):
    with running_arena(restore(folder / f"{kind}.sql", tmp_path / "home", request), tmp_path, ()) as arena:
        cli = arena.cli
        report = json.loads((folder / f"{kind}.json").read_text())
        export = cli.out("audit", "export", report["id"])
        key = (folder / "public.key").read_text().strip()
        assert (
            cli.json("audit", "verify", "-", "--key", key, stdin=export.encode())["moves"] == report["moves"]
        )
        assert as_far_as(cli.json("tournament", "status", report["id"]), report) == report
        assert len(cli.json("game", "list")["games"]) == report["games"]
        cli.run("db", "change-key", "--yes")  # The fixtures have no private key.
        if kind == "postgres":
            arena.start("director")
            arena.await_ready()
        proved = cli.out("audit", "export", report["id"], "--proofs").encode()
        assert cli.json("audit", "verify", "-", stdin=proved)["in_log"]
        if kind == "sqlite":
            assert export == (folder / "export.jsonl").read_text()
            assert cli.json("match", "hunter", "random", "--games", 1)["games"] == 1


@pytest.mark.slow
@each_database
@each_release
def test_an_unfinished_tournament_goes_on(kind, folder, tmp_path, request):
    """Its runner was killed in game 3 of 5, its lists are up to date, and a request to pause it waits."""
    stored = json.loads((folder / f"unfinished/{kind}.json").read_text())
    settings, cup = (
        restore(folder / f"unfinished/{kind}.sql", tmp_path / "home", request),
        stored["run.json"]["id"],
    )
    (tmp_path / "home/runs" / cup).mkdir(parents=True)
    (tmp_path / "home/runs" / cup / "run.json").write_text(json.dumps(stored["run.json"]))
    with running_arena(settings, tmp_path, ()) as arena:
        cli = arena.cli
        cli.run("db", "change-key", "--yes")
        if settings:
            for name in SERVICES:
                arena.start(name)
            arena.await_ready()
            waiting = f"SELECT array_agg(name) FROM accounts WHERE kind = 'run' AND lease = 'run.{cup}'"
            assert sorted(sql(settings, waiting)) == [f"run.{cup}.hunter", f"run.{cup}.random"]
            assert [bot["name"] for bot in cli.json("bot", "list")["bots"]] == ["ada"]
            # Its ruleset is no plain preset, so schema 0003 has the records made again from the log.
            until(lambda: len(arena.json("/api/bots")["bots"]) > 1)
            assert [bot["name"] for bot in arena.json("/api/bots")["bots"]] == ["ada", "hunter", "random"]
            assert arena.get(f"/api/games/{cup}-3", auth=("ada", stored["password"])).is_success
        assert cli.json("tournament", "resume", cup)["games"] == 5
        history = cli.history(cup)
        same = cli.json("match", "hunter", "random", "--games", 5, "--seed", 7, "--rules", small_rules(cli))
        assert moves_by_game(history) == moves_by_game(cli.history(same["id"]))
        assert len(of_type(history, "tournament_paused", "tournament_resumed")) == 2
        assert [rung["games"] for rung in cli.json("ratings")["ladders"][0]["ratings"]] == [10, 10]
        keys = [f"--key={key}" for key in cli.out("audit", "key").split()]
        cli.run("audit", "verify", "-", *keys, stdin=cli.out("audit", "export", cup).encode())


@each_database
def test_names_that_release_0_2_freed_are_retired_and_what_its_workers_failed_at_waits(
    kind, tmp_path, request
):
    settings = restore(ROOT / f"tests/fixtures/0007/{kind}.sql", tmp_path / "home", request)
    failed = "The worker failed, which is no fault of this version. Hand it in again, or tell the organiser."
    rated = json.dumps({"versions": [{"account": "vera"}, {"account": None}]})
    statements = [
        "INSERT INTO accounts (name, title, full_name, cut_off) VALUES ('ada', 'Quill', 'Ada Quill', false)",
        "INSERT INTO streams VALUES ('old-1', 0, false, 'ada', 'boris')",
        f"INSERT INTO ladders VALUES ('term', 1, '', '{rated}')",
        f"INSERT INTO versions VALUES ('ada', 'a', 1, 1, 5, '', 1, 1, '', '[]', 'rejected', '{failed}', '')",
        "INSERT INTO choices VALUES ('ada', 1, 'a', 5, false)",
    ]
    for statement in statements:
        execute(settings, tmp_path / "home", statement)
    with running_arena(settings, tmp_path, ()) as arena:
        assert all("erased" in arena.cli.error("bot", "add", name) for name in ("boris", "vera"))
        assert "hide-names" in arena.cli.out("bot", "list")
        (ada,) = arena.cli.json("contest", "status")["students"]
        assert (ada["hand_in"]["status"], ada["hand_in"]["at"]) == ("waiting", 5)


@each_database
def test_an_upgrade_is_refused_while_a_service_is_at_work(kind, tmp_path, request):
    settings = restore(ROOT / f"tests/fixtures/0007/{kind}.sql", home := tmp_path / "home", request)
    later = int(time.time() * 1000) + 600_000
    referee = f"UPDATE partitions SET expires = {later}"
    gateway = f"INSERT INTO leases VALUES ('gateway.g', 'g', 0, {later})"
    with Cli(tmp_path, settings) as cli:
        for starts, stops in (
            (referee, "UPDATE partitions SET expires = 0"),
            (gateway, "DELETE FROM leases"),
        ):
            execute(settings, home, starts)
            assert "has schema 0007" in cli.error("db", "upgrade", code=1)
            execute(settings, home, stops)
        cli.run("db", "upgrade")


@pytest.mark.slow
@needs_sandbox
def test_a_closed_ladder_keeps_its_table_and_an_open_one_gets_a_closing_round(tmp_path, request):
    """Both have ada's hand-in and three matches. Only their anchors are settled."""
    folder = ROOT / "tests/fixtures/0007/ladders"
    then, settings = (
        json.loads((folder / "old.json").read_text()),
        restore(folder / "sqlite.sql", tmp_path / "home", request),
    )
    with running_arena(settings, tmp_path, ()) as arena:
        cli = arena.cli

        def audited(ladder):
            export = cli.out("audit", "export", ladder).encode()
            keys = {line["key"] for line in map(json.loads, export.splitlines()) if "signature" in line}
            return cli.json("audit", "verify", "-", *(f"--key={key}" for key in keys), stdin=export)[
                "ladders"
            ][0]

        assert as_far_as(cli.json("ladder", "status", "old"), then) == then == as_far_as(audited("old"), then)
        assert [row["rank"] for row in then["standings"]] == [1, 1, 3, 3]
        cli.run("db", "change-key", "--yes")
        arena.start("all")
        arena.await_ready()
        final = cli.json("ladder", "close", "term", "--games", 6, "--wait")
        assert [row["games"] for row in final["standings"] if row["rank"]] == [6] * 4
        assert audited("term") == final


def test_a_class_of_release_0_2_opens_as_main_with_the_same_gradebook(tmp_path, request):
    """Its deadline and one of two extensions have passed. It has a late hand-in and a closed ladder."""
    folder = ROOT / "tests/fixtures/0007/contest"
    then, book = (
        json.loads((folder / "old.json").read_text()),
        rows_of((folder / "gradebook.csv").read_bytes()),
    )
    with running_arena(restore(folder / "sqlite.sql", tmp_path / "home", request), tmp_path, ()) as arena:
        cli = arena.cli

        def gradebook(*options):
            sheet = cli.out("contest", "gradebook", "--ladder", "term", *options, TZ="UTC")
            return as_far_as(rows_of(sheet.replace("+00:00", "")), book)

        assert gradebook() == book
        assert as_far_as(cli.json("contest", "status"), then["status"]) == then["status"]
        cli.run("db", "change-key", "--yes")
        arena.start("all")
        arena.await_ready()
        until(lambda: arena.json("/api/contests/main")["assignments"][0]["frozen"] == 5)
        for name, is_open in (("ada", False), ("gleb", True)):
            own = arena.get(f"/api/bots/{name}/versions", auth=(name, then["passwords"][name])).json()
            assert own["desk"]["open"] is is_open
        cli.run("contest", "create", cli.write("club.toml", 'name = "club"\n[[assignments]]\nname = "m1"'))
        assert gradebook() == gradebook("--contest", "main") == book
        cli.run("audit", "verify", "-", stdin=cli.out("contest", "export").encode())
