"""How the spectators' screens refresh, refuse, scroll and name things, in real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.page.classroom import NAMES, cup_file
from tests.page.test_a_class import expect_games, ids_in
from tests.page.visiting import NARROW, expect_alert, expect_to_fit
from tests.support.waiting import until

pytestmark = pytest.mark.slow

SIGN = "one => getComputedStyle(one, '::before').content"


@pytest.fixture
def arena(classroom):
    return classroom.arena


def play_match(arena, *bots):
    cup = arena.cli.json("match", *bots, "--games", 1)["id"]
    until(lambda: arena.json("/api/games", tournament=cup, live=False)["games"])
    return cup


@pytest.mark.parametrize("kind", ["games", "tournaments", "bots"])
def test_show_brings_what_is_new(arena, visit, kind):
    page = visit(kind)
    expect(page.locator("main td a").first).to_be_visible()
    cup = play_match(arena, f"a-new-{kind}=random", "hunter")
    until(lambda: arena.get(f"/api/bots/a-new-{kind}").is_success)
    new = page.locator(f"main td a[href*='{'a-new-bots' if kind == 'bots' else cup}']")
    expect(new).to_have_count(0)
    page.get_by_role("button", name="Show").click()
    new.click()
    expect(page.locator(".filters")).to_have_count(0)
    page.go_back()
    expect(new).to_be_visible()


def test_bots_are_found_by_title_and_each_list_has_its_own_words_for_nothing(arena, visit):
    arena.cli.run("bot", "add", "titled", "--title", "Грозный Ёж")
    page = visit("bots")
    box, status = page.get_by_label("Part of a name"), page.locator("main [role=status]")
    box.fill("ГРОЗНЫЙ еж")
    box.press("Enter")
    expect(page.locator("main td a")).to_have_text(["titled"])
    box.fill("Кракен")
    box.press("Enter")
    expect(status).to_have_text("No bot has this in its name or title.")
    for route, words in [
        ("tournaments?ladder=none", "No tournament fits these filters."),
        ("tournaments?status=lost", "cannot use this: status"),
        ("games?limit=0", "cannot use this: limit"),
    ]:
        page.goto(f"{arena.url}/#/{route}")
        expect(status).to_contain_text(words)


def test_only_what_is_missing_is_called_so(classroom, arena, visit):
    page = visit("games/none-1")
    expect_alert(page, "no such page")
    page.goto(f"{arena.url}/#/ratings?rules={'x' * 200}")
    expect_alert(page, "cannot use this: rules")
    # As a proxy in front of the arena might answer.
    page.route("**/api/bots**", lambda route: route.fulfill(status=403, body="<h1>Forbidden</h1>"))
    for route in ("bots", "bots/hunter"):
        page.goto(f"{arena.url}/#/{route}")
        expect(page).to_have_title(re.compile("^hunter" if "/" in route else "^Sea"))
        expect_alert(page, "refused: HTTP 403")
    problem = json.dumps({"detail": "the disk is full"})
    page.route("**/api/ratings**", lambda route: route.fulfill(status=503, body=problem))
    page.goto(f"{arena.url}/#/ratings")
    expect(page.locator("#offline")).to_contain_text("in trouble: the disk is full")


def test_a_link_is_not_undone_by_the_address_of_a_move(classroom, visit):
    game = classroom.games(tournament=classroom.swiss["id"])[0]["id"]
    page = visit(f"games/{game}?seq=5")
    expect(page.locator(".place")).to_contain_text("5 /")
    # The timer that a step sets falls due after the link has changed the address, and before `hashchange`.
    page.evaluate("""() => {
        const [real, due] = [setTimeout, []];
        window.setTimeout = (act) => due.push(act);
        document.querySelector("[aria-label^='A move on']").click();
        window.setTimeout = real;
        document.querySelector("nav [href='#/ratings']").click();
        due[0]();
    }""")
    expect(page.get_by_role("heading", name="Ratings")).to_be_visible()
    page.go_back()
    expect(page.locator(".place")).to_contain_text("6 /")


def test_a_file_keeps_its_game_and_move_over_a_change_of_letters_or_language(classroom, arena, visit):
    cup, page = classroom.faults["id"], visit("file")
    data = arena.get(f"/api/tournaments/{cup}/export").content
    page.locator("[type=file]").set_input_files({"name": "cup.jsonl", "mimeType": "", "buffer": data})
    chosen = page.locator("main > p select")
    (game,) = chosen.select_option(index=2)
    page.get_by_role("slider").fill("4")
    page.get_by_role("checkbox").check()
    for setting, value in (("#columns", "cyrillic"), ("#language", "ru")):
        page.locator(setting).select_option(value)
        expect(page.locator(".sheet .label").nth(1)).to_have_text("Б")
        expect(chosen).to_have_value(game)
        expect(page.locator(".place")).to_contain_text(re.compile("^4 /"))
        expect(page.get_by_role("checkbox")).to_be_checked()


def test_a_game_keeps_its_fleets_shown_over_a_change_of_language(classroom, visit):
    page = visit(f"games/{classroom.games(loser='repeater')[0]['id']}?seq=2")
    page.get_by_role("checkbox").check()
    page.locator("#language").select_option("ru")
    expect(page.get_by_role("link", name="Партии")).to_be_visible()
    expect(page.get_by_role("checkbox")).to_be_checked()


def test_ratings_of_a_ruleset_that_nobody_has_played_name_it(classroom, visit):
    expect(visit("ratings?rules=<i>salvoo").locator("main")).to_contain_text(
        "No rated game has been played under “<i>salvoo”."
    )


@pytest.mark.parametrize("screen", [NARROW, {"viewport": {"width": 1280, "height": 720}}])
def test_a_crosstables_headings_stay_in_view(classroom, visit, screen):
    page = visit(f"tournaments/{classroom.swiss['id']}", **screen)
    row = page.locator(".crosstable tbody tr").nth(37)
    row.locator("td").last.scroll_into_view_if_needed()
    page.locator(".scrolls:has(.crosstable)").evaluate("one => one.scrollIntoView({block: 'end'})")
    is_on_top = """one => {
        const { x, y, width, height } = one.getBoundingClientRect();
        return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    cells = row.locator("td")
    for part in (page.locator(".crosstable th").last, cells.nth(0), cells.nth(1), cells.last):
        assert part.evaluate(is_on_top)
    expect_to_fit(page)
    spare = "all => all[0].closest('td').offsetWidth - Math.max(...all.map(one => one.offsetWidth))"
    assert page.locator(".crosstable .wraps").evaluate_all(spare) < 30


def test_what_scrolls_sideways_says_so(classroom, arena, visit):
    page = visit("", **NARROW)
    for route, part in ((f"tournaments/{classroom.knockout['id']}", ".round"), ("bots/sleeper", ".records")):
        page.goto(f"{arena.url}/#/{route}")
        box = page.locator(f".scrolls:has({part})")
        until(lambda box=box: '"листайте вбок →"' in box.evaluate(SIGN), 20)
        box.evaluate("one => (one.scrollLeft = one.scrollWidth)")
        until(lambda box=box: '"← листайте вбок"' in box.evaluate(SIGN))
    page.set_viewport_size({"width": 1600, "height": 900})
    until(lambda: box.evaluate(SIGN) == "none")


def test_no_word_is_broken_in_a_ties_box(classroom, visit):
    page = visit(f"tournaments/{classroom.knockout['id']}", **NARROW)
    notes = page.locator(".tie .note span")
    expect(notes.first).to_contain_text(re.compile("переигровкой|посеву"))
    broken = """all => all.flatMap(({firstChild: text}) => [...text.data.matchAll(/\\S+/g)].filter(word => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(String))"""
    assert notes.evaluate_all(broken) == []


def test_a_records_losses_lead_to_those_games(classroom, arena, visit):
    page = visit("bots/sleeper")
    dutchman = page.locator(".records tr", has_text="Flying Dutchman")
    dutchman.get_by_role("link", name="out of time: 1").click()
    expect_games(page, classroom.games(loser="sleeper", rules="flying-dutchman"))
    expect(page.get_by_label("In the records")).to_have_value("counted=true")
    page.goto(f"{arena.url}/#/bots/{NAMES[0]}")
    expect(page.locator(".records")).to_be_visible()
    for place in range(page.get_by_title("Losses").count()):
        link = page.get_by_title("Losses").nth(place)
        losses = int(link.inner_text().split()[-1])
        link.click()
        until(lambda losses=losses: page.locator(".filters").count() and len(ids_in(page)) == losses)
        page.go_back()
    assert place >= 2


@pytest.mark.parametrize(
    ("bots", "words", "kind"),
    [(2, "First place is shared: level-0, level-1", "match"), (4, "shared by 4 bots", "round robin")],
)
def test_a_shared_first_place_and_a_match_are_called_so(arena, visit, bots, words, kind):
    # Whoever fires first wins, and each does so once against each rival.
    rules = arena.cli.write("one.toml", "width = 2\nheight = 2\nfleet = [{size = 4, shape = 'joined'}]")
    entrants = [f"level-{number}=random" for number in range(bots)]
    cup = arena.cli.json("tournament", "run", cup_file(arena.cli, kind, entrants, games=2, rules=rules))
    assert {row["rank"] for row in cup["standings"]} == {1}
    page = visit("tournaments")
    for route in ("tournaments", "projector"):
        page.goto(f"{arena.url}/#/{route}/{cup['id']}")
        expect(page.locator("body")).to_have_attribute("data-page", route)
        expect(page.locator(".champion")).to_contain_text(words)
        expect(page.locator(".progress")).to_contain_text(f"finished · {kind} ·")
    if bots > 2:
        page.goto(f"{arena.url}/#/projector/{cup['id']}?final")
        expect(page.locator(".final .champion")).to_contain_text(words)
        expect(page.locator(".final")).not_to_contain_text(re.compile("level-|best two"))
    page.goto(f"{arena.url}/#/tournaments")
    expect(page.locator(f"tr:has([href$='{cup['id']}'])")).to_contain_text("first place is shared")
    listed = arena.cli.out("tournament", "list")
    assert re.search(rf"{cup['id']}.* {kind.replace(' ', '-')} +{bots} .*\(shared\)", listed)
    assert f"First place is shared by {bots} bots." in arena.cli.out("tournament", "status", cup["id"])
