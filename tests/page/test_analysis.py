"""A game's analysis on the page."""

import re

import pytest
from playwright.sync_api import expect

from seabattle_engine import cell_name
from tests.page.visiting import expect_alert

pytestmark = pytest.mark.slow


@pytest.fixture
def arena(site):
    return site


def played(arena, rules):
    match = arena.cli.json("match", "hunter", "random", "--rules", rules, "--games", 1, "--seed", "a")
    return f"{match['id']}-1", arena.json(f"/api/games/{match['id']}-1/analysis")


def expect_at(page, move):
    expect(page.locator(".place")).to_have_text(re.compile(f"^{move['seq']} /"))
    expect(page.locator(".judged")).to_contain_text(cell_name(move["shots"][0]["cell"]))


def test_one_press_gives_the_chances_the_marks_and_the_odds(visit, arena):
    game, analysis = played(arena, "traditional")
    moves = analysis["moves"]
    marked = [move for move in moves if move["shots"][0]["mark"]]
    page, fetched = visit(""), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{arena.url}/#/games/{game}")
    ask = page.get_by_role("button", name="Analyse the game")
    expect(ask).to_be_visible()
    assert [url.rpartition("/")[2] for url in fetched if "analysis" in url] == ["offer.js"]

    busy = {"detail": "", "code": "analyses_busy", "values": {}}
    page.route("**/api/games/*/analysis*", lambda route: route.fulfill(status=429, json=busy), times=1)
    ask.press("Enter")
    expect_alert(page, "waiting to be analysed")
    ask.press("Enter")
    expect(page.locator(".moves .chances")).to_have_count(len(moves))
    expect(page.locator(".moves .sign")).to_have_count(len(marked))

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_at(page, marked[-1])
    page.get_by_role("button", name="Next mark").click()
    expect_at(page, marked[0])
    shot, sheet = marked[0]["shots"][0], page.locator(".sheet").nth(1 - marked[0]["seat"])
    expect(page.locator(".judged")).to_contain_text(f"{cell_name(shot['best'])} had")
    x, y = shot["best"]
    expect(sheet.locator(".better")).to_have_attribute("d", re.compile(f"^M{20 * x + 10} {20 * y}l"))
    expect(sheet.locator(".heat path")).not_to_have_count(0)
    page.get_by_label("Odds on the boards").uncheck()
    expect(page.locator(".heat path")).to_have_count(0)

    wasted = next(move for move in marked if move["shots"][0]["mark"] == "wasted")
    page.get_by_title("random: No ship could be there").click()
    expect_at(page, wasted)
    box = page.locator(".chart").bounding_box()
    page.locator(".chart").click(position={"x": box["width"] * 30.5 / len(moves) - 1, "y": 20})
    expect_at(page, moves[30])
    expect(page).to_have_url(re.compile(rf"seq={moves[30]['seq']}&analysis=1$"))
    page.reload()
    expect_at(page, moves[30])


def test_each_cell_of_a_salvo_is_judged(visit, arena):
    game, analysis = played(arena, "salvo")
    move = analysis["moves"][9]
    page = visit(f"games/{game}?seq={move['seq']}&analysis=1")
    expect(page.locator(".judged .shot")).to_contain_text([cell_name(one["cell"]) for one in move["shots"]])
    expect(page.locator(".moves .chances").first.locator("> span")).to_have_count(5)


def test_where_there_are_no_odds_it_says_why(visit, arena):
    rules = arena.cli.write("crooked.toml", 'fleet = [{size = 7, count = 2, shape = "joined"}]')
    page = visit(f"games/{played(arena, rules)[0]}?analysis=1")
    expect(page.locator(".analysis")).to_contain_text("This fleet can lie in too many ways to weigh.")
    expect(page.locator(".judged")).to_contain_text("with no odds known")
    expect(page.get_by_label("Odds on the boards")).to_have_count(0)
