"""What a team's member and one of the staff see of My bot and of ladders, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from seabattle_runner.hand_ins.archives import pack
from tests.page.contests import DAY, assignments, call, enrol, plan
from tests.page.visiting import BOT, FILES, NARROW, expect_alert, expect_to_fit, hand_in, pick, sign_in
from tests.support.contests import after
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

QUIET_POLL_MS = 10_000
CHECK = {"rival": "random", "games": 24, "wins": 1, "points": 10}


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("teams"), ["all"]) as running:
        until(lambda: running.json("/api/toolchains")["workers"])
        yield running


def term(arena, name, *parts):
    each = [
        {"name": part, "checks": [CHECK], "deadline": after(DAY * days)} for days, part in enumerate(parts, 1)
    ]
    plan(arena, *each, name=name)


def team_up(arena, label, *members):
    return call(arena, "POST", "contest/teams", json={"team": label, "members": members})["team"]["name"]


def grade(arena, contest, assignment):
    call(arena, "POST", f"contest/close?contest={contest}&assignment={assignment}")
    until(lambda: assignments(arena, contest)[assignment]["status"] == "graded", 120)


def test_a_members_screen_follows_her_into_a_team_and_out_of_it(arena, visit):
    term(arena, "pairs", "m1", "m2", "m3")
    (ada, password), (bob, _), (cyd, _) = enrol(arena, "ada", "bob", "cyd", contest="pairs")
    hand_in(arena, ada, FILES)
    grade(arena, "pairs", "m1")
    page = sign_in(visit(), "ada", password)
    alone, together = (page.locator(f"[data-name={name}]") for name in ("m1", "m2"))
    expect(page.locator("#total")).to_have_text("Points earned: 10 of 30")
    expect(page.locator("#team")).to_have_count(0)

    team = team_up(arena, "Team <3>", ada, bob)
    page.clock.fast_forward(QUIET_POLL_MS)
    expect(page.locator("h1")).to_contain_text(team)
    expect(page.locator("#team")).to_contain_text(f"“Team <3>”, which plays as @{team}. Members: 2")
    expect(page.get_by_text(f"Signed in as {ada}")).to_be_visible()
    expect(alone).to_contain_text(re.compile(f"10 of 10.*individual work, as @{ada}"))
    pick(page, FILES | {"bot.py": BOT + b"# Ours.\n"})
    expect(page.locator("#latest")).to_contain_text(f"Version 1 plays as @{team}")
    expect_to_fit(page)

    page.get_by_role("link", name="Your own earlier versions").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == f"{ada}-1.zip"
    expect(page.locator(".drop, #trials, .plays, .go-back:visible")).to_have_count(0)
    expect_to_fit(page)
    page.get_by_role("link", name="The team's screen").click()
    grade(arena, "pairs", "m2")

    other = team_up(arena, "Team 4", ada, cyd)
    expect(page.locator("#moved")).to_contain_text(f"no longer in the team @{team}")
    expect(page.locator("#team")).to_contain_text(other)
    expect(together).to_contain_text(re.compile(f"10 of 10.*former team, @{team}"))
    expect(page.locator("#total")).to_have_text("Points earned: 20 of 30")
    expect(page.locator("#versions li")).to_have_count(0)

    page.goto(f"{arena.url}/#/my-bot/{other}")
    expect(page.locator("#team")).to_contain_text(other)
    call(arena, "POST", f"contest/students/{ada}/leave", json={})
    expect(page.locator("#latest")).to_contain_text(f"Version 1 plays as @{ada}")
    expect(page.get_by_role("alert").filter(has_text=re.compile("."))).to_have_count(0)

    call(arena, "POST", f"contest/students/{ada}/disqualification?assignment=m1", json={"reason": "Copied"})
    page.clock.fast_forward(QUIET_POLL_MS)
    expect(page.locator("#disqualified")).to_contain_text("disqualified this account from: m1.")
    expect(alone).to_contain_text(re.compile("0 of 10.*Disqualified"))
    expect(alone).not_to_contain_text("10 of 10")
    expect(page.locator("main")).not_to_contain_text("Copied")
    expect_to_fit(page)

    # Three people were two players then.
    page.get_by_role("link", name="pairs").click()
    expect(together).to_contain_text("Graded: 2 of 2")
    expect(page.locator("#rulings li")).to_have_text([f"Struck from “m1”: {ada}"])


def test_a_ladder_lists_a_version_that_a_ruling_has_counted(arena, visit):
    plan(arena, {"name": "m1", "checks": [], "ladder": {"above": {"random": 1}, "games": 6}}, name="appeal")
    ((gus, _),) = enrol(arena, "gus", contest="appeal")
    hand_in(arena, gus, FILES)
    grade(arena, "appeal", "m1")
    page = visit(f"ladders/{assignments(arena, 'appeal')['m1']['ladder_name']}")
    expect(page.locator(".standings")).to_contain_text(gus)
    expect(page.locator(".rated-apart")).to_have_count(0)

    late = pack(FILES | {"bot.py": BOT + b"# Mended.\n"})
    call(arena, "POST", f"bots/{gus}/versions?filename=bot.zip&assignment=m1", content=late)
    until(lambda: call(arena, "GET", f"ladders/{page.url.rpartition('/')[2]}")["rated_apart"], 120)
    page.reload()
    expect(page.locator(".rated-apart")).to_contain_text(f"moves nobody else: {gus} #2")
    expect_to_fit(page)


def test_the_staff_hand_in_and_steer_in_their_own_contest_and_are_offered_no_other(arena, visit):
    for name in ("ours", "theirs"):
        term(arena, name, "m1", "m2")
        call(arena, "POST", "ladders", json={"name": name, "contest": name, "rules": ["single-cell"]})
        call(arena, "POST", f"ladders/{name}/pause")
    (dan, _), (eve, _) = enrol(arena, "dan", "eve", contest="ours")
    ((stranger, _),) = enrol(arena, "fay", contest="theirs")
    hand_in(arena, dan, {"bot.py": BOT})
    grade(arena, "ours", "m1")
    team = team_up(arena, "Пара 1", dan, eve)
    # Her name is an account's too, which must not make that hers.
    staff = call(arena, "POST", "contest/staff?contest=ours", json={"name": stranger})
    page = sign_in(visit(**NARROW), stranger, staff["password"])
    expect(page.locator("#accounts option")).to_have_count(3)
    expect(page.locator(f"#accounts [value={team}]")).to_have_text(re.compile("Пара 1: .*Dan Quill"))
    page.get_by_label("Учётная запись").fill("dan")
    page.keyboard.press("Enter")
    expect(page.locator("#whose")).to_have_text(f"Dan Quill ({dan})")
    expect(page.locator("#team")).to_contain_text(f"{dan} состоит в команде «Пара 1»")
    pick(page, FILES)
    expect(page.locator("#latest")).to_contain_text(f"За @{team} играет версия 1")
    expect(page.get_by_role("link", name="Смена пароля")).to_have_count(0)
    expect_to_fit(page)

    # He was by himself at that deadline.
    page.get_by_label("Сдать по заданию").select_option("m1")
    expect(page.locator("#latest")).to_contain_text(f"За @{dan} играет версия 1")
    pick(page, FILES)
    expect(page.locator("dialog h2")).to_contain_text(dan)
    page.get_by_role("button", name="Оценить заново").click()
    expect(page.locator("#latest")).to_contain_text("Версия 2 принята")
    assert len(call(arena, "GET", f"bots/{team}/versions")["versions"]) == 1

    page.goto(f"{arena.url}/#/my-bot/{stranger}")
    expect_alert(page, "Вы помогаете вести конкурс ours")
    page.goto(f"{arena.url}/#/ladders/theirs")
    expect(page.locator(".standings")).to_be_visible()
    expect(page.locator(".ladder").get_by_role("button")).to_have_count(0)
    page.goto(f"{arena.url}/#/ladders/ours?bot={team}")
    page.get_by_role("button", name="Снять с лестницы").click()
    expect(page.get_by_role("button", name="Вернуть на лестницу")).to_be_visible()
    page.goto(f"{arena.url}/#/ladders")
    page.get_by_label("Имя для адреса").fill("extra")
    page.get_by_role("button", name="Создать лестницу").click()
    page.get_by_role("button", name="Пауза").click()
    expect(page.get_by_role("button", name="Продолжить")).to_be_visible()
    assert arena.json("/api/ladders/extra")["contest"] == "ours"
