"""A ladder beside slow bots and on a busy machine, and the forecast of its closing round."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from benchmarks.ladder import hand_in_a_class
from benchmarks.rig import Rig, private_rig, timed
from benchmarks.table import at_least, at_most, row

_QUICK, _SLOW = 12, 4
_HOGS, _BUSY_SECONDS = 40, 120
_PATIENCE_SECONDS = 7200
_HALF_A_SECOND = """
import time
from seabattle_sdk import Bot

class MyBot(Bot):
    games_at_once = 128

    def fire(self, view):
        time.sleep(0.5)
        beside = [cell for hit in view.hits for cell in view.neighbours(hit)]
        return self.random.choice(beside or view.unfired)
"""
Row = dict[str, Any]


class _Watched:
    def __init__(self, rig: Rig, name: str) -> None:
        rig.run("ladder", "create", name, "--hand-ins-only")
        self._rig, self._name, self._began = rig, name, time.monotonic()
        self.rated_after: dict[str, float] = {}

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def until(self, condition: Callable[[Row], object]) -> Row:
        while self.seconds < _PATIENCE_SECONDS:
            table: Row = self._rig.http.get(f"{self._rig.url()}/api/ladders/{self._name}").json()
            for one in table["standings"]:
                if one["elo"] is not None:
                    self.rated_after.setdefault(one["bot"], self.seconds)
            if condition(table):
                return table
            time.sleep(0.5)
        raise SystemExit(f"the ladder {self._name} does not get on")

    def rate_of_the_quick(self) -> float:
        """Their games a second, until they are all settled."""
        table = self.until(lambda found: all(one["settled"] for one in _of(found, "student")))
        return float(sum(one["games"] for one in _of(table, "student")) / self.seconds)


def _of(table: Row, kind: str) -> list[Row]:
    return [one for one in table["standings"] if one["bot"].startswith(kind)]


def _close(rig: Rig, ladder: str, games: int) -> None:
    command = ("ladder", "close", ladder, "--games", games, "--json")
    forecast = json.loads(rig.run(*command, "--dry-run"))
    took = row(
        f"a closing round of {forecast['games']:,} games", timed(lambda: rig.run(*command, "--wait")), "s"
    )
    at_most(
        "its forecast is off by a factor of", max(took / forecast["seconds"], forecast["seconds"] / took), 1.5
    )


def _on_a_busy_machine(rig: Rig) -> None:
    ladder, playing = _Watched(rig, "busy"), list[int]()
    ladder.until(lambda table: table["matches"] > _QUICK)
    with ExitStack() as hogs:
        for _ in range(_HOGS):
            hog = hogs.enter_context(
                subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True)
            )
            hogs.callback(hog.kill)
        end = ladder.seconds + _BUSY_SECONDS
        while ladder.seconds < end:
            playing.append(ladder.until(bool)["playing"])
            time.sleep(1)
    at_most(f"matches in play beside {_HOGS} busy processes, at most", max(playing), 12)
    row("and at the end of that time", playing[-1])
    rig.run("ladder", "close", "busy", "--now")


def run(_: Rig) -> None:
    with private_rig() as rig:  # Every hand-in of an arena joins its ladders, so this one has only ours.
        _measure(rig)


def _measure(rig: Rig) -> None:
    hand_in_a_class(rig, _QUICK)
    alone = row(f"{_QUICK} quick bots alone", _Watched(rig, "alone").rate_of_the_quick(), "games/s")
    _close(rig, "alone", 1000)
    _on_a_busy_machine(rig)
    rig.run("ladder", "create", "checks")  # So that the slow ones are checked under its rules alone.
    rig.run("ladder", "pause", "checks")
    for number in range(_SLOW):
        rig.run("bot", "add", f"slow{number}", "--json")
        rig.run("bot", "submit", rig.write("slow.py", _HALF_A_SECOND), "--as", f"slow{number}", "--json")
    ladder = _Watched(rig, "mixed")
    beside = row(f"beside {_SLOW} that take half a second for a shot", ladder.rate_of_the_quick(), "games/s")
    at_least("what they keep of their share", beside / (alone * _QUICK / (_QUICK + _SLOW)), 0.8)
    slow = _of(ladder.until(lambda table: table["status"] == "resting"), "slow")
    at_most(
        "the last slow one has a rating after", max(ladder.rated_after[one["bot"]] for one in slow), 120, "s"
    )
    at_most("the ladder rests after", ladder.seconds, 3600, "s")
    row("the fewest games of a slow one", min(one["games"] for one in slow))
    _close(rig, "mixed", 4)
