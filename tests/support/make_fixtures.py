"""`python -m tests.support.make_fixtures FOLDER` stores what this release writes, for later ones to open."""

import json
import re
import secrets
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.programs import postgres_program
from tests.support.programs_of_bots import small_rules
from tests.support.servers import private_servers, sql
from tests.support.services import SERVICES, running_arena
from tests.support.waiting import until

KEY = {"SEABATTLE_SIGNING_KEY": secrets.token_hex(32)}
# The command, which dies at the third shot of hunter's third game.
DYING = """
import os, seabattle_bots, seabattle_cli
fire, bots = seabattle_bots.Hunter.fire, set()
def dying(bot, view):
    bots.add(bot)
    return os._exit(9) if (len(bots), len(view.shots)) == (3, 2) else fire(bot, view)
seabattle_bots.Hunter.fire = dying
seabattle_cli.main()
"""
PAUSE = """
    INSERT INTO requests (partition, tournament, body) VALUES (-1, '{}', '{{"type":"tournament_paused"}}')
"""


@contextmanager
def new_arena(settings):
    with (
        tempfile.TemporaryDirectory() as folder,
        running_arena(settings | KEY, Path(folder), SERVICES if settings else ()) as arena,
    ):
        yield arena


def dump(arena, last_statement="SELECT 1"):
    env = arena.cli.env
    arena.cli.run("game", "list")  # Brings the projections up to date.
    for process in arena.processes.values():
        process.terminate()
        process.wait()
    if "SEABATTLE_DATABASE_URL" not in env:
        with closing(sqlite3.connect(arena.cli.folder / "home/arena.db")) as database:
            database.execute(last_statement)
            return "\n".join(database.iterdump()) + "\n"
    sql(env, last_statement)
    command = [
        postgres_program("pg_dump", env),
        "--no-owner",
        "--no-privileges",
        env["SEABATTLE_DATABASE_URL"],
    ]
    # Only some versions of psql know \restrict.
    return re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", subprocess.check_output(command, text=True))


def finished(arena, folder, kind):
    cli = arena.cli
    report = cli.out("match", "hunter", "random", "--games", 2, "--rules", small_rules(cli), "--json")
    (folder / f"{kind}.json").write_text(report)
    (folder / "public.key").write_text(cli.out("audit", "key"))
    if kind == "sqlite":
        (folder / "export.jsonl").write_text(cli.out("audit", "export", json.loads(report)["id"]))
    if kind == "postgres":
        until(lambda: sql(cli.env, "SELECT count(*) FROM packs") == 3)
    cli.run("db", "backup", folder.absolute() / f"{kind}.backup")
    (folder / f"{kind}.sql").write_text(dump(arena))


def unfinished(arena, folder, kind):
    cli, stored = arena.cli, {}
    if kind == "postgres":
        stored["password"] = urlsplit(cli.json("bot", "add", "ada", "--title", "Ада")["url"]).password
    cup = f'rules = "{small_rules(cli)}"\ngames = 5\nseed = 7\ncapacity = 1\nbots = ["hunter", "random"]'
    dying = cli.spawn("tournament", "run", cli.write("cup.toml", cup), program=[sys.executable, "-c", DYING])
    assert dying.wait() == 9
    (run,) = cli.folder.glob("home/runs/*/run.json")
    (folder / f"{kind}.json").write_text(
        json.dumps(stored | {"run.json": json.loads(run.read_text())}) + "\n"
    )
    (folder / f"{kind}.sql").write_text(dump(arena, PAUSE.format(run.parent.name)))


if __name__ == "__main__":
    target = Path(sys.argv[1])
    (target / "unfinished").mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, private_servers(Path(scratch)) as servers:
        for store, place in ((finished, target), (unfinished, target / "unfinished")):
            for database, settings in (("sqlite", {}), ("postgres", servers.fresh())):
                with new_arena(settings) as running:
                    store(running, place, database)
