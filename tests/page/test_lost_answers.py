"""Answers that are lost on their way, a second roster, and acts that can be undone, in real Chromium."""

import re
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.page.test_organiser_screen import arena, as_organiser, confirm, press, signs_in  # noqa: F401
from tests.page.visiting import FILES, NARROW, drop, expect_alert, expect_to_fit, hand_in, pick, sign_in
from tests.support.authors import call
from tests.support.cli import ROOT
from tests.support.platforms import needs_sandbox

pytestmark = pytest.mark.slow

# ruff: noqa: F811
CASES = ROOT / "tests/cases/rosters"


def lose_answers(page, path, count):
    """The arena gets each of the next writes, and the page gets no answer."""
    lost = []

    def handle(route):
        if route.request.method == "GET" or len(lost) == count:
            return route.continue_()
        lost.append(route.fetch().status)
        return route.abort()

    page.route(re.compile(rf"/api/{path}(\?.*)?$"), handle)
    return lost


@pytest.mark.parametrize("count", [1, 3])
def test_add_them_and_sign_up_give_the_passwords_that_they_made(arena, visit, count):
    page = as_organiser(visit, arena)
    lost = lose_answers(page, "contest/students", count)
    drop(page, CASES / "roster-plain.txt")
    press(page, "Add them")
    if count == 3:
        expect_alert(page, "may or may not have been done")
        press(page, "Add them")
    expect(page.locator("#passwords tbody tr")).to_have_count(2)
    name, password, _ = page.locator("#passwords tbody tr").first.locator("td").all_inner_texts()
    assert lost == [200] * count and signs_in(arena, name, password)

    page = visit(f"sign-up/{arena.cli.json('contest', 'sign-up')['code']}")
    lose_answers(page, "sign-up/.*", count)
    for has_reloaded in range(1 + (count == 3)):
        if has_reloaded:
            expect_alert(page, "may or may not have been done")
            page.reload()
        page.get_by_label("Your bot's name").fill("vera")
        page.get_by_label("Your full name").fill("Vera Lind")
        page.keyboard.press("Enter")
    assert signs_in(arena, "vera", page.locator("#welcome code").nth(1).inner_text())


def test_the_passwords_of_a_lost_answer_outlast_another_add(arena, visit):
    def add(name):
        page.locator("#one-student input").first.fill(name)
        page.keyboard.press("Enter")

    page = as_organiser(visit, arena)
    lose_answers(page, "contest/students", 3)
    add("dora")
    expect_alert(page, "may or may not have been done")
    add("egor")
    expect(page.locator("#class li")).to_have_count(2)
    add("dora")
    row = page.locator("#passwords tbody tr", has_text="dora")
    assert signs_in(arena, "dora", row.locator("td").nth(1).inner_text())


def test_a_revoked_link_is_not_made_again_after_a_lost_answer(arena, visit):
    page = as_organiser(visit, arena)
    lose_answers(page, "contest/sign-up", 3)
    press(page, "Make a link")
    expect_alert(page, "may or may not have been done")
    revoked = call(arena.organiser_url, "GET", "contest/students")["sign_up"]["code"]
    arena.cli.run("contest", "sign-up", "--revoke")
    page.reload()
    press(page, "Make a link")
    assert revoked not in page.locator("#sign-up a").inner_text()


def test_start_makes_one_game(arena, visit):
    page = visit("play")
    lost = lose_answers(page, "challenges", 2)
    page.locator(".lobby .main").click()
    expect(page.get_by_role("grid")).to_be_visible()
    assert lost == [200, 200]
    assert len(page.request.get(f"{arena.url}/api/challenges").json()["challenges"]) == 1


def test_a_final_starts_once_though_it_is_checked_again_after_the_lost_answer(arena, visit):
    page = as_organiser(visit, arena, "tournaments")
    lost = lose_answers(page, "contest/tournaments", 3)
    for bot in ("random", "hunter"):
        page.get_by_label(bot).first.check()
    press(page, "Check")
    press(page, "Start")
    expect_alert(page, "may or may not have been done")
    with page.expect_response("**/contest/forecast"):
        press(page, "Check")
    with page.expect_response("**/contest/tournaments") as started:
        press(page, "Start")
    assert lost == [started.value.status] * 3
    listed = arena.cli.json("tournament", "list")["tournaments"]
    assert [one["id"] for one in listed] == [started.value.json()["id"]]


