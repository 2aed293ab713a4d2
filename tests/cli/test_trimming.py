"""The home's `runs` stays within its limits."""

import os
import time

import pytest

from seabattle_protocol import limits
from seabattle_runner.entrants import Entrant
from seabattle_service.tasks import poll
from seabattle_tournaments.saved_runs import Run, log_path, run_folder
from seabattle_tournaments.trimming import KeptLog, trim, trimming
from tests.support.cli import Cli

TALKER = """
    from seabattle_sdk import Bot

    class Talker(Bot):
        def fire(self, view):
            print("thinking")
            return view.unfired[0]
"""


def aged(path, days, size=None):
    """A file that is given a size takes no room, since it is one hole."""
    path.touch()
    if size:
        os.truncate(path, size)
    os.utime(path, (then := time.time() - days * 86_400, then))
    return path


def logged(home, game, days, remark=None):
    (log := KeptLog(home, game, "ada")).write(b"thinking\n")
    if remark:
        log.note(remark)
    log.close()
    return aged(log_path(home, game, "ada"), days)


async def test_logs_are_dropped_while_a_match_is_played_and_chatter_displaces_no_trouble(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "LOCAL_LOGS_BYTES", 3 * 4096)
    monkeypatch.setattr(limits, "TROUBLE_LOGS_BYTES", 4096)
    monkeypatch.setattr(limits, "RUNS_TRIMMED_EVERY_BYTES", 8 * 4096)
    async with trimming(tmp_path):
        older, crash = (
            logged(tmp_path, f"{cup}-1", days, "it died") for cup, days in (("old", 99), ("cup", 50))
        )
        logs = [logged(tmp_path, f"cup-{number}", 20 - number) for number in range(2, 8)]

        async def is_trimmed():
            return (tmp_path / "runs.dropped").exists()

        assert await poll(is_trimmed, 30)
        assert [one.exists() for one in logs] == [False] * 3 + [True] * 3
        assert crash.exists() and not older.parent.exists()
        logged(tmp_path, "cup-9", 0)
    assert logs[3].exists()  # Too little has come since for another look at every file.


async def test_only_what_is_over_loses_its_copies_and_its_run(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RUN_COPIES_BYTES", 2 * 4096)
    monkeypatch.setattr(limits, "RUNS", 3)
    ages = {"new": 1, "recent": 2, "older": 3, "oldest": 4, "paused": 5, "class": 6}
    for name, days in ages.items():
        Run(name, "seed", [Entrant("ada", "./", label="Ada L" if name == "class" else None)]).save(tmp_path)
        for file in ("run.json", "ada.zip"):
            aged(run_folder(tmp_path, name) / file, days, 100 if file == "ada.zip" else None)

    async def is_over(tournament):
        return tournament != "paused"

    await trim(tmp_path, is_over)
    left = {folder.name: len(list(folder.iterdir())) for folder in (tmp_path / "runs").iterdir()}
    assert left == {"new": 2, "recent": 2, "older": 1, "paused": 2, "class": 1}


def test_a_match_makes_room_and_a_dropped_log_says_so(tmp_path):
    with Cli(tmp_path) as cli:
        home, match = tmp_path / "home", ("match", f"ada={cli.write('talker.py', TALKER)}:Talker", "random")
        first = cli.json(*match, "--games", 2)["id"]
        aged(log_path(home, f"{first}-1", "ada"), 0, limits.LOCAL_LOGS_BYTES)
        Run("elsewhere", "seed", []).save(home)
        for days, name in enumerate((first, "elsewhere"), 2):
            aged(run_folder(home, name) / "big.zip", days, limits.RUN_COPIES_BYTES)
        Run("newer", "seed", []).save(home)
        aged(run_folder(home, "newer") / "small.zip", 1, 100)
        aged(home / "runs.tally", 0, limits.RUNS_TRIMMED_EVERY_BYTES // 4096)
        second = cli.json(*match, "--games", 2)["id"]
        assert "thinking" in cli.out("game", "log", f"{second}-1", "ada")
        assert "have been dropped" in cli.run("game", "log", f"{first}-1", "ada").stderr
        assert not cli.run("game", "prompts", f"{first}-1", "--seat", "ada").stderr  # Its seed is kept.
        assert {path.parent.name for path in home.glob("runs/*/*.zip")} == {"newer", "elsewhere"}


@pytest.mark.slow
def test_a_rerun_says_that_its_copy_is_gone(tmp_path):
    with Cli(tmp_path) as cli:
        played = cli.json(
            "match", f"ada={cli.write('talker.py', TALKER)}", "random", "--games", 2, "--sandbox"
        )["id"]
        (run_folder(tmp_path / "home", played) / "ada.zip").unlink()
        assert "dropped to make room" in cli.error("audit", "rerun", f"{played}-1", "--seat", "ada")
