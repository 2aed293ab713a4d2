"""The organiser's screen, sign-up and trials in real Chromium, against a whole embedded arena."""

import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from playwright.sync_api import expect

from seabattle_formats.spreadsheets import csv_of
from tests.page.visiting import (
    BOT,
    FILES,
    MARKUP,
    NARROW,
    POLL_MS,
    drop,
    expect_alert,
    expect_to_fit,
    hand_in,
    pick,
    sign_in,
)
from tests.support.cli import rows_of
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture
def arena(tmp_path):
    with running_arena({}, tmp_path, ["all"]) as running:
        yield running


def as_organiser(visit, arena, part="students", **options):
    page = visit(f"organiser/{part}", **options)
    page.locator("[name=password]").fill(arena.organiser_url)
    page.keyboard.press("Enter")
    expect(page.locator("[aria-current=page]")).to_be_visible()
    return page


def as_staff(visit, member, part="students", **options):
    page = visit(f"organiser/{part}", **options)
    page.get_by_role("radio").last.check()
    return sign_in(page, member["name"], member["password"])


def press(place, name):
    place.get_by_role("button", name=name, exact=True).press("Enter")


def confirm(page, name):
    press(page.get_by_role("dialog"), name)
    expect(page.get_by_role("dialog")).to_be_hidden()


def downloaded(page, control):
    with page.expect_download() as download:
        control.press("Enter")
    return download.value.path().read_bytes()


def signs_in(arena, name, password):
    return httpx.get(f"{arena.url_as(name, password)}/api/bots/{name}/versions", trust_env=False).is_success


def test_a_roster_is_shown_before_it_is_added_and_its_passwords_are_given_out(arena, visit, tmp_path):
    page = visit("organiser")
    page.get_by_label("token").fill("guess")
    page.keyboard.press("Enter")
    expect_alert(page, "not this arena's token")
    page.get_by_label("token").fill(arena.cli.out("organiser", "token"))
    page.keyboard.press("Enter")

    roster = tmp_path / "class.csv"
    roster.write_bytes(f"Кличка;ФИО\nada;Ада Перо\nboris;={MARKUP}\nvera;Вера Лес\n".encode("cp1251"))
    drop(page, roster)
    expect(page.locator("#preview")).to_contain_text("pseudonyms")
    page.get_by_text("Choose other columns").press("Enter")
    page.get_by_label("--name-column").fill("Кличка")
    page.keyboard.press("Enter")
    expect(page.locator("#preview tbody tr")).to_have_text(["adaАда Перо", f"boris={MARKUP}", "veraВера Лес"])
    assert arena.cli.json("bot", "list")["bots"] == []
    press(page, "Add them")
    expect(page.get_by_role("heading", name="New passwords: 3")).to_be_focused()

    page.get_by_role("link", name="Gradebook").click()
    page.get_by_role("link", name="Students").click()
    given = rows_of(downloaded(page, page.get_by_role("button", name="Save as CSV")))
    assert given["boris"]["full_name"] == f"'={MARKUP}"
    assert given["ada"]["url"] == arena.url_as("ada", given["ada"]["password"])
    assert all(signs_in(arena, name, row["password"]) for name, row in given.items())
    page.evaluate("() => { window.print = () => {}; }")
    press(page, "Print slips")
    page.emulate_media(media="print")
    expect(page.locator("main")).to_be_hidden()
    expect(page.locator(".slip").first).to_contain_text(re.compile(f"Ада Перо.*{given['ada']['password']}"))
    page.emulate_media(media="screen")

    row = page.locator("#class li:not(#removed *)")
    press(row.filter(has_text="ada"), "New password")
    page.keyboard.press("Enter")  # A second press does not confirm.
    assert signs_in(arena, "ada", given["ada"]["password"])
    press(row.filter(has_text="ada"), "New password")
    confirm(page, "New password")
    assert not signs_in(arena, "ada", given["ada"]["password"])
    assert signs_in(arena, "ada", page.locator("#passwords code").first.inner_text())
    press(row.filter(has_text="vera"), "Remove")
    confirm(page, "Remove")
    expect(row).to_have_count(2)
    page.locator("#one-student").get_by_label("Account").fill("ada")
    page.keyboard.press("Enter")
    expect_alert(page, "The name ada is taken")

    hard = [["=1", "a;+2", "b,@c", ' -"q"', "ё\n", ""]]
    for semicolons in (False, True):
        script = "async (a) => (await import('./static/organiser/spreadsheets.js')).csvOf(...a)"
        assert page.evaluate(script, [hard, semicolons]).encode() == csv_of(hard, semicolons=semicolons)

    press(page, "Sign out")
    page.get_by_label("token").fill(arena.organiser_url)
    page.keyboard.press("Enter")
    expect(row).to_have_count(2)
    expect(page.locator("#passwords")).to_be_hidden()
    page.context.clear_cookies()
    page.clock.fast_forward(POLL_MS)
    expect_alert(page, "no longer signed in")


