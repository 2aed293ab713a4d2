"""The games a second of a class's ladder, beside psyleague's and beside one long match."""

import compileall
import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.ladder import hand_in_a_class
from benchmarks.rig import Rig, private_rig, timed
from benchmarks.table import at_least, in_turns, row

_STUDENTS = 12
_LEAGUE_GAMES, _MATCH_GAMES = 100, 500
_OPEN_SECONDS, _CLOSING_SECONDS = 120, 45


def run(_: Rig) -> None:
    # As pip does, since a clone may have no bytecode, and both sides start many Pythons.
    compileall.compile_dir(Path(__file__).parents[1] / "libs", quiet=1)
    with private_rig() as rig:  # Every hand-in of an arena joins its ladders, so this one has only ours.
        hand_in_a_class(rig, _STUDENTS)
        yardsticks = {"psyleague": league_of(rig), "one match": lambda: match_rate(rig)}
        league, match = in_turns(yardsticks, "games/s").values()
        ladder = row(
            f"a new ladder, until it rests or for {_OPEN_SECONDS} s", ladder_rate(rig, "term"), "games/s"
        )
        at_least("beside psyleague", ladder / league, 3)
        at_least("as a share of the match", ladder / match, 0.8)
        closing = row(f"its closing round, for {_CLOSING_SECONDS} s", closing_rate(rig, "term"), "games/s")
        row("beside psyleague", closing / league)
        row("as a share of the match", closing / match)


def league_of(rig: Rig) -> Callable[[], float]:
    """Set psyleague up with the class's bots, and give what measures its rate."""

    def psyleague(*args: object) -> None:
        command = [sys.executable, "-m", "psyleague.psyleague", *map(str, args)]
        subprocess.run(command, cwd=rig.folder, env=rig.env, stdout=subprocess.DEVNULL, check=True)

    psyleague("config")
    referee = shlex.join([sys.executable, "-P", str(Path(__file__).with_name("bare_referee.py"))])
    settings = {
        "n_workers": os.cpu_count(),
        "cmd_bot_setup": "cp %SRC%.py %DIR%/%NAME%.py",
        "cmd_play_game": f"{referee} %DIR%/%P1%.py %DIR%/%P2%.py",
    }
    config = (rig.folder / "psyleague.cfg").read_text()
    for key, value in settings.items():
        config = re.sub(f"(?m)^{key} = .*", f"{key} = {json.dumps(value)}", config)
    rig.write("psyleague.cfg", config)
    for number in range(_STUDENTS):
        psyleague("bot", "add", f"student{number}")
    return lambda: _LEAGUE_GAMES / timed(partial(psyleague, "run", "--silent", "--games", _LEAGUE_GAMES))


def match_rate(rig: Rig) -> float:
    """Both play many games at once, as two thirds of the class do. The command's start is not counted."""
    return float(_MATCH_GAMES / rig.match("@student1", "@student2", "--games", _MATCH_GAMES)["seconds"])


def _table(rig: Rig, ladder: str) -> dict[str, Any]:
    found: dict[str, Any] = rig.http.get(f"{rig.url()}/api/ladders/{ladder}").raise_for_status().json()
    return found


def _rate_until(rig: Rig, ladder: str, status: str, seconds: float) -> float:
    began, before = time.monotonic(), _table(rig, ladder)["games"]
    while (table := _table(rig, ladder))["status"] != status and time.monotonic() < began + seconds:
        time.sleep(0.5)
    return float((table["games"] - before) / (time.monotonic() - began))


def ladder_rate(rig: Rig, ladder: str, seconds: float = _OPEN_SECONDS) -> float:
    """Its short first matches count, as do the built-ins' games. Those of unfinished matches do not."""
    rig.run("ladder", "create", ladder, "--hand-ins-only")
    return _rate_until(rig, ladder, "resting", seconds)


def closing_rate(rig: Rig, ladder: str, seconds: float = _CLOSING_SECONDS) -> float:
    rig.run("ladder", "close", ladder)
    return _rate_until(rig, ladder, "closed", seconds)
