"""A term with marked details, which are then sought wherever they must not be."""

import os
import re
import subprocess
from itertools import product
from pathlib import Path

import httpx
import pytest

from tests.support.authors import BOT, SETTINGS, Student, bot, call
from tests.support.cli import rows_of
from tests.support.platforms import needs_sandbox
from tests.support.programs import postgres_program
from tests.support.services import SERVICES, running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

NAME, ID, ADDRESS, CODE = "Zephyrine Quillfeather", "90417733", "zq.marked@example.edu", "MARKED_LINE_OF_CODE"
MARKS = re.compile(f"zephyrine|quillfeather|{ID}|zq.marked|{CODE}".encode(), re.IGNORECASE)
ROSTER = (
    f"First name,Last name,ID number,Email address\n{NAME.replace(' ', ',')},{ID},{ADDRESS}\nBoris,Reed,7,\n"
)


def marked(number, ending=""):
    """It prints its marked line, and its file is named for her."""
    code = BOT.replace(b'"thinking"', f'"{CODE} {number}"'.encode()) + ending.encode()
    return {"quillfeather.py": code, "bot.toml": SETTINGS}


def every_anonymous_answer(arena, values):
    """Each route that the arena declares, with every mix of these values in its path."""
    for path, methods in arena.json("/openapi.json")["paths"].items():
        wanted = re.findall(r"{(\w+)}", path)
        for chosen in product(*(values.get(name, ["1"]) for name in wanted)) if "get" in methods else ():
            filled = path.format_map(dict(zip(wanted, chosen, strict=True)))
            yield filled, arena.get(filled, params={"proofs": True} if "export" in path else None)


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_nothing_private_is_shown_and_nothing_of_it_outlasts_erasing(kind, tmp_path, request):
    settings = request.getfixturevalue("servers").fresh() if kind == "postgres" else {}
    with running_arena(settings, tmp_path, [*SERVICES, "worker"] if settings else ["all"]) as arena:
        cli, organiser = arena.cli, arena.organiser_url
        given = rows_of(cli.out("bot", "add", "--from", cli.write("class.csv", ROSTER), "--arena", organiser))
        her, rival = (Student(arena, name, row["password"]) for name, row in given.items())
        call(organiser, "POST", "ladders", json={"name": "term", "rules": ["single-cell"], "max_games": 20})
        her.hand_in(marked(1))
        her.hand_in(marked(2, f"{CODE} is no Python"))
        her.hand_in(marked(3))
        kept = rival.hand_in(bot("the rival's own"))["version"]
        trial = call(her.url, "POST", f"bots/{her.name}/trials", json={"rival": "1", "rules": "single-cell"})
        form = {"bots": [f"@{her.name}", f"@{rival.name}"], "rules": ["single-cell"], "games": 2}
        final = call(organiser, "POST", "contest/tournaments", json=form)["id"]
        for played in (trial["id"], final):
            until(
                lambda played=played: (
                    arena.get(f"/api/tournaments/{played}").json().get("status") == "finished"
                )
            )
        until(lambda: any(row["bot"] == her.name and row["games"] for row in standings(arena)))
        until(lambda: MARKS.search(call(her.url, "GET", f"bots/{her.name}/logs/{final}-1")))
        assert MARKS.search(call(organiser, "GET", "contest/gradebook"))

        ids, games = [final, trial["id"], f"{final}-1", f"{trial['id']}-1"], [f"{final}-1"]
        values = {
            "id": ids,
            "game": games,
            "name": [her.name],
            "ladder": ["term"],
            "path": ["entries/000.p/1"],
        }
        answers = dict(every_anonymous_answer(arena, values))
        assert [path for path, answer in answers.items() if MARKS.search(answer.content)] == []
        for export in (f"/api/tournaments/{final}/export", "/api/ladders/term/export", "/api/bots"):
            assert her.name in answers[export].text

        if settings:
            dump = [postgres_program("pg_dump", settings), settings["SEABATTLE_DATABASE_URL"]]
            logged, stored = CODE.encode().hex().encode(), subprocess.check_output(dump)
            assert MARKS.search(stored) and logged in stored and files_with_marks(tmp_path / "worker-home")
            cli.run("bot", "erase", her.name, "--yes", "--arena", organiser)
            stored = subprocess.check_output(dump)
            assert not MARKS.search(stored) and logged not in stored
            until(lambda: files_with_marks(tmp_path / "worker-home") == [])
        else:
            holders = {
                path.relative_to(tmp_path / "home").parts[0] for path in files_with_marks(tmp_path / "home")
            }
            assert "builds" in holders and len(holders) > 1
            cli.run("bot", "erase", her.name, "--yes")
            assert files_with_marks(tmp_path / "home") == []
        assert [name for name in arena.processes if MARKS.search(arena.log(name).encode())] == []
        assert call(rival.url, "GET", f"bots/{rival.name}/versions/{kept}/files")
        until(lambda: her.name not in [row["bot"] for row in standings(arena)])
        assert cli.json("audit", "verify", f"{arena.url}/#/tournaments/{final}")["games"] == 2
        assert httpx.get(f"{her.url}/api/bots/{her.name}/versions", trust_env=False).status_code == 401


def standings(arena):
    return arena.json("/api/ladders/term")["standings"]


def files_with_marks(folder):
    def has_marks(path):
        try:
            return MARKS.search(path.name.encode() + path.read_bytes())
        except OSError:  # It is a folder, or has just been deleted.
            return False

    # A worker may be deleting folders meanwhile. `os.walk` passes over those, where `rglob` would raise.
    paths = (Path(top, name) for top, folders, files in os.walk(folder) for name in (*folders, *files))
    return list(filter(has_marks, paths))