def test_a_part_that_she_has_left_does_not_close_the_next_parts_question(arena, visit):
    arena.add_account()
    page = as_organiser(visit, arena, "hand-ins")
    page.clock.pause_at(
        datetime.now(UTC) + timedelta(minutes=1)
    )  # So that part's next look is still to come.
    expect(page.get_by_label("Deadline")).to_be_visible()
    page.get_by_role("link", name="Students").click()
    press(page.locator("#class li"), "Edit")
    with page.expect_response("**/contest/students*"):
        page.clock.fast_forward(POLL_MS)
    expect(page.get_by_role("dialog")).to_be_visible()


def test_a_student_signs_up_tries_her_bot_and_meets_the_deadline(arena, visit):
    teacher = as_organiser(visit, arena, timezone_id="Asia/Tokyo")
    press(teacher, "Make a link")
    route = teacher.locator("#sign-up a").inner_text().partition("#/")[2]
    student = visit(route, **NARROW, timezone_id="UTC")
    student.get_by_label("Имя вашего бота").fill("Ada")
    student.get_by_label("Фамилия и имя").fill("Ада Перо")
    student.keyboard.press("Enter")
    assert signs_in(arena, "ada", student.locator("#welcome dd").nth(1).inner_text())
    expect_to_fit(student)
    student.get_by_role("link", name="Написать бота").press("Enter")
    student.get_by_role("button", name="Вердикт и место").press("Enter")
    student.get_by_role("link", name="Версии, задания и партии").press("Enter")
    pick(student, FILES)
    expect(student.locator("#latest")).to_contain_text("Версия 1 принята")
    pick(student, FILES | {"bot.py": BOT + b"# better\n"})
    expect(student.locator("#latest")).to_contain_text("Версия 2 принята")

    trials = student.locator("#trials")
    trials.get_by_label("Соперник").select_option("1")
    trials.get_by_label("Правила").select_option("single-cell")
    trials.get_by_label("Партий").fill("2")
    student.keyboard.press("Enter")
    expect(trials.locator("li")).to_contain_text([re.compile("Версия 2 против версии 1 (2–0|1–1|0–2)–0")])
    expect(trials).to_contain_text("осталось 19 из 20")
    expect_to_fit(student)

    teacher.get_by_role("link", name="Hand-ins").click()
    teacher.get_by_label("Deadline").fill("2035-05-31T18:00")
    press(teacher, "Set the deadline")
    expect(teacher.locator(".deadline")).to_contain_text("2035")
    deadline = arena.cli.json("contest", "status")["desk"]["deadline"]
    assert deadline == datetime(2035, 5, 31, 9, tzinfo=UTC).timestamp() * 1000
    student.clock.fast_forward(POLL_MS)
    expect(student.locator(".deadline")).to_contain_text(re.compile("открыт до.*31 мая 2035.*9:00"))
    press(teacher, "Close hand-ins now")
    expect(teacher.get_by_role("button", name="Open hand-ins again")).to_be_focused()
    student.clock.fast_forward(POLL_MS)
    expect(student.locator(".deadline")).to_contain_text("Приём работ закрыт")
    expect(student.locator(".drop .main, .go-back").filter(visible=True)).to_have_count(0)

    teacher.get_by_role("link", name="Students").click()
    press(teacher.locator("#class li"), "More time")
    confirm(teacher, "Give it")
    student.clock.fast_forward(POLL_MS)
    press(student, "Выбрать")
    expect(student.locator("#latest")).to_contain_text("играет версия 1")
    press(teacher, "Revoke")
    confirm(teacher, "Revoke")
    student.goto(f"{arena.url}/#/{route}")
    expect_alert(student, "организатор её отозвал")

    hand_in(arena, copier := arena.add_account()[0], FILES)
    teacher.get_by_role("link", name="Hand-ins").click()
    expect(teacher.locator("#identical tbody tr")).to_contain_text(["ada", copier])
    with zipfile.ZipFile(
        io.BytesIO(downloaded(teacher, teacher.get_by_role("link", name="Download as a zip")))
    ) as code:
        assert code.read("ada/bot.py") == BOT


