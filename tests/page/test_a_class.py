"""What the spectators' screens say of a class-sized arena, in real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from seabattle_protocol.hashing import chain
from seabattle_protocol.signing import Signer
from tests.page.classroom import NAMES, begin_held
from tests.page.visiting import NARROW, POLL_MS, expect_to_fit
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture
def arena(classroom):
    return classroom.arena


def ids_in(page):
    return page.locator(".listing a").evaluate_all("all => all.map(one => one.hash.split('/').pop())")


def expect_games(page, games):
    assert games
    until(lambda: ids_in(page) == [game["id"] for game in games])


def test_a_game_that_is_shown_behind_offers_to_catch_up_and_keeps_its_crosses(classroom, arena, visit):
    process, cup = begin_held(arena, "Свой", "own-gate")
    game = classroom.games(tournament=cup, live=True)[0]["id"]
    page = visit(f"games/{game}?seq=1")
    moves = len(arena.json(f"/api/games/{game}/events")["events"])
    expect(page.locator(".lag")).to_contain_text(f"Moves behind the players: {moves - 1}.")
    page.get_by_role("button", name="Catch up").click()
    expect(page.locator(".place")).to_have_text(f"{moves} / {moves}")
    expect(page.locator(".lag")).to_be_hidden()

    arena.cli.write("own-gate", "")
    arena.cli.finish(process)
    expect(page.locator(".proof")).to_have_attribute("data-status", "holds")
    page.keyboard.press("End")
    loser = page.locator(".side", has_text="Afloat: 0 of 2")
    expect(loser.locator(".fleet .hit")).to_have_count(5)


CAUSES = {
    "en-US": {
        "sleeper": "sleeper did not answer within the 0.7 s that",
        "crasher": "crasher crashed",
        "repeater": r"repeater .* illegal commands, 3, .*A1.* fired at before",
    },
    "ru-RU": {
        "sleeper": "sleeper: нет ответа за 0,7 с",
        "crasher": "crasher: сбой программы",
        "repeater": "repeater: .*уже стреляли",
    },
}


@pytest.mark.parametrize("locale", CAUSES)
def test_the_loser_sees_why_in_one_sentence(classroom, arena, visit, locale):
    page = visit("file", **NARROW | {"locale": locale})
    for bot, words in CAUSES[locale].items():
        page.goto(f"{arena.url}/#/games/{classroom.games(loser=bot)[-1]['id']}?seq=999")
        expect(page.locator(".cause")).to_contain_text(re.compile(words))
        expect(page.locator(".cause")).to_be_in_viewport(ratio=1)
        expect(page.locator(".verdict")).to_contain_text(f"({bot}: ")


def test_where_both_failed_to_place_a_replay_gives_each_ones_cause(classroom, arena, visit):
    began, *_, ended, receipt = arena.cli.history(classroom.games(loser="crasher")[0]["id"])
    causes = [{"reason": "timeout", "limit_ms": 10_000}, {"reason": "crashed", "limit": "memory"}]
    lines = [
        began | {"players": ["hunter", "ada"], "rated_as": ["hunter-local", "ada"]},
        ended | {"seq": 2, "winner": None, "causes": causes},
        receipt,
    ]
    page, data = visit("file"), "\n".join(map(json.dumps, lines)).encode()
    page.locator("[type=file]").set_input_files({"name": "game.jsonl", "mimeType": "", "buffer": data})
    expect(page.locator(".verdict")).to_have_text(
        "Nobody wins (hunter-local: out of time; ada: crash: over the memory limit)"
    )
    expect(page.locator(".cause")).to_contain_text(re.compile("hunter-local did not .* 10 s. ada .* memory"))


def test_a_timeout_counts_as_time_used_and_a_heat_map_says_what_it_counts(classroom, arena, visit):
    page = visit(f"games/{classroom.games(loser='sleeper')[0]['id']}?seq=999")
    expect(page.locator(".side", has_text="sleeper").locator(".clock")).to_have_text(
        re.compile(r"0\.[7-9] s used")
    )
    page.get_by_role("link", name="sleeper", exact=True).click()
    assert all(
        700 / 3 <= record["thinking_ms"] <= 700 for record in arena.json("/api/bots/sleeper")["records"]
    )
    expect(page.locator(".hides")).to_have_count(2)
    expect(page.locator(".hides", has_text="only where the ship began")).to_have_count(1)


def test_only_this_arenas_key_earns_the_tick(classroom, arena, visit):
    *events, receipt = arena.cli.history(classroom.games(loser="crasher")[0]["id"])
    page = visit("file")

    def choose(lines):
        data = "\n".join(map(json.dumps, lines)).encode()
        page.locator("[type=file]").set_input_files({"name": "game.jsonl", "mimeType": "", "buffer": data})

    choose([*events, receipt])
    expect(page.locator(".proof")).to_contain_text("✓")
    events[-1]["winner"] ^= 1
    del events[-1]["hash"]
    events[-1]["hash"] = chain(events[-2]["hash"], events[-1])
    choose([*events, json.loads(Signer(bytes(32)).receipt("game", receipt["game"], events[-1]["hash"]))])
    expect(page.locator(".proof")).to_contain_text("Not proved")
    expect(page.locator("main")).not_to_contain_text("✓")


def test_a_stopped_tournament_is_not_shown_as_live(classroom, arena, visit):
    page = visit("")
    expect(page.locator("tr", has_text="Прерванный")).to_contain_text("stopped")
    expect(page.locator("#live tbody tr")).to_have_count(4)
    expect(page.locator(f"#live [href*='{classroom.stopped}']")).to_have_count(0)
    expect(page.locator(".channel .caption")).to_contain_text(re.compile("|".join(classroom.running)))
    page.get_by_role("link", name="Прерванный").click()
    expect(page.locator(".progress")).to_contain_text(re.compile("^stopped.*2 unfinished"))
    page.locator("tr", has_text="stopped").get_by_role("link").first.click()
    expect(page.locator(".caption")).to_contain_text("stopped")
    expect(page.locator(".to-move .clock")).to_contain_text("s used")
    assert re.search(f"{classroom.stopped}.*stopped", arena.cli.out("tournament", "list"))


def test_each_rows_points_add_up_and_every_screen_counts_the_same_games(classroom, visit):
    swiss, page = classroom.swiss, visit("tournaments")
    assert swiss["forfeited"] and any(row["byes"] for row in swiss["standings"])
    expect(page.locator("tr", has_text=swiss["title"])).to_contain_text("120 / 120")
    page.get_by_role("link", name=swiss["title"]).click()
    expect(page.locator(".progress")).to_contain_text("120 of 120 games")
    rows = page.locator(".standings tbody tr").evaluate_all(
        "all => all.map(row => [...row.cells].map(one => one.innerText))"
    )
    for (_, _, points, record, _, _, buchholz, berger), row in zip(rows, swiss["standings"], strict=True):
        assert int(points) == int(record[0]) + sum(map(int, re.findall(r"\+(\d)", record)))
        assert (float(buchholz), float(berger)) == (row["buchholz"], row["sonneborn_berger"])


def test_ratings_are_rounded_as_in_the_terminal(visit):
    values = [0.5, 1.5, 2.5, -2.5, -3.5, 104.5, -0.4, 1234.6]
    shown = visit("file").evaluate("async all => all.map((await import('./static/words.js')).signed)", values)
    assert [*map(int, shown)] == [int(f"{value:+z.0f}") for value in values]


def test_a_swiss_shows_its_rounds_and_each_score_leads_to_its_games(classroom, visit):
    swiss = classroom.swiss
    page = visit(f"tournaments/{swiss['id']}")
    expect(page.locator("summary")).to_have_text(["Round 1", "Round 2", "Round 3"])
    page.get_by_text("Round 1").press("Enter")
    first, paired = page.locator("details").first, swiss["pairings"][0]
    expect(first.locator("tbody tr")).to_have_count(21)
    expect(first.locator("tbody tr").last).to_have_text(f"{paired['byes'][0]}bye")
    bot, rival = paired["pairs"][0]["bots"]
    games = [game for game in classroom.games(tournament=swiss["id"], bot=bot) if rival in game["players"]]
    first.get_by_role("link", name=" : ").first.click()
    expect_games(page, games)

    page.go_back()
    expect(first.locator("tbody tr").first).to_be_in_viewport()
    page.locator(".crosstable").get_by_role("link", name=bot, exact=True).focus()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
        if page.evaluate("document.activeElement.title") == f"{bot} vs {rival}":
            break
    page.keyboard.press("Enter")
    expect_games(page, games)


def test_a_brackets_tie_leads_to_its_games_and_tie_breaks_are_labelled(classroom, visit):
    cup = classroom.knockout
    (bot, rival) = next(one for one in cup["pairings"] if one["tiebreak"])["pairs"][0]["bots"]
    page = visit(f"tournaments/{cup['id']}")
    page.locator(".tie", has_text=bot).filter(has_text=rival).get_by_role("link", name="Games").click()
    games = classroom.games(tournament=cup["id"], bot=bot, rival=rival)
    expect_games(page, games)
    expect(page.locator(".tiebreak")).to_have_count(len(games) - 2)
    page.locator("tr", has_text="tie-break").first.get_by_role("link").click()
    expect(page.locator(".caption")).to_contain_text("tie-break")


def test_lists_are_filtered_by_their_controls(classroom, arena, visit):
    page = visit("games")
    page.get_by_label("Ended by").select_option(label="out of time")
    page.get_by_label("Lost by").fill(" @Sleeper")
    page.keyboard.press("Enter")
    expect_games(page, classroom.games(loser="sleeper"))
    page.get_by_label("Rules").select_option(label="Flying Dutchman")
    page.get_by_role("button", name="Show").click()
    expect_games(page, classroom.games(loser="sleeper", rules="flying-dutchman"))
    page.get_by_label("Bot", exact=True).fill("Ада")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status").last).to_contain_text("cannot be read")
    page.get_by_role("link", name="Show all").click()
    expect(page.get_by_label("Lost by")).to_have_value("")
    page.get_by_label("Status").select_option(label="stopped")
    page.get_by_role("button", name="Show").click()
    expect_games(page, classroom.games(tournament=classroom.stopped, live=True))

    page.get_by_role("link", name="Show all").click()
    expect(page.get_by_label("Status")).to_have_value("")
    page.get_by_label("Tournament").fill("ошибки")
    page.keyboard.press("Enter")
    expect_games(page, classroom.games(tournament=classroom.faults["id"]))

    page.goto(f"{arena.url}/#/tournaments")
    expect(page.get_by_label("Lost by")).to_be_hidden()
    page.get_by_label("Status").select_option(label="running")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".listing td:first-child")).to_have_text(["Вечер", "Утро"])
    page.goto(f"{arena.url}/#/bots")
    page.get_by_label("Part of a name").fill("000004")
    page.keyboard.press("Enter")
    expect(page.locator("main td a")).to_have_text([NAMES[3], NAMES[39]])


def test_the_ratings_screen_has_each_ruleset(arena, visit):
    page = visit("ratings")
    expect(page.locator(".standings").get_by_role("link", name=NAMES[39])).to_be_visible()
    expect(page.get_by_text("cannot be compared")).to_be_visible()
    page.get_by_role("link", name="Flying Dutchman").click()
    (rated,) = arena.json("/api/ratings", rules="flying-dutchman")["ladders"]
    expect(page.locator(".standings a")).to_have_text([row["bot"] for row in rated["ratings"]])


def test_a_name_with_no_record_yet_leads_to_its_games(visit):
    page = visit("bots/early")
    expect(page.locator("main")).to_contain_text("has finished a rated game")
    expect(page.locator(".listing tbody tr")).to_have_count(2)


def test_an_update_keeps_the_scrolling_of_a_table(arena, visit):
    process, cup = begin_held(arena, "Прокрутка", "scrolled")
    page = visit(f"tournaments/{cup}", viewport={"width": 320, "height": 700})
    table = page.locator(".scrolls").first
    scrolled = table.evaluate("one => (one.scrollLeft = 20, one.scrollLeft)")
    arena.cli.write("scrolled", "")
    arena.cli.finish(process)
    expect(page.locator(".progress")).to_contain_text("finished")
    assert table.evaluate("one => one.scrollLeft") == scrolled == 20


@pytest.mark.parametrize("pages", [0, 1])
def test_back_from_a_game_finds_the_same_rows_and_place(arena, visit, pages):
    page = visit("games")
    if pages:
        first = page.locator(".listing a").first
        newest = first.get_attribute("href")
        page.get_by_role("link", name="More").click()
        expect(first).not_to_have_attribute("href", newest)
    link = page.locator(".listing a").nth(40)
    link.scroll_into_view_if_needed()
    before = ids_in(page), page.evaluate("scrollY")
    link.click()
    expect(page.locator(".proof")).to_be_visible()
    cup = arena.cli.json("match", "hunter", "random", "--games", 1)["id"]
    until(lambda: arena.json("/api/games", tournament=cup)["games"])
    page.clock.fast_forward(POLL_MS)
    page.go_back()
    expect(link).to_be_focused()
    assert (ids_in(page), page.evaluate("scrollY")) == before and before[1] > 0


def test_a_games_keys_work_after_a_click_on_any_control(classroom, visit):
    page = visit(f"games/{classroom.games(tournament=classroom.swiss['id'])[0]['id']}?seq=5")
    place, toggle, pace = page.locator(".place"), page.locator(".toggle"), page.get_by_label("Pace")
    pace.click()
    pace.select_option("1")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    expect(place).to_contain_text("6 /")
    expect(pace).to_have_value("1")
    for control in (page.get_by_label("Show fleets"), page.get_by_label("A move back")):
        control.click()
        for state in ("Pause", "Play"):
            page.keyboard.press("Space")
            expect(toggle).to_have_text(state)
    expect(page.get_by_label("Show fleets")).to_be_checked()
    page.get_by_label("A move on").click()
    page.keyboard.press("Home")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")  # The keyboard has reached the button that goes to the end.
    expect(page.locator(".verdict")).to_contain_text("wins")


def test_a_game_stays_at_its_move_over_a_change_of_language_and_a_reload(classroom, visit):
    page = visit(f"games/{classroom.games(tournament=classroom.swiss['id'])[0]['id']}")
    page.get_by_label("Pace").select_option("1")
    page.get_by_label("To the end").click()
    end = page.locator(".place").inner_text()
    page.get_by_label("Language").select_option("ru")
    for _ in range(2):
        expect(page.get_by_role("heading", name="Ходы")).to_be_visible()
        assert page.locator(".place").inner_text() == end
        page.reload()


def test_on_a_phone_the_figures_both_boards_and_the_controls_are_in_view(classroom, visit):
    page = visit(f"tournaments/{classroom.swiss['id']}", **NARROW)
    for route, column in ((f"tournaments/{classroom.swiss['id']}", 5), ("ratings", 3), ("bots", 2)):
        page.goto(f"{classroom.arena.url}/#/{route}")
        cell = (
            page.locator("main table")
            .locator("tr", has_text=NAMES[7])
            .first.locator(f"td:nth-child({column})")
        )
        expect(cell).to_contain_text(re.compile(r"\d"))
        assert cell.evaluate("one => one.getBoundingClientRect().right") <= 360, route
        expect_to_fit(page)
    for game in (classroom.games(bot=NAMES[7])[0], classroom.games(rules="flying-dutchman")[0]):
        page.goto(f"{classroom.arena.url}/#/games/{game['id']}?seq=3")
        expect(page.locator(".caption")).to_contain_text(game["id"])
        above = page.locator(".transport").bounding_box()["y"]
        for board in page.locator(".sheet").all():
            assert board.evaluate("one => one.getBoundingClientRect().bottom") <= above + 1
        expect(page.locator(".transport")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Меню").click()
    page.get_by_role("link", name="Рейтинги").click()
    expect(page.locator("header nav")).to_be_hidden()


def test_an_empty_arena_says_how_to_start(visit, tmp_path):
    with running_arena({}, tmp_path, ["query"]) as empty:
        page = visit("", empty.url)
        expect(page.get_by_role("heading", name="How to start")).to_be_visible()
        empty.cli.run("match", "hunter", "random", "--games", 1)
        expect(page.get_by_role("heading", name="How to start")).to_be_hidden()
        page.close()


def test_the_api_viewer_shows_the_routes_and_is_kept_from_the_organisers_session(arena, visit):
    page = visit("")
    sign_in = """(password) => fetch("api/session", {
        method: "POST", headers: {"content-type": "application/json"},
        body: JSON.stringify({name: "organiser", password}),
    }).then((answer) => answer.ok)"""
    assert page.evaluate(sign_in, arena.cli.out("organiser", "token").strip())
    # A tab of its own, since `visit` fails on what the console says of a refused request.
    with page.context.browser.new_context(storage_state=page.context.storage_state()) as signed_in:
        (viewer := signed_in.new_page()).goto(f"{arena.url}/healthz")
        ask = "fetch('api/contest/students').then((answer) => answer.status, () => 'refused')"
        assert viewer.evaluate(ask) == 200
        viewer.goto(f"{arena.url}/docs")
        route = viewer.get_by_text("/api/ratings", exact=True)
        until(
            lambda: viewer.mouse.wheel(0, 300) or route.count()
        )  # It draws only the routes that are in view.
        route.click()
        expect(viewer.get_by_text("Ratings over all history")).to_be_visible()
        expect(viewer.get_by_text('"ladders"').first).to_be_visible()
        assert (viewer.evaluate("window.origin"), viewer.evaluate(ask)) == ("null", "refused")
