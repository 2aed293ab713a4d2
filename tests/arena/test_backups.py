import json
import sqlite3
import stat
import zipfile
from contextlib import closing, suppress

import pika
import pytest

from seabattle_arena.backups import opened_backup
from seabattle_errors import InputError
from tests.limits.test_fuzzing import mutations
from tests.support.authors import Student, bot, call
from tests.support.cli import ROOT, Cli
from tests.support.platforms import needs_sandbox
from tests.support.servers import management
from tests.support.services import SERVICES, running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

NO_KEY = {"SEABATTLE_SIGNING_KEY": ""}
STORED = sorted((ROOT / "tests/fixtures").glob("*/*.backup"))


def ladder(arena):
    return arena.json("/api/ladders/term")


@needs_sandbox
@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_backup_taken_during_a_ladder_restores_verifies_and_plays_on(kind, tmp_path, request):
    fresh = request.getfixturevalue("servers").fresh if kind == "postgres" else dict
    services, backup = [*SERVICES, "worker"] if kind == "postgres" else ["all"], tmp_path / "term.backup"
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
    with running_arena(settings := fresh(), tmp_path / "old", services) as old:
        ada, key = Student(old), old.cli.out("audit", "key").strip()
        version = ada.hand_in(bot("kept"))["version"]
        draft = call(ada.url, "PUT", f"bots/{ada.name}/draft", json={"base": 0, "version": "1"})
        form = {"name": "term", "rules": ["single-cell"], "width": 1, "max_games": 100_000}
        call(old.organiser_url, "POST", "ladders", json=form)
        games = until(lambda: (found := ladder(old))["playing"] and found["games"])
        assert "checked" in old.cli.out("db", "backup", backup)
        assert "exists already" in old.cli.error("db", "backup", backup)
        assert "lacks it" in old.cli.error("db", "backup", "keyless", **NO_KEY)
        assert old.cli.run("db", "restore", backup, code=2) and ladder(old)["games"] >= games
        token = old.cli.out("organiser", "token")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    if settings:
        with management(settings) as broker:  # As a new broker is.
            broker.delete(f"/users/bot.{ada.name}").raise_for_status()

    with running_arena((settings := fresh()) | NO_KEY, tmp_path / "new", services, start=False) as new:
        new.cli.run("db", "restore", backup)
        assert "already" in new.cli.error("db", "restore", backup)
        for name in services:
            new.start(name)
        new.await_ready()
        restored = ladder(new)["games"]
        assert new.cli.out("organiser", "token") == token and restored >= games
        assert Student(new, ada.name, ada.password).version(1)["version"] == version
        assert call(new.organiser_url, "GET", f"bots/{ada.name}/draft") == draft
        until(lambda: ladder(new)["games"] > restored + 40)
        new.cli.run("ladder", "close", "term", "--games", 6, "--arena", new.organiser_url)
        until(lambda: ladder(new)["status"] == "closed")
        verified = new.cli.json("audit", "verify", f"{new.url}/#/ladders/term", "--key", key)
        assert verified["in_log"] and verified["ladders"][0]["standings"] == ladder(new)["standings"]
        if settings:
            address = settings["SEABATTLE_BROKER_URL"].rpartition("@")[2]
            pika.BlockingConnection(
                pika.URLParameters(f"amqp://bot.{ada.name}:{ada.password}@{address}")
            ).close()


@pytest.fixture
def played(cli):
    match = cli.json("match", "hunter", "random", "--games", 2)["id"]
    cli.run("db", "backup", "arena.backup")
    return match


