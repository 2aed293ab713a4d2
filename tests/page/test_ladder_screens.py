"""The ladders' screens in real Chromium, against a whole embedded arena."""

import pytest
from playwright.sync_api import expect

from tests.page.visiting import BOT, MARKUP, NARROW, expect_alert, expect_to_fit, hand_in, sign_in
from tests.support.programs_of_bots import small_rules
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow

NAME = "a-student-whose-name-is-as-long-as-any"


@pytest.fixture
def arena(tmp_path):
    with running_arena({}, tmp_path, ["all"]) as running:
        yield running


def test_an_author_finds_her_place_her_versions_and_why_she_lost(arena, visit):
    cli = arena.cli
    password = cli.json("bot", "add", NAME, "--title", MARKUP)["password"]
    cli.run("ladder", "create", "term", "--rules", small_rules(cli), "--games", 4, "--max-games", 12)
    for versions, source in ((4, BOT), (5, BOT + b"# Again.\n")):
        hand_in(arena, NAME, {"bot.py": source})
        wanted = {"status": "resting", "versions": versions}.items()
        until(lambda wanted=wanted: wanted <= arena.json("/api/ladders/term").items())
    (own,) = (row for row in arena.json("/api/ladders/term")["standings"] if row["bot"] == NAME)

    phone = visit("ladders/term", **NARROW)
    row = phone.locator(".standings tr", has_text=NAME)
    expect(row).to_contain_text(f"#2 · {MARKUP}")
    row.scroll_into_view_if_needed()
    expect(row.locator("td").last).to_be_in_viewport(ratio=1)
    expect(phone.locator(".standings svg")).to_have_count(4)
    expect_to_fit(phone)
    row.get_by_role("link").click()
    expect(phone.get_by_role("link", name="Повтор").first).to_be_visible()
    expect(phone.locator(".ladder").get_by_role("button")).to_have_count(0)
    expect_to_fit(phone)

    page = sign_in(visit(), NAME, password)
    expect(page.locator("#places")).to_contain_text(f"Place {own['rank']} of 4")
    page.locator("#places a").press("Enter")
    expect(page.locator(".plot .version")).to_have_count(2)
    expect(page.locator(".rivals tbody tr")).to_have_count(3)
    page.get_by_role("button", name="Log").first.press("Enter")
    expect(page.locator(".ladder pre:visible")).to_contain_text(MARKUP)
    page.get_by_role("link", name="#1", exact=True).press("Enter")
    expect(page.get_by_role("heading", name="Against each rival (#1)")).to_be_visible()
    page.get_by_role("button", name="Opt out").press("Enter")
    expect(page.get_by_text("This bot has opted out.")).to_be_visible()
    page.get_by_role("button", name="Join again").press("Enter")
    expect(page.get_by_text(f"Place {own['rank']} of 4")).to_be_visible()
    page.get_by_role("link", name="Replay").first.press("Enter")
    expect(page.locator(".verdict")).to_be_attached()


def test_the_organiser_makes_a_ladder_steers_it_and_grades_with_or_without_it(arena, visit):
    arena.cli.run("bot", "add", "ada")
    page = sign_in(visit(), "organiser", arena.cli.out("organiser", "token").strip())
    expect(page.get_by_text("Signed in as organiser")).to_be_visible()
    page.goto(f"{arena.url}/#/ladders")
    page.locator("[name=name]").fill("my ladder")
    page.keyboard.press("Enter")
    expect_alert(page, "such as spring-term")
    page.locator("[name=title]").fill(MARKUP)
    page.locator("[name=name]").fill("Spring")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    for button, status in (("Pause", "paused"), ("Resume", "playing")):
        page.get_by_role("button", name=button).press("Enter")
        expect(page.get_by_text(f"{status} · traditional")).to_be_visible()
    hand_in(arena, "ada", {"bot.py": BOT})
    page.get_by_role("link", name="ada", exact=True).click()
    page.get_by_role("button", name="Take off the ladder").press("Enter")
    expect(page.get_by_text("The organiser has taken this bot off")).to_be_visible()
    page.get_by_role("button", name="Put back").press("Enter")
    expect(page.get_by_role("button", name="Take off the ladder")).to_be_visible()
    page.go_back()
    page.get_by_role("button", name="Close…").press("Enter")
    page.get_by_label("Games for each bot").press("Escape")
    expect(page.get_by_role("button", name="Close…")).to_be_focused()
    expect(page.locator("dialog")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Games for each: 1,000. Games to play: 2,000")).to_be_visible()
    page.get_by_label("Games for each bot").fill("5000")
    expect_alert(page, "2 to 1,000 games")
    page.get_by_label("Games for each bot").fill("4")
    expect(page.get_by_text("Games for each: 4. Games to play: 8")).to_be_visible()
    page.get_by_role("button", name="Begin the closing round").press("Enter")
    expect(page.get_by_text("a closing round of 4 games for each bot")).to_be_visible()

    phone = visit("ladders", **NARROW, storage_state=page.context.storage_state())
    phone.locator("[name=name]").fill("spring")
    phone.keyboard.press("Enter")
    expect_alert(phone, "Лестница spring уже есть")  # It is the director who refuses.

    page.goto(f"{arena.url}/#/organiser/gradebook")
    expect(page.get_by_label("Ladder")).to_have_value("spring")
    page.get_by_label("Ladder").select_option(label="none")
    expect(page.locator("#grades")).to_contain_text("ada")
    assert page.get_by_label("Ladder").input_value() == ""
