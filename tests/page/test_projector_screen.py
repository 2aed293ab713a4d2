"""The projector before a class of 40, in real Chromium."""

import re
import signal

import pytest
from playwright.sync_api import expect

from tests.page.classroom import NAMES, begin_held, cup_file
from tests.page.visiting import expect_to_fit
from tests.support.programs_of_bots import echo_bot
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture
def arena(classroom):
    return classroom.arena


SMALL = {"viewport": {"width": 1280, "height": 720}}
# The names on this slide, and whatever the stage cuts off.
SLIDE = """() => {
    const stage = document.querySelector(".slide"), edge = stage.getBoundingClientRect();
    const isCut = ({ right, bottom }) => right > edge.right + 1 || bottom > edge.bottom + 1;
    return {
        counter: document.querySelector(".counter").textContent,
        names: [...stage.querySelectorAll(".standings .wraps")].map((one) => one.innerText),
        ties: stage.querySelectorAll(".tie").length,
        cut: [...stage.querySelectorAll(".error-bar, .wraps, .tie")]
            .filter((one) => isCut(one.getBoundingClientRect())).length,
    };
}"""


def all_slides(page):
    expect(page.locator(".counter")).to_contain_text("Slide")
    # The first slide may have been measured before the font came, so begin with one that is drawn after.
    page.evaluate("document.fonts.ready.then(() => null)")
    page.get_by_role("button", name="Next slide").click()
    slides = {}
    while (slide := page.evaluate(SLIDE))["counter"] not in slides or len(slides) < int(
        slide["counter"].split()[-1]
    ):
        slides[slide["counter"]] = slide
        page.get_by_role("button", name="Next slide").click()
    assert not any(slide["cut"] for slide in slides.values())
    expect_to_fit(page)
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    return [slides[counter] for counter in sorted(slides, key=lambda one: int(one.split()[1]))]


def test_everyone_has_a_place_in_turn_and_the_winner_is_named(classroom, visit):
    for cup in (classroom.swiss, classroom.knockout):
        page = visit(f"projector/{cup['id']}", **SMALL)
        expect(page.locator(".champion")).to_have_text(f"Winner: {cup['leader']}")
        expect(page.locator(".channel .caption")).to_contain_text("replay")
        slides = all_slides(page)
        assert [name for slide in slides for name in slide["names"]] == [
            row["bot"] for row in cup["standings"]
        ]
        assert sum(slide["ties"] for slide in slides) == (3 if cup["bracket"] else 0)
    shown = page.locator(".counter").inner_text()
    page.clock.fast_forward(8000)
    expect(page.locator(".counter")).not_to_have_text(shown)


def test_a_bracket_that_is_still_wide_comes_in_parts(arena, visit):
    held = echo_bot(arena.cli, "seeded", each="while True: time.sleep(0.05)")
    bots = [
        held,
        *(f"{name}=random" for name in NAMES[:31]),
        *(f"{name[:-1]}x=random" for name in NAMES[::10]),
    ]
    file = cup_file(arena.cli, "Сетка", bots, format="knockout", games=1, move_ms=10**7)
    process, cup = arena.cli.begin("tournament", "run", file)
    until(
        lambda: (
            (report := arena.get(f"/api/tournaments/{cup}").json()).get("games") == 19
            and report["playing"] == 1
        )
    )
    slides = all_slides(visit(f"projector/{cup}", **SMALL))
    process.send_signal(signal.SIGINT)
    process.wait()
    arena.cli.run("tournament", "cancel", cup)
    assert sum(slide["ties"] for slide in slides) == 32 + 16


def test_it_goes_on_to_what_is_running_and_never_mixes_two_tournaments(visit, tmp_path):
    with running_arena({}, tmp_path, ["query"]) as own:
        held = {title: begin_held(own, title, title) for title in ("one", "two", "three")}
        page = visit("projector", own.url, **SMALL)
        page.get_by_label("Pace").select_option("60")

        def shows(title, words):
            parts = "all => all.map(one => document.querySelector(one)?.textContent ?? '')"
            heading, caption, board = page.evaluate(parts, ["h1", ".caption", ".scoreboard"])
            assert not caption or held[heading][1] in caption
            return heading == title and words in caption + board

        until(lambda: shows("three", "live"))
        held["three"][0].send_signal(signal.SIGINT)
        until(lambda: shows("two", "live"))
        own.cli.write("two", "")
        until(lambda: shows("one", "live"))
        own.cli.write("one", "")
        until(lambda: shows("two", "finished"))
        until(lambda: shows("one", "finished"))
        page.close()


def test_a_final_goes_game_by_game_and_gives_nothing_away(classroom, visit):
    cup = classroom.knockout
    pair = cup["bracket"][-1][0]["bots"]
    games = classroom.games(tournament=cup["id"], bot=pair[0], rival=pair[1])
    games.sort(key=lambda game: int(game["id"].rpartition("-")[2]))
    page = visit(f"projector/{cup['id']}?final", **SMALL)
    page.get_by_label("Pace").select_option("1")
    for shown, game in enumerate(games):
        expect(page.locator(".caption")).to_have_text(
            re.compile(f"Game {shown + 1} [^t]*" + ".*tie-break" * (shown > 1))
        )
        for counted, button in ((shown, "To this game's end"), (shown + 1, "Next game")):
            expect(page.get_by_role("button", name=button)).to_be_visible()
            wins = [sum(one["loser"] != bot for one in games[:counted]) for bot in pair]
            expect(page.locator(".tally b")).to_have_text(f"{wins[0]} : {wins[1]}")
            expect(page.locator(".champion, .standings")).to_have_count(0)
            assert page.evaluate("document.documentElement.scrollHeight") == 720, game
            page.keyboard.press("PageDown")
    expect(page.locator(".champion")).to_have_text(f"Winner: {cup['leader']}")
    page.keyboard.press("PageUp")
    expect(page.locator(".caption")).to_contain_text(f"Game {len(games)} ")
    score = page.locator(".tally b").inner_text()
    page.reload()
    expect(page.locator(".tally b")).to_have_text(score)
    for names in (".tally span", ".plate h3"):
        expect(page.locator(names)).to_have_text(pair)


@pytest.mark.parametrize(
    ("bots", "settings", "words"),
    [
        (["hunter", "@absent"], {"format": "knockout", "wait_ms": 0}, "Winner: hunter.*forfeited.* 2 : 0"),
        (["a=hunter", "b=random", "c=random"], {}, "Winner: a.*The whole table decides"),
    ],
)
def test_a_final_says_why_where_its_games_did_not_decide_it(arena, visit, bots, settings, words):
    cup = arena.cli.json("tournament", "run", cup_file(arena.cli, "Финал", bots, games=2, **settings))
    expect(visit(f"projector/{cup['id']}?final&game=9").locator("div.conclusion")).to_contain_text(
        re.compile(words)
    )
