"""From pressing Run to the first move: for one student on the screen, and for a whole class at once."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex
from statistics import median
from typing import TYPE_CHECKING, Any

from benchmarks.idle import served
from benchmarks.rig import Rig, timed
from benchmarks.screens import chromium
from benchmarks.table import at_most, row
from seabattle_runner.starter_files import starter_of
from seabattle_stack.daemon import wait_until

if TYPE_CHECKING:
    from playwright.sync_api import Browser

_STUDENTS, _SPREAD_SECONDS, _CLASS_SECONDS = 30, 10, 30
_GOALS = {"python": 1.5, "cpp": 4}
_PRESSES = 5
_PATIENCE_SECONDS = 300
_ON_THE_LADDER = 12
_A_NEW_MOVE = r"() => /[A-J]\d/.test(document.querySelector('#run .now:not(.old)')?.textContent)"
_CONTEST = 'name = "lab"\nzone = "UTC"\n[[assignments]]\nname = "main"\n'


def _own_line(language: str) -> str:
    """A comment that makes a draft new, so that no build comes from the cache."""
    return f"{'#' if language == 'python' else '//'} {token_hex(8)}\n"


class _Student:
    def __init__(self, rig: Rig, url: str, account: dict[str, str]) -> None:
        self.url, self.login = url, (account["name"], account["password"])
        self._http = rig.http

    def ask(self, method: str, path: str, **how: Any) -> Any:
        url = f"{self.url}/api/bots/{self.login[0]}/{path}"
        return self._http.request(method, url, auth=self.login, **how).raise_for_status().json()

    def write(self, language: str) -> None:
        start = {"base": self.ask("GET", "draft")["revision"], "language": language}
        (file,) = self.ask("PUT", "draft", json=start)["files"]
        change = {"path": file["path"], "text": _own_line(language) + file["text"], "base": file["revision"]}
        self._revision = self.ask("PATCH", "draft", json={"changes": [change]})["revision"]

    def run_to_first_shot(self) -> None:
        run = self.ask("POST", "draft/runs", json={"revision": self._revision, "rival": "hunter"})
        while run["status"] in ("waiting", "building"):
            run = self.ask("GET", f"draft/runs/{run['id']}", params={"after": run["status"]})
        self._game = f"{self.url}/api/games/{run['id']}-1"
        events = f"{self._game}/events?wait=20"
        if run["status"] != "started" or not wait_until(
            lambda: "shot_fired" in self._http.get(events).text, _PATIENCE_SECONDS
        ):
            raise SystemExit(f"a run did not play: {run}")

    def analyse_last_game(self) -> None:
        if not wait_until(lambda: self._http.get(f"{self._game}/analysis").is_success, _PATIENCE_SECONDS):
            raise SystemExit("a game was not analysed")

    def await_verdict(self) -> None:
        source = _own_line("python") + starter_of("python").read_text()
        number = self.ask("POST", "versions", params={"filename": "bot.py"}, content=source)["number"]
        if not wait_until(lambda: self.ask("GET", f"versions/{number}")["status"] == "accepted", 120):
            raise SystemExit("a starter was not accepted")


def run(rig: Rig) -> None:
    with served(rig) as (url, _), chromium() as browser:
        rig.run("contest", "create", rig.write("run.toml", _CONTEST), embedded=True)
        roster = rig.write("run.csv", "login\n" + "".join(f"writer{n}\n" for n in range(_STUDENTS + 1)))
        added = json.loads(
            rig.run("bot", "add", "--from", roster, "--contest", "lab", "--json", embedded=True)
        )
        other, *students = (_Student(rig, url, account) for account in added["bots"])
        other.await_verdict()
        row("a hand-in's verdict, with nothing else going on", timed(other.await_verdict), "s")
        _measure(browser, students, other)
        print(f"  and while a new ladder of {_ON_THE_LADDER + 1} hand-ins plays:")
        for student in students[:_ON_THE_LADDER]:
            student.await_verdict()
        rig.run("ladder", "create", "lab", "--contest", "lab", "--max-games", 10_000, "--json", embedded=True)
        wait_until(lambda: rig.http.get(f"{url}/api/ladders/lab").json()["games"], _PATIENCE_SECONDS)
        row("a hand-in's verdict", timed(other.await_verdict), "s")
        _measure(browser, students, other)
        if rig.http.get(f"{url}/api/ladders/lab").json()["status"] != "running":
            raise SystemExit("the ladder came to rest, so the last figures are those of a quiet arena")
        rig.run("ladder", "close", "lab", "--now", "--json", embedded=True)


def _measure(browser: "Browser | None", students: list[_Student], other: _Student) -> None:
    for language, goal in _GOALS.items():
        if browser:
            seconds = _on_the_screen(browser, other, language)
            at_most(f"{language}: from Run to the first move on the screen", median(seconds), goal, "s")
            row(f"  the slowest of {_PRESSES} presses", max(seconds), "s")
        _whole_class(students, other, language)
    row("the analysis of a game", median(timed(one.analyse_last_game) for one in students[:3]), "s")


def _on_the_screen(browser: "Browser", student: _Student, language: str) -> list[float]:
    """She types a line and presses at once, so the time has the saving of her draft in it."""
    student.write(language)
    with browser.new_context() as context:
        login, page = dict(zip(("name", "password"), student.login, strict=True)), context.new_page()
        context.request.post(f"{student.url}/api/session", data=login, headers={"Origin": student.url})

        def press() -> None:
            page.get_by_role("button", name="Run", exact=True).click()
            page.wait_for_function(_A_NEW_MOVE)

        student.run_to_first_shot()
        seconds = []
        for _ in range(_PRESSES):
            page.goto("about:blank")
            page.goto(f"{student.url}/#/write")
            page.locator("#run .now").evaluate("last => last.classList.add('old')")  # The last run's game.
            page.locator(".cm-content").press("Control+Home")
            page.keyboard.insert_text(_own_line(language))
            seconds.append(timed(press))
        return seconds


def _whole_class(students: list[_Student], other: _Student, language: str) -> None:
    """They use the page's requests without a browser each, whose drawing would take the arena's cores."""
    for student in students:
        student.write(language)
    began = time.perf_counter()

    def at(share: float, act: Callable[[], None]) -> tuple[float, float]:
        time.sleep(share * _SPREAD_SECONDS)
        return timed(act), time.perf_counter() - began

    with ThreadPoolExecutor(len(students) + 1) as pool:
        verdict = pool.submit(at, 0.8, other.await_verdict)
        shares = [number / len(students) for number in range(len(students))]
        waits, ends = zip(*pool.map(at, shares, (one.run_to_first_shot for one in students)), strict=True)
    what = f"  {len(students)} press within {_SPREAD_SECONDS} s: from the first press to the last move"
    at_most(what, max(ends), _CLASS_SECONDS, "s")
    row("  the longest wait among them", max(waits), "s")
    row("  the verdict of a hand-in that is sent meanwhile", verdict.result()[0], "s")
