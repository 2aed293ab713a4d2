"""What each released schema stored still opens and verifies. The fixtures are never made again."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.cli import ROOT, Cli
from tests.support.programs import postgres_program

FORMATS = sorted((ROOT / "tests/fixtures").iterdir())


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_an_old_database_opens_whole(kind, folder, tmp_path, request):
    settings = request.getfixturevalue("servers").fresh() if kind == "postgres" else {}
    with Cli(tmp_path, settings) as cli:
        if kind == "postgres":
            psql = [
                postgres_program("psql", settings),
                "-q",
                "-v",
                "ON_ERROR_STOP=1",
                "-f",
                folder / "postgres.sql",
            ]
            subprocess.run([*psql, settings["SEABATTLE_DATABASE_URL"]], check=True)
            cli.run("db", "upgrade")
        else:
            (tmp_path / "home").mkdir()
            with closing(sqlite3.connect(tmp_path / "home/arena.db")) as database:
                database.executescript((folder / "sqlite.sql").read_text())
        report = json.loads((folder / f"{kind}.json").read_text())
        export = cli.out("audit", "export", report["id"])
        key = (folder / "public.key").read_text().strip()
        assert (
            cli.json("audit", "verify", "-", "--key", key, stdin=export.encode())["moves"] == report["moves"]
        )
        assert report.items() <= cli.json("tournament", "status", report["id"]).items()
        assert len(cli.json("game", "list")["games"]) == report["games"]
        if kind == "sqlite":
            assert export == (folder / "export.jsonl").read_text()
            assert cli.json("match", "hunter", "random", "--games", 1)["games"] == 1