def test_a_damaged_backup_is_refused_and_leaves_the_home_as_it_was(cli, played):
    whole, elsewhere = (cli.folder / "arena.backup").read_bytes(), {"SEABATTLE_HOME": "elsewhere"}
    # One bit may only make a run of zeros a copy of another.
    flipped = whole[:500] + bytes(byte ^ 1 for byte in whole[500:532]) + whole[532:]
    for data, why in ((flipped, "damaged"), (whole[:-100], "cut short"), (b"", "no backup")):
        assert why in cli.error("db", "restore", cli.write("bad", data), **elsewhere)
    for act in (("backup", "none"), ("change-key", "--yes")):
        assert "has no arena" in cli.error("db", *act, **elsewhere)
    assert list((cli.folder / "elsewhere").iterdir()) == []
    for data in mutations(whole, 300):
        with suppress(InputError), opened_backup(cli.folder / cli.write("bad", data)):
            pass
    cli.run("db", "restore", "-", stdin=whole, **elsewhere)
    assert cli.out("audit", "export", played, **elsewhere) == cli.out("audit", "export", played)
    assert (cli.folder / "elsewhere/runs" / played / "run.json").exists()


def test_a_backup_of_a_damaged_database_is_not_called_done(cli, played):
    with closing(sqlite3.connect(cli.folder / "home/arena.db")) as database:
        database.executescript("DROP TRIGGER packs_no_delete; DELETE FROM packs WHERE partition = 0")
    assert "lacks events" in cli.error("db", "backup", "second", code=1)
    assert sorted(path.name for path in cli.folder.iterdir()) == ["arena.backup", "home"]


def test_a_backup_names_no_file_outside_the_home(cli, played):
    with zipfile.ZipFile(cli.folder / "arena.backup", "a") as packed:
        packed.writestr("home/../outside", "")
    assert "outside the home" in cli.error("db", "restore", "arena.backup", SEABATTLE_HOME="elsewhere")


@pytest.mark.parametrize("file", STORED, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_each_releases_backup_restores(file, tmp_path, request):
    is_embedded, report = file.stem == "sqlite", json.loads(file.with_suffix(".json").read_text())
    with Cli(tmp_path, {} if is_embedded else request.getfixturevalue("servers").fresh()) as cli:
        other = file.with_stem("postgres" if is_embedded else "sqlite")
        assert "SEABATTLE_DATABASE_URL" in cli.error("db", "restore", other)
        cli.run("db", "restore", file)
        export = cli.out("audit", "export", report["id"]).encode()
        assert cli.json("audit", "verify", "-", stdin=export)["moves"] == report["moves"]


def test_an_arena_refuses_to_play_without_its_key_until_that_is_changed_on_purpose(cli, played):
    old, seed = cli.out("audit", "key"), (cli.folder / "home/signing.key").read_text()
    (cli.folder / "home/signing.key").unlink()
    for command in (("match", "hunter", "random"), ("serve", "all", "--port", 0)):
        assert "db change-key" in cli.run(*command, code=1).stderr
        assert "db change-key" in cli.run(*command, code=1, SEABATTLE_SIGNING_KEY="ab" * 32).stderr
    assert "--yes" in cli.error("db", "change-key")
    assert cli.out("audit", "key") == old and not (cli.folder / "home/signing.key").exists()
    new = cli.out("db", "change-key", "--yes")
    assert cli.out("audit", "key") == new + old
    match = cli.json("match", "hunter", "random", "--games", 1)["id"]
    export = cli.out("audit", "export", match, "--proofs").encode()
    cli.run("audit", "verify", "-", "--key", new.strip(), stdin=export)
    assert "db change-key" in cli.error("match", "hunter", "random", code=1, SEABATTLE_SIGNING_KEY=seed)
    for _ in range(2):
        cli.run("db", "change-key", "--yes")
    assert len({path.read_text() for path in cli.folder.glob("home/signing.key*")}) == 3


def test_beside_a_stack_that_is_down_an_empty_embedded_arena_is_not_taken_for_it(cli):
    cli.run("bot", "list")
    (cli.folder / "home/stack").mkdir()
    for act in (("backup", "empty"), ("change-key", "--yes")):
        assert "stack up --no-services" in cli.error("db", *act)
