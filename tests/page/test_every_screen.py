"""What must hold on every screen: axe-core's rules, the keyboard, a phone's width, and Russian."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.classroom import NAMES
from tests.page.visiting import BOT, NARROW, expect_to_fit, hand_in, sign_in
from tests.support.cli import ROOT
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture
def arena(classroom):
    return classroom.arena


AXE = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""
# Whatever answers a click, yet is out of Tab's reach. A crosstable's cells and a board's have the arrow keys.
OUT_OF_REACH = """() => [...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
    .filter((one) => one.checkVisibility() && one.tabIndex < 0 && !one.closest(".crosstable, [role=grid]"))
    .map((one) => one.outerHTML)"""
WORDS = """() => {
    const copy = document.body.cloneNode(true);
    copy.querySelectorAll("code, pre, datalist, noscript, #offer dd").forEach((one) => one.remove());
    const labels = [...copy.querySelectorAll("[aria-label], [title]")]
        .map((one) => `${one.ariaLabel ?? ""} ${one.title ?? ""}`);
    const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) labels.push(walker.currentNode.data);
    return labels.join(" ");
}"""
# Bots, keys, files, programs and formats, which have the same names in both languages.
NAMED = """absent admiral api canvas classroom crasher csv early english forms git github google halted hasbro
    hunter java javascript late moodle node_modules organiser python random repeater rust salvo scrolled
    seeded shots sleeper small tar term tried venv zip bot cpp toml delete end enter home http utc
    ods seabattle xlsx"""


@pytest.fixture(scope="module")
def screens(classroom):
    """Each address, with something that is there once it has loaded."""
    arena = classroom.arena
    arena.cli.run("bot", "add", NAMES[0])
    arena.cli.run("ladder", "create", "term", "--rules", "small.toml", "--games", 4, "--max-games", 4)
    hand_in(arena, NAMES[0], {"bot.py": BOT})
    until(lambda: {"status": "resting", "versions": 4}.items() <= arena.json("/api/ladders/term").items())
    cups = {"swiss": classroom.swiss["id"], "knockout": classroom.knockout["id"]}
    match = arena.cli.json("match", "hunter", "random", "--rules", "small.toml", "--games", 10)["id"]
    return {
        "": ".channel .sheet",
        "play": ".lobby",
        "games": ".listing",
        f"games/{classroom.games(loser='repeater')[0]['id']}?seq=99": ".checkpoints button",
        f"games/{classroom.games(tournament=classroom.running[0], live=True)[0]['id']}?seq=1": ".lag button",
        "tournaments": ".listing",
        f"tournaments/{classroom.stopped}": ".stopped",
        f"tournaments/{cups['swiss']}": ".pairings",
        f"tournaments/{cups['knockout']}": ".bracket",
        f"tournaments/{match}": ".split",
        "bots": "td",
        "bots/repeater": ".maps",
        "ratings": ".standings",
        f"projector/{cups['swiss']}": ".sheet",
        f"projector/{cups['knockout']}?final": ".tally ~ * .sheet",
        "file": "main button",
        "ladders": "main form",
        "ladders/term": ".standings",
        f"ladders/term?bot={NAMES[0]}": ".plot",
        f"my-bot/{NAMES[0]}": "#places a",
        "organiser/students": "#class li",
        "organiser/hand-ins": "#desk",
        "organiser/tournaments": "#plan",
        "organiser/gradebook": "#grades td",
        f"sign-up/{arena.cli.json('contest', 'sign-up')['code']}": "main form",
    }


def place_at_random(page):
    page.locator(".tools button").nth(-2).click()
    expect(page.locator(".sheet .hull")).to_have_count(9)
    page.locator(".tools .main").click()
    expect(page.locator(".battle")).to_be_visible()


def each_screen(visit, arena, screens, **options):
    page = visit(**options)
    expect(page.locator("[name=password]")).to_be_visible()
    yield page, "signing in"
    sign_in(page, "organiser", arena.cli.out("organiser", "token").strip())
    expect(page.locator("[name=password]")).to_be_hidden()
    for route, sign in screens.items():
        page.evaluate(
            "route => new Promise(done => (onhashchange = done, location.hash = route))", f"#/{route}"
        )
        expect(page.locator(sign).last).to_be_visible()
        yield page, route
    page.goto(f"{arena.url}/#/play")
    page.locator(".lobby .main").click()
    expect(page.get_by_role("grid")).to_be_visible()
    yield page, "placing"
    place_at_random(page)
    yield page, "firing"
    arena.cli.run("tournament", "cancel", page.url.rpartition("/")[2])


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_nothing_serious_and_tab_reaches_everything(visit, arena, screens, theme, width):
    source, found = (ROOT / "node_modules/axe-core/axe.min.js").read_text(), {}

    def check(page, route):
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        found[route] = page.evaluate(AXE) + page.evaluate(OUT_OF_REACH)

    for page, route in each_screen(
        visit, arena, screens, color_scheme=theme, viewport={"width": width, "height": 800}
    ):
        check(page, route)
    assert {route: faults for route, faults in found.items() if faults} == {}


def test_in_russian_on_a_phone_nothing_is_english_or_too_wide(visit, arena, screens):
    english = {}
    for page, route in each_screen(visit, arena, screens, **NARROW):
        expect_to_fit(page)
        words = set(re.findall(r"(?<![\w#-])[a-z_]{3,}(?![\w-])", page.evaluate(WORDS).lower())) - set(
            NAMED.split()
        )
        english |= {route: words} if words else {}
    assert english == {}


def test_on_a_low_screen_a_guests_buttons_stay_in_view_while_she_fires(visit, arena):
    page = visit("play", viewport={"width": 360, "height": 420})
    page.locator(".lobby .main").click()
    expect(page.get_by_role("grid")).to_be_visible()
    place_at_random(page)
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator(".battle .tools").first).to_be_in_viewport(ratio=0.9)
    arena.cli.run("tournament", "cancel", page.url.rpartition("/")[2])
