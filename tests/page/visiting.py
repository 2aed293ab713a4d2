"""What the tests of the screens behind a sign-in share."""

import httpx
from playwright.sync_api import expect

from seabattle_runner.hand_ins.archives import pack
from tests.support.platforms import skip_off_linux

MARKUP = "<img src=x onerror=alert(1)>"
SETTINGS = b'rules = ["single-cell"]\n'
BOT = f"""from seabattle_sdk import Bot

class Mine(Bot):
    games_at_once = 8

    def fire(self, view):
        print("{MARKUP}")
        return view.unfired[0]
""".encode()
FILES = {"bot.py": BOT, "bot.toml": SETTINGS}
NARROW = {"locale": "ru-RU", "viewport": {"width": 360, "height": 700}}
POLL_MS = 2000
expect.set_options(timeout=30_000)


def sign_in(page, name, password):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(password)
    page.keyboard.press("Enter")
    return page


def pick(page, files):
    with page.expect_file_chooser() as chooser:
        page.locator(".drop .main").press("Enter")
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])


def drop(page, path):
    """As from a file manager, and beside the zone."""
    expect(page.locator(".drop")).to_be_visible()
    mouse, data = (
        page.context.new_cdp_session(page),
        {"items": [], "files": [str(path)], "dragOperationsMask": 1},
    )
    for step in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": step, "x": 5, "y": 200, "data": data})


def expect_alert(page, words):
    expect(page.get_by_role("alert").filter(has_text=words)).to_be_visible()


def expect_to_fit(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def hand_in(arena, name, files):
    skip_off_linux("a sandbox")
    url = f"{arena.organiser_url}/api/bots/{name}/versions"
    httpx.post(url, params={"filename": "bot.zip"}, content=pack(files), trust_env=False).raise_for_status()
