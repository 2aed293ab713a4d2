"""The debugger's replay, from a hand-in's trial to each move's prints and heat map."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.visiting import MARKUP, NARROW, expect_to_fit, sign_in
from tests.support.authors import Student, call
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]
GAMES = 52
BOT = f"""import time
from seabattle_sdk import Bot

print("loaded")

class Mine(Bot):
    games_at_once = 128

    def fire(self, view):
        cell = view.unfired[0]
        print("aiming at", cell, {MARKUP!r})
        self.show({{(x, y): x + y / 10 for x, y in view.unfired}})
        time.sleep(0.5 * (view.opponent == "admiral"))
        if view.opponent == "hunter" and len(view.shots) == 8:
            return 1 / 0
        return cell

    def game_over(self, view):
        print("that was all")
"""
MOUNT = """async ([bot, game]) => {
    const { load } = await import("./static/loading.js");
    const { GameReplay } = await load("debugger/replay.js", ["forms", "debugger"]);
    const { htm, render } = await import("./static/kit/preact.js");
    const node = Object.assign(document.createElement("div"), { className: "forms" });
    node.style.maxWidth = "520px";
    document.querySelector("main").replaceChildren(node);
    render(htm`<textarea /><${GameReplay} bot=${bot} game=${game} />`, node);
}"""


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("debugger"), ["all"]) as running:
        until(lambda: running.json("/api/toolchains")["workers"])
        yield running


@pytest.fixture(scope="module")
def ada(arena):
    ada = Student(arena)
    ada.hand_in({"bot.py": BOT.encode(), "bot.toml": b'rules = ["traditional"]\n'})
    return ada


def tried(arena, ada, rival, games):
    trial = call(ada.url, "POST", f"bots/{ada.name}/trials", json={"rival": rival, "games": games})["id"]
    until(lambda: arena.get(f"/api/tournaments/{trial}").json().get("status") == "finished", 120)
    return trial


def test_every_game_of_a_trial_leads_to_each_moves_prints_and_map(visit, arena, ada):
    tried(arena, ada, "random", GAMES)
    page = sign_in(visit(), ada.name, ada.password)
    page.locator("#trials").get_by_role("link", name="Debug").first.click()
    expect(page.locator(".debug .rows > li")).to_have_count(50)
    page.get_by_role("link", name="More").click()
    expect(page.locator(".debug .rows > li")).to_have_count(GAMES - 50)
    page.get_by_role("link", name="Debug").last.click()
    expect(page.locator(".steps")).to_contain_text("that was all")
    page.get_by_role("button", name=re.compile("^Move 4:")).click()
    now = page.locator(".now")
    expect(now).to_contain_text(re.compile(r"Move 4: C1 .* ms"))
    expect(now.locator("pre")).to_have_text(f"aiming at (2, 0) {MARKUP}\n")
    expect(page.locator(".heat path")).to_have_count(98)
    expect(page.locator(".heat-legend")).to_have_text(re.compile(r"^0\.19\.9C1: 2$"))
    expect(page.locator(".hull")).to_have_count(9)  # Her own fleet, and not her rival's.

    expect(page).to_have_url(re.compile(r"&seq=\d+$"))
    page.reload()
    expect(now).to_contain_text("Move 4: C1")

    page.keyboard.press("ArrowRight")
    expect(now.locator("pre")).to_contain_text("(3, 0)")
    page.locator(".sheet[tabindex]").focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".reading")).to_have_text("D2: 3.1")
    expect(now.locator("pre")).to_contain_text("(3, 0)")

    page.get_by_role("link", name="As everybody sees it").click()
    expect(page.get_by_role("link", name=f"Debug {ada.name}")).to_be_visible()
    stranger = sign_in(visit(), *arena.add_account())
    expect(stranger.locator("#games")).to_be_visible()
    game = page.url.rpartition("/")[2].partition("?")[0]
    stranger.goto(f"{arena.url}/#/debug/{game}?bot={ada.name}")
    expect(stranger.get_by_role("alert").last).to_contain_text(ada.name)
    expect(stranger.locator("main")).not_to_contain_text("aiming")


def test_the_admirals_odds_take_the_place_of_her_map_while_she_asks_for_them(visit, arena, ada):
    game = f"{tried(arena, ada, 'random', 1)}-1"
    page = sign_in(visit(f"debug/{game}?seq=1"), ada.name, ada.password)
    page.get_by_role("button", name="Analyse the game").click()
    expect(page.locator(".chart")).to_be_visible()
    page.get_by_role("button", name=re.compile("^Move 4:")).click()
    expect(page.locator(".judged")).to_contain_text("C1")
    hers = page.locator(".foot .heat-legend")
    expect(hers).to_be_visible()
    page.get_by_label("Odds on the boards").check()
    expect(page.locator(".scales")).to_contain_text(re.compile(r"C1: [\d.]+%"))
    expect(hers).to_be_hidden()


def test_on_a_phone_a_crash_leads_to_its_line_and_a_touch_reads_a_cell(visit, arena, ada):
    game = f"{tried(arena, ada, 'hunter', 1)}-1"
    page = visit(f"debug/{game}?seq=1", has_touch=True, color_scheme="dark", **NARROW)
    sign_in(page, ada.name, ada.password)
    expect(page.locator(".now pre")).to_have_text("loaded\n")
    page.locator(".failure button").click()
    expect(page.locator(".now")).to_contain_text("ZeroDivisionError")
    version = ada.version(1)["version"]
    link = f"#/write/{ada.name}?file=bot.py&line=15&version={version}"
    expect(page.locator(".now a")).to_have_attribute("href", link)
    paper = page.locator(".sheet[tabindex] > .blank")
    side = paper.bounding_box()["width"]
    paper.tap(position={"x": side * 0.95, "y": side * 0.55}, force=True)
    expect(page.locator(".reading")).to_have_text("К6: 9,5")
    expect_to_fit(page)


def test_beside_an_editor_it_waits_for_its_game_and_leaves_her_keys_alone(visit, arena, ada):
    page = sign_in(visit(), ada.name, ada.password)
    expect(page.locator("#games")).to_be_visible()
    # The game is held back from the page, as if it had not begun.
    game, waits = f"{tried(arena, ada, 'random', 1)}-1", []
    page.route("**/events?*wait=*", lambda route: waits.append(route))
    page.evaluate(MOUNT, [ada.name, game])
    expect(page.get_by_text("Waiting for the game to begin")).to_be_visible()
    until(lambda: page.evaluate("0") or waits)
    waits[0].continue_()
    expect(page.locator(".latest").first).to_be_attached()
    page.locator("textarea").press_sequentially("a b")
    page.keyboard.press("End")
    expect(page.locator("textarea")).to_have_value("a b")
    expect(page.locator(".debugger .toggle")).to_have_text("Pause")
    expect(page.locator(".now")).to_contain_text("aiming at")
    page.locator(".now").click()
    page.keyboard.press("End")
    expect(page.locator(".now")).to_contain_text("that was all")


def test_a_live_game_shows_her_fleet_and_its_prints_come_when_it_ends(visit, arena, ada):
    page = sign_in(visit(), ada.name, ada.password)
    expect(page.locator("#games")).to_be_visible()
    trial = call(ada.url, "POST", f"bots/{ada.name}/trials", json={"rival": "admiral", "games": 1})["id"]
    page.evaluate(MOUNT, [ada.name, f"{trial}-1"])
    expect(page.locator(".hull")).to_have_count(9)
    expect(page.locator(".now")).to_contain_text(
        re.compile(r"Move \d+: .*\d{3} ms.*as soon as the game is over")
    )
    page.get_by_role("button", name="Pause").click()
    arena.cli.run("tournament", "cancel", trial)
    expect(page.locator(".now")).to_contain_text("aiming at")
    expect(page.locator(".heat path").first).to_be_visible()
