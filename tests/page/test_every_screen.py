"""What must hold on every screen: axe-core's rules, the keyboard, a phone's width, and Russian."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.classroom import NAMES
from tests.page.contests import assignments, call, plan
from tests.page.visiting import BOT, NARROW, expect_to_fit, hand_in, sign_in
from tests.support.cli import ROOT
from tests.support.contests import after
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
    json main ods seabattle xlsx ctrl esc tab sqlite"""


def contest_screens(arena):
    """A contest with an assignment at each stage, a team, staff, rulings, house rules, and a long title."""
    marks, title = {"above": {"random": 1, "hunter": 2}, "games": 6}, "Первые выстрелы по неподвижной цели"
    plan(
        arena,
        {"name": "m1", "title": title, "ladder": marks},
        {"name": "m2", "deadline": after(200_000)},
        {"name": "m3", "opens": after(300_000), "deadline": None, "ladder": marks},
        name="term",
        title="Алгоритмы и структуры данных, весенний семестр",
    )
    people = [{"name": "", "login": f"s{place}", "full_name": f"Ада Перо {place}"} for place in range(5)]
    ada, late, copier, *pair = (
        one["name"] for one in call(arena, "POST", "contest/students?contest=term", json=people)["passwords"]
    )
    team = call(arena, "POST", "contest/teams", json={"team": "Пара 1", "members": pair})["team"]["name"]
    for author in (ada, copier):
        hand_in(arena, author, {"bot.py": BOT})
    call(arena, "POST", "contest/close?contest=term&assignment=m1")
    until(lambda: assignments(arena, "term")["m1"]["status"] == "graded", 120)
    more = {"at": after(100_000), "reason": "Болезнь"}
    call(arena, "PUT", f"contest/students/{late}/deadline?assignment=m1", json=more)
    cup = {"title": "Финал семестра", "bots": [f"@{ada}", f"@{copier}", "random"], "format": "knockout"}
    final = call(arena, "POST", "contest/tournaments", json=cup | {"rules": ["single-cell"], "games": 2})[
        "id"
    ]
    until(lambda: arena.get(f"/api/tournaments/{final}").json().get("status") == "finished", 120)
    for ruling in (f"students/{copier}/disqualification", f"tournaments/{final}/annulment"):
        call(arena, "POST", f"contest/{ruling}?contest=term", json={"reason": "Списано"})
    call(arena, "POST", "contest/staff?contest=term", json={"name": "Вера Чернильная"})
    call(arena, "PUT", "contest/house-rules?contest=term", json={"text": "Пишите сами.\n" * 30})
    link = call(arena, "PUT", "contest/sign-up?contest=term", json={"approval": True})["code"]
    call(arena, "POST", f"sign-up/{link}", json={"name": "s9", "full_name": "Ждущая Перо"})
    return {
        "contests": "main td",
        "contests/term": "#rulings a",
        "contests/term?house-rules": ".house-rules",
        f"tournaments/{final}": ".struck",
        f"projector/{final}": ".struck-note",
        f"my-bot/{team}": "#team",
        f"my-bot/{copier}": "#disqualified",
        "organiser/jury?contest=term": "#rulings li",
        "organiser/staff?contest=term": "#staff li",
        "organiser/similar?contest=term": "#similar [role=status]",
        f"my-bot/{ada}": "#would-earn b",
        "organiser/new": ".luck:not(:empty)",
        "organiser/contest?contest=term": "#contest-form",
        "organiser/students?contest=term": "#applicants li",
        "organiser/gradebook?contest=term": "#grades td",
        "organiser/history?contest=term": ".ruling",
        "organiser/disk?contest=term": "#disk table",
        "organiser/doctor?contest=term": "#doctor .findings",
        f"sign-up/{link}": ".house-rules",
        "organiser/hand-ins?contest=term&assignment=m1": "#extensions li",
    }


@pytest.fixture(scope="module")
def screens(classroom):
    """Each address, with something that is there once it has loaded."""
    arena = classroom.arena
    arena.cli.run("bot", "add", NAMES[0])
    arena.cli.run("ladder", "create", "term", "--rules", "small.toml", "--games", 4, "--max-games", 4)
    hand_in(arena, NAMES[0], {"bot.py": BOT})
    until(lambda: {"status": "resting", "versions": 4}.items() <= arena.json("/api/ladders/term").items())
    rated = until(lambda: classroom.games(bot=NAMES[0], ladder="term"))[0]["id"]
    cups = {"swiss": classroom.swiss["id"], "knockout": classroom.knockout["id"]}
    match = arena.cli.json("match", "hunter", "random", "--rules", "small.toml", "--games", 10)["id"]
    return {
        "": ".channel .sheet",
        "play": ".lobby",
        "play?rival=@absent": ".withheld",
        "games": ".listing",
        f"games/{classroom.games(loser='repeater')[0]['id']}?seq=99": ".checkpoints button",
        f"games/{classroom.games(tournament=classroom.running[0], live=True)[0]['id']}?seq=1": ".lag button",
        f"games/{match}-1?seq=9&analysis=1": ".judged .shot",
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
        "guide": ".step ins",
        "ladders": "main form",
        "ladders/term": ".standings",
        f"ladders/term?bot={NAMES[0]}": ".plot",
        f"my-bot/{NAMES[0]}": "#places a",
        f"debug?bot={NAMES[0]}&ladder=term": ".debug .rows li",
        f"debug/{rated}?bot={NAMES[0]}&seq=5": ".steps li",
        "organiser/students?contest=main": "#class li",
        "organiser/hand-ins": "#desk",
        "organiser/tournaments": "#plan",
        "organiser/gradebook": "#grades td",
        f"sign-up/{arena.cli.json('contest', 'sign-up')['code']}": "main form",
    } | contest_screens(arena)


def place_at_random(page):
    page.locator(".tools button").nth(-2).click()
    expect(page.locator(".sheet .hull")).to_have_count(9)
    page.locator(".tools .main").click()
    expect(page.locator(".battle")).to_be_visible()


def writing(page, arena):
    page.goto(f"{arena.url}/#/write")
    expect(page.locator(".cm-content span").first).to_be_visible()
    yield page, "writing"
    page.locator("[name=rival]").select_option("random")
    page.locator("[name=rules]").select_option("single-cell")
    page.locator("#run-form .tools button").nth(2).click()
    expect(page.locator(".match-games button")).to_have_count(100, timeout=120_000)
    page.locator(".match-games button").first.click()
    expect(page.locator("#run .sheet").first).to_be_visible()
    yield page, "a run"
    page.locator("#run-form .tools button").last.click()
    expect(page.locator("#latest .accepted")).to_be_visible(timeout=120_000)
    yield page, "a verdict"
    page.route("**/draft?known=*", lambda route: route.abort())
    draft = f"bots/{page.locator('h1 small').inner_text().strip()}/draft"
    call(arena, "PATCH", draft, json={"changes": [{"path": "bot.py", "text": "# theirs", "base": 1}]})
    page.locator(".cm-content").press_sequentially("# hers")
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator(".conflict")).to_be_visible()
    yield page, "a conflict"
    page.goto(f"{arena.url}/#/write?version=1")
    expect(page.locator("#old .cm-content")).to_be_visible()
    yield page, "a version"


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
    page.locator("#desk button").first.click()
    expect(page.locator("dialog .losses p").first).to_be_visible()
    yield page, "a ruling"
    author = sign_in(visit("my-bot?password", **options), *arena.add_account())
    expect(author.locator(".secret")).to_be_visible()
    yield author, "a new password"
    yield from writing(author, arena)
    page.goto(f"{arena.url}/#/play?rival=random")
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
