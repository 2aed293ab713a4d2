"""What the public screens make of a struck bot and an annulled tournament, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.contests import call
from tests.page.visiting import BOT, FILES, NARROW, expect_to_fit, hand_in, sign_in
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

REASON = "Copied from a classmate"
# It passes the check, and loses every game on a board of this width.
FRAIL = BOT.replace(b"return", b"assert view.rules.width != 7\n        return")
RULES = ["single-cell:width=7"]


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    """`ada` beats `bob` and `cyd` in every game of a tournament."""
    with running_arena({}, tmp_path_factory.mktemp("rulings"), ["all"]) as running:
        for name, source in (("ada", BOT), ("bob", FRAIL), ("cyd", FRAIL)):
            running.cli.run("bot", "add", name)
            hand_in(running, name, {"bot.py": source})
        until(lambda: all(one["hand_in"] for one in call(running, "GET", "contest/accounts")), 120)
        yield running


@pytest.fixture
def strike(arena):
    struck = []

    def rule(name):
        struck.append(name)
        call(arena, "POST", f"contest/students/{name}/disqualification", json={"reason": REASON})

    yield rule
    for name in struck:
        call(arena, "POST", f"contest/students/{name}/disqualification", json={"undo": True})


def play(arena, title, *names, **settings):
    form = {"title": title, "bots": [f"@{name}" for name in names], "rules": RULES, "games": 2} | settings
    cup = call(arena, "POST", "contest/tournaments", json=form)["id"]
    until(lambda: arena.get(f"/api/tournaments/{cup}").json().get("status") == "finished", 120)
    return cup


def go(page, arena, route):
    page.goto(f"{arena.url}/#/{route}")
    return page.locator("main")


def test_a_struck_champion_stays_in_the_bracket_and_wins_nothing(arena, visit, strike):
    cup = play(arena, "Cup", "ada", "bob", "cyd", format="knockout")
    swiss = play(arena, "Swiss", "ada", "bob", "cyd", format="swiss", rounds=2)
    page = visit(f"tournaments/{cup}")
    expect(page.locator(".champion")).to_have_text("Winner: ada")
    strike("ada")
    expect(page.locator(".champion")).to_have_text(re.compile("Winner: (bob|cyd)"))
    expect(page.locator(".tie").last).to_contain_text("ada struck")
    expect(page.locator(".winner", has_text="ada")).to_have_count(0)
    expect(page.locator(".standings tbody tr")).to_have_count(2)
    expect(page.locator(".struck-note")).to_contain_text("Struck by a ruling: ada. The bracket stays")
    expect_to_fit(page)

    go(page, arena, f"tournaments/{swiss}")
    expect(page.locator(".pairings .struck").first).to_be_attached()
    expect(page.locator(".crosstable tbody tr")).to_have_count(2)
    expect(page.locator("main")).not_to_contain_text("neither side placed")
    expect_to_fit(page)
    for route, words in (
        (f"projector/{cup}", "Struck by a ruling: ada"),
        (f"projector/{cup}?final&game=99", re.compile("Winner: (bob|cyd).*ada was struck by a ruling")),
        ("tournaments", "struck by a ruling: 1"),
        ("", "struck by a ruling: 1"),
        ("ratings", "Struck by a ruling: ada"),
        ("contests/main", "Struck from the whole contest: ada"),
        ("bots", "ada struck"),
        ("bots/ada", "ada was struck by a ruling"),
    ):
        expect(main := go(page, arena, route)).to_contain_text(words)
        expect(main).not_to_contain_text(REASON)
        expect_to_fit(page)


def test_an_annulled_tournament_crowns_nobody_until_that_is_undone(arena, visit):
    cup = play(arena, "Финал", "ada", "bob", format="knockout")
    call(arena, "POST", f"contest/tournaments/{cup}/annulment", json={"reason": REASON})
    game = until(lambda: arena.json("/api/games", tournament=cup)["games"])[0]["id"]
    page = visit("", **NARROW)
    expect(page.locator(".listing tr", has_text="Финал")).to_contain_text("аннулирован")
    for route, words in (
        ("contests/main", "Аннулирован турнир: Финал"),
        (f"games/{game}", "турнир аннулирован"),
        (f"projector/{cup}?final&game=99", "Турнир аннулирован решением жюри"),
        (f"projector/{cup}", "Турнир аннулирован решением жюри"),
        (f"tournaments/{cup}", "Турнир аннулирован решением жюри"),
    ):
        expect(main := go(page, arena, route)).to_contain_text(words)
        expect(main).not_to_contain_text("Победитель")
        expect(page.locator(".winner")).to_have_count(0)
        expect_to_fit(page)
    expect(page.locator(".standings th").first).to_have_text("Бот")
    export = arena.get(f"/api/tournaments/{cup}/export?proofs=true").content
    assert b'"rulings"' in export
    call(arena, "POST", f"contest/tournaments/{cup}/annulment", json={"undo": True})
    expect(page.locator(".champion")).to_have_text("Победитель: ada")

    go(page, arena, "file")
    page.locator("[type=file]").set_input_files({"name": "cup.jsonl", "mimeType": "", "buffer": export})
    expect(page.locator("main select").first.locator("option")).to_have_count(2)
    expect(page.locator(".replay")).to_be_visible()


def test_a_match_holds_with_one_bot_left_and_with_none(arena, visit, strike):
    match = play(arena, "Match", "ada", "bob")
    page = visit("tournaments")
    for name, rows, words in (("ada", 1, "Winner: bob"), ("bob", 0, "No bot is left in the table")):
        strike(name)
        for route in (f"projector/{match}?final", f"projector/{match}", f"tournaments/{match}"):
            expect(main := go(page, arena, route)).to_contain_text(words)
            expect(main).to_contain_text(re.compile("struck by a ruling", re.IGNORECASE))
            expect_to_fit(page)
        expect(page.locator(".standings tbody tr")).to_have_count(rows)


def test_a_ladder_names_a_struck_bot_and_no_trial_offers_it(arena, visit, strike):
    name, password = arena.add_account()
    hand_in(arena, name, FILES)
    arena.cli.run("ladder", "create", "term", "--rules", "single-cell", "--games", 2, "--max-games", 2)
    until(lambda: arena.json("/api/ladders/term")["status"] == "resting", 120)
    strike("ada")
    page = sign_in(visit(), name, password)
    rivals = page.get_by_label("Rival").locator("option")
    expect(rivals.filter(has_text="@")).to_have_text(["@bob", "@cyd"])

    go(page, arena, "ladders/term")
    expect(page.locator(".struck-note")).to_contain_text("Struck by a ruling: ada")
    expect(page.locator(".standings")).not_to_contain_text("ada")
    expect_to_fit(page)
    page.get_by_role("link", name="ada").click()
    expect(page.locator("main")).to_contain_text("This bot was struck by a ruling")
    expect_to_fit(page)

    strike(name)
    go(page, arena, "my-bot")
    expect(page.locator("#disqualified")).to_contain_text("A ruling has disqualified this account.")
    expect(page.locator("#places")).to_contain_text("struck by a ruling")
    expect(page.locator("main")).not_to_contain_text(REASON)
    expect_to_fit(page)
