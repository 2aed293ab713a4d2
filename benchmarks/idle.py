"""What an arena costs while nothing happens in it."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import httpx
import psutil

from benchmarks.rig import SERVICES, Rig, stop
from benchmarks.table import at_most, row
from seabattle_stack.daemon import wait_until

_STUDENTS = 12
_SECONDS = 30  # Each of the looks that need no news comes a whole number of times.
_PAGE_SECONDS, _PAGE_QUIET_SECONDS = 2, 30
_PATIENCE_SECONDS = 300
_CONTEST = """
name = "term"
zone = "UTC"
[[assignments]]
name = "m1"
deadline = "2999-01-01 12:00"
checks = [{ rival = "random", games = 4, wins = 2, points = 10 }]
"""
# What `pages/home.js` asks for.
_FRONT_PAGE = (
    "games?live=true&stopped=false&limit=10",
    "tournaments?limit=8",
    "games?live=false&limit=8",
    "ladders",
    "contests",
)


def run(rig: Rig) -> None:
    with served(rig) as (url, process):

        def measure(what: str, visit: Callable[[], None] = lambda: None) -> None:
            at_most(what, _shares([process], visit)[0], 0.01, "of a core")

        names = (*SERVICES, "worker")
        empty, *others = _shares([process, *map(rig.process, names)])
        for name, share in zip(names, others, strict=True):
            row(f"on the stack, the {name}", share, "of a core")
        at_most("an empty `serve all`", empty, 0.01, "of a core")
        add_a_class(rig, url)
        measure(f"with {_STUDENTS} hand-ins, a deadline and a ladder at rest")
        measure("and with the front page open", FrontPage(rig, url).poll)


@contextmanager
def served(rig: Rig) -> Iterator[tuple[str, psutil.Process]]:
    url = f"http://127.0.0.1:{(port := rig.stack.port('embedded'))}"
    process = rig.start("serve", "all", "--port", port, embedded=True, quiet=True)
    try:
        _await(lambda: rig.http.get(f"{url}/readyz").is_success)
        yield url, psutil.Process(process.pid)
    finally:
        stop(process)


def _await(condition: Callable[[], object]) -> None:
    def holds() -> bool:
        with suppress(httpx.TransportError):
            return bool(condition())
        return False

    if not wait_until(holds, _PATIENCE_SECONDS):
        raise SystemExit("the arena does not come to rest")


def add_a_class(rig: Rig, url: str) -> None:
    def get(path: str, **how: Any) -> Any:
        return rig.http.get(f"{url}/api/{path}", **how).raise_for_status().json()

    command = partial(rig.run, embedded=True)
    command("contest", "create", rig.write("idle.toml", _CONTEST))
    roster = rig.write("idle.csv", "login\n" + "".join(f"student{n}\n" for n in range(_STUDENTS)))
    accounts = json.loads(command("bot", "add", "--from", roster, "--contest", "term", "--json"))["bots"]
    command("bot", "new", "idle-starter")
    starter = (rig.folder / "idle-starter" / "bot.py").read_text()

    def hand_in(name: str, password: str) -> None:
        path, login, source = f"bots/{name}/versions", (name, password), f"{starter}# {name}\n"
        sent = rig.http.post(f"{url}/api/{path}?filename=bot.py", content=source, auth=login)
        sent.raise_for_status()
        _await(lambda: get(f"{path}/1", auth=login)["status"] == "accepted")

    for account in accounts:
        hand_in(account["name"], account["password"])
    command("ladder", "create", "idle", "--contest", "term", "--games", 2, "--max-games", 2, "--json")
    _await(lambda: (table := get("ladders/idle"))["status"] == "resting" and table["games"])


class FrontPage:
    """Makes the requests of the front page in a browser, but for those of the game that it replays."""

    def __init__(self, rig: Rig, url: str) -> None:
        self._http, self._url = rig.http, url
        self._seen, self._look_by = "", 0.0

    def _get(self, path: str) -> str:
        return self._http.get(f"{self._url}/api/{path}").raise_for_status().text

    def poll(self) -> None:
        if (mark := self._get("news")) != self._seen or time.monotonic() > self._look_by:
            self._seen, self._look_by = mark, time.monotonic() + _PAGE_QUIET_SECONDS
            for path in _FRONT_PAGE:
                self._get(path)


def _cpu_seconds(process: psutil.Process) -> float:
    """Of its whole tree, with the children that have ended."""
    seconds = 0.0
    for one in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(one.cpu_times()[:4])
    return seconds


def _shares(processes: list[psutil.Process], visit: Callable[[], None] = lambda: None) -> list[float]:
    """Each one's share of a core, once they have settled."""

    def over(seconds: int) -> list[float]:
        before, began = [_cpu_seconds(one) for one in processes], time.monotonic()
        for _ in range(seconds // _PAGE_SECONDS):
            visit()
            time.sleep(_PAGE_SECONDS)
        took = time.monotonic() - began
        return [(_cpu_seconds(one) - was) / took for one, was in zip(processes, before, strict=True)]

    _await(lambda: max(over(_PAGE_SECONDS)) < 0.1)
    over(_PAGE_SECONDS)
    return over(_SECONDS)
