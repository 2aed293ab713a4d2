"""The page's screens in headless Chromium, from the link to the content, with nothing in the cache."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser

# Each address, with something that is there once it has loaded.
SIGNS = {
    "file": "main button",
    "": "main a",
    "play": ".lobby",
    "games": ".listing td",
    "games/{game}": ".sheet",
    "tournaments": ".listing td",
    "tournaments/{match}": ".standings",
    "tournaments/{cup}": ".crosstable",
    "projector/{cup}": ".standings",
    "bots": "td",
    "bots/hunter": ".maps",
    "ratings": ".standings",
    "ladders/open": ".standings",
    "contests": "main td",
    "contests/term": "main h2",
    "my-bot/{student}": "#would-earn, #versions",
    "write/{student}": ".editor",
    "organiser/students?contest=term": "#class li",
    "organiser/hand-ins?contest=term&assignment=m1": "#desk",
    "organiser/tournaments?contest=term": "#plan",
    "organiser/gradebook?contest=term": "#grades td",
    "organiser/history?contest=term": "#history li",
    "organiser/disk?contest=term": "#disk table",
}


@contextmanager
def visitor() -> Iterator[Callable[[Mapping[str, str], str, str], float] | None]:
    """Give a function that times a screen, unless there is no browser."""
    with chromium() as browser:
        yield partial(_seconds_to, browser) if browser else None


@contextmanager
def chromium() -> Iterator["Browser | None"]:
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError:
        print("  The page is left out: it needs Playwright and Chromium, which `make test` installs.")
        yield None
        return
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=_chromium(), args=["--no-proxy-server"])
        except Error:
            print("  The page is left out: it needs Chromium, which `make test` installs.")
            yield None
            return
        yield browser


def _chromium() -> str | None:
    chosen = os.environ.get("SEABATTLE_TEST_CHROMIUM")
    return chosen or shutil.which("chromium-headless-shell") or shutil.which("chromium")


def _seconds_to(browser: "Browser", names: Mapping[str, str], token: str, screen: str) -> float:
    with browser.new_context() as context:
        url, page = names["url"], context.new_page()
        if screen.startswith(("organiser", "my-bot")):
            login = {"name": "organiser", "password": token}
            context.request.post(f"{url}/api/session", data=login, headers={"Origin": url})
        page.goto(f"{url}/#/{screen.format(**names)}", wait_until="commit")
        shown = page.wait_for_function(
            "sign => document.querySelector(sign) && performance.now()", arg=SIGNS[screen]
        )
        return float(shown.json_value()) / 1000
