"""The spectators' page in real Chromium."""

import gzip
import json
import lzma
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from seabattle_engine import VARIANTS
from tests.support.cli import ROOT, of_type
from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.waiting import until

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"
SIGNED = ROOT / "tests/cases/signed-game.jsonl"
# The bot waits at two places, and between them has a command rejected and moves any Dutchman.
# It resigns the two long variants after that.
GATES = """
    moved = shots and (moved or prompt["want"] == "move_dutchman")
    passed = shots and passed
    if shots == 3: answer = json.dumps({"type": "fire", "cell": [77, 77]})
    second = not passed and shots > 6 and (moved or not prompt["rules"]["movable"]) and "cell" in answer
    if gate := "first" if shots == 2 else "second" if second else "":
        passed = second
        open(f"{gate}-{number}", "w").close()
        while not os.path.exists(gate): time.sleep(0.02)
        if second and prompt["rules"]["width"] > 10: answer = json.dumps({"type": "resign"})
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def cup(site):
    cli = site.cli
    own = cli.write("own.toml", f'name = "{MARKUP}"\nfleet = [{{size = 2, kind = "{MARKUP}"}}]\nwidth = 4')
    rules = [own, "traditional"]
    bots = ["anna=hunter", "random", "hunter"]
    text = f'title = "{MARKUP}"\nrules = {rules}\ngames = 1\nseed = 1\nbots = {bots}'
    report = cli.json("tournament", "run", cli.write("cup.toml", text))
    until(lambda: site.json(f"/api/tournaments/{report['id']}") == report)
    return report


class Viewer:
    def __init__(self, browser, url):
        self._browser, self._url = browser, url
        self.contexts, self.errors, self.requested, self.messages, self._responses = [], [], [], [], []
        self._bodies = []

    def open(self, route, host="127.0.0.1", **options):
        self.contexts.append(context := self._browser.new_context(**options))
        page = context.new_page()
        page.on("console", self._on_console)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requested.append(request.url))
        page.on("requestfinished", lambda request: self._responses.append(request))
        network = context.new_cdp_session(page)
        network.on(
            "Network.eventSourceMessageReceived", lambda message: self.messages.append(message["data"])
        )
        network.send("Network.enable")
        page.goto(f"{self._url.replace('127.0.0.1', host)}/#/{route}")
        return page

    def _on_console(self, line):
        # The page asks for these to learn whether there is a gateway, and this site has none.
        is_probe = line.location["url"].endswith(("/api/session", "/api/rivals"))
        if line.type in ("error", "warning") and not is_probe:
            self.errors.append(line.text)

    def received(self):
        """Every body and streamed message so far."""
        while self._responses:
            if (request := self._responses.pop()).resource_type != "eventsource":
                self._bodies.append(request.response().body())
        return b"".join(self._bodies).decode(errors="replace") + "".join(self.messages)


@pytest.fixture
def viewer(browser, site):
    yield (watching := Viewer(browser, site.url))
    for context in watching.contexts:
        with suppress(Error):
            context.close()
    assert not watching.errors
    assert {url.split("/")[2].partition(":")[2] for url in watching.requested} == {str(site.ports["query"])}


def to_the_end(page, events):
    expect(page.locator(".place")).to_contain_text(f"/ {len(events)}")
    page.keyboard.press("End")
    expect(page.locator(".place")).to_have_text(f"{len(events)} / {len(events)}")


def test_live_games_of_each_variant_outlast_a_restart_and_show_no_secret(site, viewer):
    cli = site.cli
    bots = json.dumps([echo_bot(cli, each=GATES), "hunter"])
    text = f"rules = {list(VARIANTS)}\ngames = 1\nseed = 2\nmove_ms = 200000\ncapacity = 5\nbots = {bots}"
    process, tournament = cli.begin("tournament", "run", cli.write("live.toml", text))
    games = [f"{tournament}-{number}" for number in range(1, 6)]

    def events(game):
        return site.json(f"/api/games/{game}/events")["events"]

    until(lambda: len(list(cli.folder.glob("first-*"))) == 5)
    pages = [viewer.open(f"games/{game}") for game in games]
    home = viewer.open("")
    expect(home.locator("#live tbody tr")).to_have_count(5)
    home.goto(f"{site.url}/#/file")
    for page in pages:
        expect(page.locator(".to-move h3")).to_have_text("mine")
        expect(page.locator(".to-move .clock")).to_contain_text("s left")
    assert not viewer.errors

    site.processes["query"].terminate()
    assert site.processes["query"].wait(5) == 0
    cli.write("first", "")
    expect(pages[0].locator("#offline")).to_be_visible()
    site.start("query")
    site.await_ready()
    until(lambda: len(list(cli.folder.glob("second-*"))) == 5)
    for page, game in zip(pages, games, strict=True):
        to_the_end(page, events(game))
        expect(page.locator(".proof")).to_have_attribute("data-status", "live")
        expect(page.get_by_label("Show fleets")).to_be_disabled()
        expect(page.locator(".hull, .voyage, #offline:visible")).to_have_count(0)
    _, salvo, land, _, dutchman = pages
    expect(salvo.locator(".count")).to_have_count(5 * len(of_type(events(games[1]), "salvo_fired")))
    expect(salvo.locator(".hit, .wreck")).to_have_count(0)
    expect(land.locator(".shore")).to_have_count(2)
    expect(land.locator(".fleet .plane")).to_have_count(8)
    expect(dutchman.locator(".moves")).to_contain_text("may have moved")
    expect(dutchman.locator(".fleet .hit")).to_have_count(len(of_type(events(games[4]), "dutchman_moved")))
    while_live = viewer.received()
    viewer.errors[:] = [error for error in viewer.errors if "Failed to load resource: net::ERR_" not in error]

    cli.write("second", "")
    cli.finish(process)
    for page in pages:
        expect(page.locator(".proof")).to_have_attribute("data-status", "holds")
    afterwards = viewer.received()
    for page, game in zip(pages, games, strict=True):
        history = cli.history(game)[:-1]
        to_the_end(page, history)
        assert page.eval_on_selector_all(".moves li", "all => all.map(li => li.value)") == [
            event["seq"] for event in reversed(history)
        ]
        expect(page.locator(".verdict")).to_contain_text(history[0]["players"][history[-1]["winner"]])
        secrets = [event["secret"] for event in history if "secret" in event]
        assert of_type(history, "command_rejected")[0]["hash"] in while_live
        assert all(secret["salt"] in afterwards and secret["salt"] not in while_live for secret in secrets)
    assert '"secret":' not in while_live and '"units":[' not in while_live
    expect(dutchman.locator(".voyage").first).to_be_visible()
    expect(land.locator(".sheet .tank")).to_have_count(8)


@pytest.mark.journey
def test_a_replay_by_keys_scrubbing_and_links(site, cup, viewer):
    game = f"{cup['id']}-2"
    history = site.cli.history(game)[:-1]
    page = viewer.open(f"games/{game}?seq=30")
    place = page.locator(".place")
    expect(place).to_have_text(f"30 / {len(history)}")
    hits = [shot for shot in of_type(history[:30], "shot_fired") if shot["result"] != "miss"]
    expect(page.locator(".sheet .hit")).to_have_count(len(hits))
    expect(page.locator(".hull")).to_have_count(0)
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft", "f"):
        page.keyboard.press(key)
    expect(page.locator(".hull")).to_have_count(18)
    page.wait_for_url("**?seq=31")
    page.get_by_role("slider").fill("12")
    expect(page.locator(".moves li")).to_have_count(12)
    page.locator(".moves a").nth(2).click()
    expect(page.get_by_text("Link to this move")).to_have_attribute("href", f"#/games/{game}?seq=10")
    page.get_by_label("Pace").select_option("60")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".verdict")).to_contain_text("wins (fleet destroyed)")
    expect(page.locator(".signer")).to_contain_text("this arena's key")
    with page.expect_download() as download:
        page.get_by_text("Download the export").click()
    assert download.value.path().read_text() == site.cli.out("audit", "export", game)


def test_a_file_is_replayed_and_a_forged_one_fails(site, cup, viewer):
    text, page = SIGNED.read_text(), viewer.open("file")
    lines = text.splitlines(keepends=True)
    receipt = json.loads(lines[-1])

    def choose(content, encoding="utf-8"):
        file = {"name": "game.jsonl", "mimeType": "text/plain", "buffer": content.encode(encoding)}
        page.locator("[type=file]").set_input_files(file)

    for forged, words in [
        (text.replace('"seq":9,', '"seq":9,"x":1,'), "Move 9: the hash does not match"),
        (text.replace("[[4,7]]", "[[4,8]]"), "Move 2: the secret does not match"),
        ("".join(lines[:6] + lines[7:]), "Move 7: an event is missing"),
        ("".join(lines[:50]), "cut off"),
        ("".join(lines[:-1]), "the receipt is missing"),
        (text.replace(receipt["signature"], receipt["signature"][::-1]), "signature is false"),
        (text.replace('"width":10', '"width":1000000000'), "no game that can be drawn"),
        (text.replace("anna", MARKUP), f"{MARKUP} vs boris"),
        ("".join(lines[:3]) + "{oops", "Line 4 is not"),
    ]:
        choose(forged)
        expect(page.locator("main")).to_contain_text(words)
        expect(page.locator("img, [data-status=holds]")).to_have_count(0)
    for encoding in ("utf-8-sig", "utf-16"):
        choose("")
        expect(page.get_by_role("alert")).to_contain_text("no game")
        choose(text.replace("\n", "\r\n"), encoding)
        expect(page.locator(".signer")).to_contain_text("The signer is unverified")
        expect(page.locator(".proof")).to_have_attribute("data-status", "foreign")
    choose(site.cli.out("audit", "export", cup["id"], "--proofs"))
    page.get_by_label("Game", exact=True).select_option(f"{cup['id']}-3")
    expect(page.locator(".signer")).to_contain_text("this arena's key")
    expect(page.locator(".inclusion")).to_have_attribute("data-status", "holds")


def test_a_compressed_file_is_replayed_within_the_limit(viewer):
    text, page = SIGNED.read_bytes(), viewer.open("file")
    packed = gzip.compress(text)
    for data, words in [
        (packed, "The signer is unverified"),
        (packed[:-1], "damaged or cut short"),
        (text, "The signer is unverified"),
        (packed[:-8] + bytes(4) + packed[-4:], "damaged or cut short"),
        (lzma.compress(text), "packed with xz"),
        (gzip.compress(bytes(100_000_001), 1), "unpacks to over 100 MB"),
    ]:
        page.locator("[type=file]").set_input_files({"name": "game.jsonl.gz", "mimeType": "", "buffer": data})
        expect(page.locator("main")).to_contain_text(words)


def test_without_cryptography_it_says_that_it_could_not_check(cup, viewer):
    expect(viewer.open(f"games/{cup['id']}-1", "lan.test").locator(".proof")).to_contain_text(
        "Could not check"
    )


def test_users_text_stays_text_on_every_page(site, cup, viewer):
    page, name = viewer.open(""), cup["id"]
    for route in (
        "",
        "tournaments",
        "games",
        f"tournaments/{name}",
        f"projector/{name}",
        f"games/{name}-1",
        "bots/anna",
    ):
        page.goto(f"{site.url}/#/{route}")
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
    policy = site.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    with pytest.raises(Error, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = 'x'")
    viewer.errors[:] = [error for error in viewer.errors if "TrustedHTML" not in error]


def test_the_front_page_asks_for_its_lists_only_when_there_is_news(site, cup, viewer):
    page = viewer.open("")

    def has_rested():
        page.wait_for_event("requestfinished", lambda request: request.url.endswith("/api/news"))
        asked = [url.rpartition("/")[2] for url in viewer.requested if url.endswith(("/news", "/contests"))]
        return asked[-3:] == ["news"] * 3

    until(has_rested)
    report = site.cli.json("match", "random", "hunter", "--games", 2)
    expect(page.locator(f'a[href="#/tournaments/{report["id"]}"]').first).to_be_visible(timeout=15_000)


def test_a_tournament_and_its_bots(site, cup, viewer):
    page = viewer.open(f"tournaments/{cup['id']}")
    expect(page.locator(".standings a")).to_have_text([row["bot"] for row in cup["standings"]])
    expect(page.locator(".error-bar")).to_have_count(3)
    expect(page.locator(".crosstable tbody tr")).to_have_count(3)
    page.locator(".standings").get_by_text("anna").click()
    expect(page.locator(".records tbody tr")).to_have_count(2)
    expect(page.locator(".hides .blot")).to_have_count(4 * 10 + 10 * 10)


def test_a_bracket_fills_and_the_projector_moves_on_by_itself(site, viewer):
    cli = site.cli
    bots = json.dumps(
        [
            echo_bot(cli, "slow", each='while not os.path.exists("final"): time.sleep(0.02)'),
            "hunter",
            "random",
        ]
    )
    text = f'format = "knockout"\nrules = "{small_rules(cli)}"\ngames = 1\nmove_ms = 99999\nbots = {bots}'
    process, tournament = cli.begin("tournament", "run", cli.write("ko.toml", text))
    until(lambda: site.json("/api/games", tournament=tournament, bot="slow")["games"])
    page, projector = viewer.open(f"tournaments/{tournament}"), viewer.open("projector")
    expect(page.locator(".tie .winner")).to_have_count(2)
    expect(projector.locator(".caption")).to_contain_text(f"{tournament}-2")
    projector.get_by_label("Pace").select_option("60")
    cli.write("final", "")
    expect(page.locator(".tie .winner")).to_have_count(3)
    expect(projector.locator(".caption")).to_contain_text(f"{tournament}-1")
    expect(projector.locator(".champion")).to_contain_text(cli.finish(process)["leader"])


def test_russian_dark_and_on_a_phone(site, cup, viewer):
    phone = {"locale": "ru-RU", "color_scheme": "dark", "viewport": {"width": 360, "height": 700}}
    page = viewer.open(f"games/{cup['id']}-2?seq=40", **phone)
    expect(page.locator(".moves")).to_contain_text("мимо")
    expect(page.locator(".sheet .label").nth(1)).to_have_text("Б")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 26, 43)")
    page.get_by_label("Буквы столбцов").select_option("latin")
    page.get_by_label("Тема").select_option("light")
    page.reload()
    expect(page.locator(".sheet .label").nth(1)).to_have_text("B")
    expect(page.locator("body")).to_have_css("background-color", "rgb(251, 250, 243)")
    for route in (f"games/{cup['id']}-1", "", f"tournaments/{cup['id']}", "bots/anna", "bots"):
        page.goto(f"{site.url}/#/{route}")
        expect(page.locator("main :is(h1, h2):visible").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, route


def test_my_bot_says_that_an_arena_without_a_gateway_only_shows(site, browser):
    with browser.new_page() as page:
        page.goto(f"{site.url}/#/my-bot")
        expect(page.get_by_role("alert")).to_contain_text("This address only shows games")