def test_a_final_is_seeded_checked_steered_and_graded(arena, visit):
    arena.cli.run("bot", "add", "--from", arena.cli.write("class.csv", "ada\nboris\nvera\n"))
    hand_in(arena, "ada", FILES)
    arena.cli.run("ladder", "create", "term", "--rules", "single-cell", "--games", 4)

    def rated():
        return [row["bot"] for row in arena.json("/api/ladders/term")["standings"] if row["elo"] is not None]

    until(lambda: {"ada", "hunter", "random"} <= set(rated()))
    arena.cli.run("ladder", "close", "term", "--games", 6, "--wait")
    order = [bot for bot in rated() if bot != "admiral"]
    page = as_organiser(visit, arena, "tournaments")
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("traditional").uncheck()
    page.get_by_label("single-cell").check()
    page.get_by_label("Games a pairing").fill("1")
    page.get_by_label("Seed from").select_option("term")
    press(page, "All students")
    press(page, "Choose those")
    expect(page.locator("#entrants legend")).to_have_text("Bots: 1")
    for bot in ("random", "hunter", "@boris"):
        page.get_by_label(bot).first.check()
    press(page, "Check")
    expect_alert(page, "@boris has no accepted hand-in")
    page.get_by_label("Hand-ins only").uncheck()
    press(page, "Check")
    expect(page.locator("#forecast td:nth-child(2)")).to_have_text([*order, "boris"])
    expect(page.locator("#forecast")).to_contain_text(re.compile("Games: 6.*boris.?offline"))
    page.get_by_label("Games a pairing").fill("2")
    expect(page.get_by_role("button", name="Start")).to_be_hidden()
    press(page, "Check")
    press(page, "Start")

    cup = page.locator("#cups li").first
    press(cup, "Pause")
    expect(cup).to_contain_text(re.compile(f"{re.escape(MARKUP)}.*paused"))
    press(cup, "Withdraw a bot")
    page.get_by_role("dialog").get_by_role("combobox").select_option("boris")
    confirm(page, "Withdraw a bot")
    press(cup, "Resume")
    expect(cup).to_contain_text(re.compile("finished.*12 of 12"))
    page.get_by_label("Title").fill("again")
    press(page, "Check")
    press(page, "Start")
    expect(cup).to_contain_text("again")
    press(cup, "Cancel it")
    confirm(page, "Cancel it")
    expect(cup).to_contain_text("cancelled")
    until(lambda: arena.json("/api/tournaments", status="cancelled")["tournaments"])

    page.get_by_role("link", name="Gradebook").click()
    page.get_by_label("Ladder").select_option("term")
    expect(page.get_by_role("option", name="again, cancelled, so no places")).to_be_disabled()
    expect(page.locator("#grades tbody tr").nth(1)).to_have_text("boris40nothing handed in")
    grades = rows_of(downloaded(page, page.get_by_role("button", name="Download as CSV")))
    assert [(row["hand_in"], bool(row["elo"]), bool(row["place"])) for row in grades.values()] == [
        ("accepted", True, True),
        ("none", False, True),
        ("none", False, False),
    ]
    cup = arena.cli.write("cup.toml", 'bots = ["@vera", "random", "@ada", "hunter"]')
    assert [
        one["bot"] for one in arena.cli.json("tournament", "check", cup, "--seed-from", "term")["bots"]
    ] == [*order, "vera"]