@needs_sandbox
def test_a_hand_in_is_not_called_lost_and_signing_out_closes_every_tab(arena, visit):
    name, password = arena.add_account()
    page = sign_in(visit(), name, password)
    page.route(
        re.compile(r"/versions\?"),
        lambda route: (hand_in(arena, name, FILES), route.abort()),
    )
    pick(page, FILES)
    expect_alert(page, "may or may not have been done")
    expect(page.locator("main")).not_to_contain_text("Not handed in")
    expect(page.locator("#latest .accepted")).to_be_visible()

    second = page.context.new_page()
    second.goto(page.url)
    expect(second.locator("#latest .accepted")).to_be_visible()
    second.evaluate("Object.defineProperty(document, 'hidden', {value: true})")  # So it asks for nothing.
    press(page, "Sign out")
    expect(second.locator("[name=password]")).to_be_visible()
    expect(second.locator("#latest")).to_have_count(0)


def test_a_second_roster_shows_old_beside_new_and_waits_for_her_word(arena, visit):
    def people():
        return {one["name"]: one["full_name"] for one in arena.cli.json("bot", "list")["bots"]}

    arena.cli.run("bot", "add", "--from", CASES / "roster-login.csv", "--title-column", "full name")
    page = as_organiser(visit, arena, viewport=NARROW["viewport"])
    expect(page.locator("footer")).to_contain_text(arena.cli.out("--version").strip())
    drop(page, CASES / "roster-another-ada.csv")
    expect(page.locator(".change")).to_contain_text("Ada Quill → Ada Stone")
    expect(page.locator("#preview")).to_contain_text("Boris Reed (boris)")
    expect_to_fit(page)
    press(page, "Add them")
    expect(page.get_by_label("The same person")).to_be_focused()
    page.get_by_label("Another person").check()
    press(page, "Add them")
    expect(page.locator("#class li")).to_have_count(3)
    assert people()["ada"] == "Ada Quill" and "Ada Stone" in people().values()

    press(page, "Hide real names")
    confirm(page, "Hide real names")
    assert "Quill" not in arena.get("/api/bots").text
    press(page.get_by_role("group", name="boris"), "Edit")
    page.get_by_role("dialog").get_by_label("Full name").fill("Boris Read")
    confirm(page, "Save")
    for undoing in ("Restore", "Erase"):
        assert people()["boris"] == "Boris Read"
        press(page.get_by_role("group", name="boris"), "Remove")
        confirm(page, "Remove")
        assert "boris" not in people()
        press(page.locator("#removed"), undoing)
        if undoing == "Erase":
            confirm(page, "Erase")
        expect(page.locator("#removed")).to_be_hidden()
    assert "erased" in arena.cli.error("bot", "restore", "boris")

    drop(page, arena.cli.folder / arena.cli.write("married.csv", "login,full name\nada,Ada Lind"))
    page.get_by_label("The same person").check()
    press(page, "Add them")
    expect(page.locator("#class")).to_contain_text("Ada Lind")


def test_a_deadline_in_the_past_asks_first_and_keeps_the_browsers_zone(arena, visit):
    page = as_organiser(visit, arena, "hand-ins", timezone_id="Europe/Helsinki")
    page.locator("[type=datetime-local]").fill("2020-05-31T18:00")
    press(page, "Set the deadline")
    expect(page.get_by_role("dialog")).to_contain_text("has passed")
    assert arena.cli.json("contest", "status")["desk"]["open"]
    confirm(page, "Set the deadline")
    desk = arena.cli.json("contest", "status")["desk"]
    assert desk["deadline"] == datetime.fromisoformat("2020-05-31T18:00+03:00").timestamp() * 1000
    assert desk["zone"] == "Europe/Helsinki"
