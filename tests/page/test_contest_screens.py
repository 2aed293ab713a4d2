"""Contests in real Chromium: the organiser's form and rulings, a student's screen, and the public one."""

import csv
import io
import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.page.contests import CHECKS, assignments, call, enrol, plan
from tests.page.test_organiser_screen import as_organiser, confirm, downloaded, press
from tests.page.visiting import (
    BOT,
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
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = pytest.mark.slow


@pytest.fixture
def arena(tmp_path):
    with running_arena({}, tmp_path, ["all"]) as running:
        yield running


def moment(text):
    return datetime.fromisoformat(text).timestamp() * 1000


def test_a_contest_is_made_in_the_form_which_warns_of_luck_and_of_what_is_lost(arena, visit):
    page = as_organiser(visit, arena, timezone_id="Asia/Tokyo")
    page.get_by_role("link", name="A new contest").click()
    page.get_by_label("Name, for its address").fill("Algorithms")
    page.get_by_label("The contest's title").fill(MARKUP)
    page.get_by_label("Time zone").fill("Europe/Helsinki")
    page.get_by_label("Deadline").fill("2035-02-01T18:00")
    expect(page.locator(".luck")).to_contain_text("over 94% of its games nearly always passes")
    page.get_by_label("Games", exact=True).fill("10")
    page.get_by_label("Wins needed").fill("6")
    expect(page.locator(".luck")).to_contain_text(re.compile("Luck would decide.*more games"))

    press(page, "Add an assignment")
    final = page.locator("details.assignment").last
    expect(final.get_by_label("Short name")).to_be_focused()
    final.get_by_label("Short name").fill("final")
    final.get_by_label("Other rules").fill("salvo:shots=3")
    final.get_by_label("Games", exact=True).fill("101")
    final.get_by_label("It has a ladder").check()
    final.get_by_label("Above hunter").fill("7.5")
    final.get_by_label("Opens").fill("2035-03-01T09:00")
    page.get_by_label("Language").select_option("ru")  # What she has typed stays.
    expect(page.locator(".luck").first).to_contain_text("Решать будет удача")
    press(page, "Создать конкурс")
    expect_alert(page, "final: Партии проверки делятся поровну между правилами (2), поэтому укажите 102")
    page.get_by_label("Язык").select_option("en")
    press(final, "Remove")
    press(page, "Make the contest")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("final has no deadline.*6 of 10.*Luck"))
    assert [one["name"] for one in arena.json("/api/contests")["contests"]] == ["main"]
    confirm(page, "Save it so")
    expect(page).to_have_url(re.compile(r"/contest\?contest=algorithms$"))
    expect(page.locator("#chosen")).to_contain_text(MARKUP)
    made = assignments(arena)
    assert made["m1"]["deadline"] == moment("2035-02-01T18:00+02:00")
    assert (made["final"]["ladder"]["above"], len(made["final"]["rules"])) == ({"hunter": 7.5}, 2)

    # A save changes nothing that she has not touched, though it was moved while she typed.
    page.locator("summary", has_text="m1").click()
    expect(page.get_by_label("Deadline").first).to_have_value("2035-02-01T18:00")
    for at in ("2035-02-02T18:00:07+02:00", "2035-02-03T18:00:07+02:00"):
        page.get_by_label("The contest's title").fill(f"Spring {at[:10]}")
        made["m1"]["deadline"] = moment(at)
        call(arena, "PUT", "contest/deadline?contest=algorithms&assignment=m1", json={"at": int(moment(at))})
        expect(page.get_by_label("Deadline").first).to_have_value(at[:16])
    press(page, "Save")
    confirm(page, "Save it so")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert assignments(arena) == made

    page.locator("summary", has_text="final").click()
    press(final, "Remove this assignment")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("final is dropped. Its extensions are lost")
    confirm(page, "Not now")
    press(page, "Discard my changes")
    confirm(page, "Discard my changes")
    expect(page.locator("details.assignment")).to_have_count(2)

    page.get_by_role("link", name="A new contest").click()
    page.get_by_label("Name, for its address").fill("algorithms")
    press(page, "Make the contest")
    expect_alert(page, "There is a contest of that name already")
    assert assignments(arena) == made


def test_students_links_and_ladders_go_to_the_contest_in_the_address(arena, visit, tmp_path):
    plan(arena, {"name": "m1"}, title="Algorithms")
    plan(arena, {"name": "autumn", "checks": []}, name="club")
    call(arena, "POST", "contest/students?contest=club", json=[{"name": "vera"}])
    page = as_organiser(visit, arena)
    expect(page).to_have_url(re.compile(r"\?contest=club$"))
    expect(page.locator("#class li")).to_contain_text(["vera"])
    page.get_by_label("Contest").select_option("algorithms")
    expect(page.get_by_role("heading", name="The class: 0")).to_be_visible()
    page.reload()

    (roster := tmp_path / "class.csv").write_text("login,full name\nA.Quill,Ada Quill\n")
    drop(page, roster)
    expect(page.locator("#preview")).to_contain_text("new accounts get pseudonyms")
    press(page, "Add them")
    ada, password, _ = until(page.locator("#passwords tbody td").all_inner_texts)
    page.locator("#one-student").get_by_label("Login").fill("breed")
    page.keyboard.press("Enter")
    expect(page.locator("#class li")).to_have_count(2)
    student = sign_in(visit(), "a.quill", password)
    expect(student.locator("h1")).to_have_text(f"My bot {ada}")

    press(page, "Make a link")
    newcomer = visit(page.locator("#sign-up a").inner_text().partition("#/")[2], **NARROW)
    newcomer.get_by_label("Ваш логин").fill("e.gor")
    newcomer.get_by_label("Фамилия и имя").fill("Егор Лес")
    newcomer.keyboard.press("Enter")
    expect(newcomer.locator("#welcome dd")).to_contain_text(
        ["e.gor", re.compile("."), re.compile(r"^\w+-\w+$")]
    )
    expect_to_fit(newcomer)
    counts = {one["name"]: one["accounts"] for one in arena.json("/api/contests")["contests"]}
    assert counts == {"algorithms": 3, "club": 1, "main": 0}

    page.get_by_role("link", name="Tournaments").last.click()
    expect(page.locator("#entrants")).to_contain_text(ada)
    expect(page.locator("#entrants")).not_to_contain_text("vera")
    page.get_by_role("link", name="Ladders →").click()
    page.get_by_label("Name, for its address").fill("practice")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Its contest").click()
    expect(page.locator("h1")).to_have_text("Algorithms")
    expect(page.get_by_role("link", name="practice")).to_be_visible()
    page.get_by_role("link", name="My bot").click()
    page.get_by_label("Account").fill("A.Quill")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"My bot {ada}")
    page.goto(f"{arena.url}/#/organiser?contest=nowhere")
    expect_alert(page, "no such page")


def test_opening_hand_ins_again_asks_and_gives_a_closed_assignment_its_deadline_back(arena, visit):
    arena.add_account()
    call(arena, "PUT", "contest/deadline", json={"at": (past := int(moment("2020-05-31T18:00+00:00")))})
    page = as_organiser(visit, arena, "hand-ins", timezone_id="UTC")
    press(page, "Open hand-ins again")
    question = page.get_by_role("dialog")
    question.get_by_label("New deadline").fill("")
    expect(question).to_contain_text(re.compile("The deadline of .*2020.* is erased.*no longer be frozen"))
    assert assignments(arena, "main")["main"]["deadline"] == past
    question.get_by_label("New deadline").fill("2035-05-31T18:00")
    confirm(page, "Open hand-ins again")
    press(page, "Close hand-ins now")
    press(page, "Open hand-ins again")
    expect(question.get_by_label("New deadline")).to_have_value("2035-05-31T18:00")
    confirm(page, "Open hand-ins again")
    press(page, "No deadline")
    expect(question).to_contain_text(re.compile("2035.* is erased"))
    assert assignments(arena, "main")["main"]["deadline"] == moment("2035-05-31T18:00+00:00")
    confirm(page, "No deadline")
    assert assignments(arena, "main")["main"]["deadline"] is None


def test_a_deadline_that_passes_while_she_reads_the_question_is_not_overruled_unsaid(arena, visit):
    plan(arena, {"name": "m1"})
    ((ada, _),) = enrol(arena, "ada")
    page = as_organiser(visit, arena, "hand-ins")
    press(page, "Give a student more time")
    expect(page.get_by_role("dialog")).to_contain_text("Everybody's deadline for m1")
    call(arena, "POST", "contest/close?assignment=m1")
    press(page.get_by_role("dialog"), "Give it")
    expect_alert(page, f"takes back the frozen versions and any points of Ada Quill ({ada})")
    assert not assignments(arena)["m1"]["extended"]
    confirm(page, "Give it")
    expect(page.locator("#extensions li")).to_contain_text([ada])


@needs_sandbox
def test_a_student_is_graded_and_a_ruling_grades_her_again(arena, visit):
    due = datetime(2035, 2, 1, 16, tzinfo=UTC)
    ladder = {"above": {"random": 0}, "games": 6}
    first = {"name": "m1", "title": MARKUP, "deadline": due.isoformat(" "), "ladder": ladder}
    plan(arena, first, {"name": "m2", "deadline": "2035-05-31 18:00"}, title="Algorithms")
    (ada, password), (boris, _) = enrol(arena, "ada", "boris")
    student = sign_in(visit(timezone_id="Asia/Tokyo"), "ada", password)
    card = student.locator("[data-name=m1]")
    expect(card).to_contain_text(
        re.compile(f"{re.escape(MARKUP)}.*Feb 2, 2035, 1:00.*Nothing is handed in yet")
    )
    pick(student, {"bot.py": BOT})
    expect(student.locator("#would-earn")).to_contain_text(re.compile(r"10 of 12.5 points.*chance.* \d+%"))
    expect(card).to_contain_text(re.compile(r"Version 1 counts so far.*it won \d+ of 24.*under 1%"))

    teacher = as_organiser(visit, arena, "hand-ins")
    press(teacher, "Close hand-ins now")
    expect(teacher.get_by_role("dialog")).to_contain_text("frozen and graded at once")
    confirm(teacher, "Close hand-ins now")
    expect(teacher.locator(".grading-progress")).to_contain_text("Graded: 2 of 2", timeout=120_000)
    expect(student.locator("#total")).to_have_text("Points earned: 10 of 25")
    expect(card.locator(".worth")).to_have_text(["10 of 12.5", "10 of 10", "0 of 2.5", "0 of 0"])
    expect(card).to_contain_text("Your final rating")
    pick(student, {"bot.py": BOT + b"# better\n"})
    expect(student.locator("[data-name=m2]")).to_contain_text("Version 2 counts so far")
    expect(card).to_contain_text("Version 1 counts.")
    card.get_by_role("link", name="Replay the games").first.click()
    student.locator(".listing a").first.click()
    expect(student.locator(".proof")).to_have_attribute("data-status", "holds")

    teacher.get_by_role("link", name="Gradebook").click()
    rows = teacher.locator("#grades tbody tr")
    expect(rows).to_have_text([f"{ada}Ada Quill1010—", f"{boris}Boris Quill00—"])
    sheet = downloaded(teacher, teacher.get_by_role("button", name="Download for Moodle"))
    assert list(csv.reader(io.StringIO(sheet.decode())))[1:] == [["ada", "10", "10"], ["boris", "0", "0"]]
    expect(teacher.locator("#next-step")).to_contain_text(
        re.compile("“Map from” to “Username”.*leaves them out.*: m2")
    )
    teacher.get_by_role("link", name="m2").click()
    expect(teacher.get_by_role("columnheader", name="Hand-in")).to_be_visible()
    press(teacher, "Download for Canvas")
    expect_alert(teacher, "final yet")
    teacher.get_by_role("link", name=MARKUP).click()
    expect(rows.first).to_contain_text("Version 1")
    assert b"Points Possible" in downloaded(
        teacher, teacher.get_by_role("button", name="Download for Canvas")
    )

    teacher.get_by_role("link", name="Students").click()
    press(teacher.get_by_role("group", name=ada), "More time")
    question = teacher.get_by_role("dialog")
    expect(question).to_contain_text("Everybody's deadline for m2")
    expect(question).not_to_contain_text("takes back")
    question.get_by_label("Assignment").select_option("m1")
    expect(question).to_contain_text(f"the points of these accounts (1): Ada Quill ({ada})")
    question.get_by_label("Reason").fill(f"Ill {MARKUP}")
    confirm(teacher, "Give it")
    student.goto(f"{arena.url}/#/my-bot")
    expect(card).to_contain_text("extended for you")
    expect(student.locator("#total")).to_have_text("Points earned: 0 of 25")

    teacher.get_by_role("link", name="History").click()
    ruling = teacher.locator("#history li", has=teacher.locator(".ruling"))
    expect(ruling).to_contain_text(re.compile(rf"{ada}\) was given until.*{ada}\) — 10.*Ill <img"))
    teacher.get_by_label("Student").select_option(boris)
    expect(ruling).to_have_count(0)
    teacher.get_by_label("Language").select_option("ru")
    expect(ruling).to_contain_text(f"Баллы до этого: Ada Quill ({ada}) — 10")
    ruling.get_by_role("link").click()
    expect(rows.first).to_have_text(f"{ada}Ada Quill1010—")
    teacher.get_by_role("link", name="Показать нынешние").click()
    expect(rows.first).to_have_text(f"{ada}Ada Quill———")
    press(teacher, "Скачать для Moodle")
    expect(teacher.get_by_role("dialog")).to_contain_text("останутся пустыми: 1. Импорт очистит")

    visitor, answers = visit(""), []
    visitor.on("response", lambda answer: "/api/contests" in answer.url and answers.append(answer))
    visitor.locator("#contests").get_by_role("link", name="Algorithms").click()
    expect(visitor.locator("[data-name=m1]")).to_contain_text("Graded: 1 of 2 · With more time: 1")
    export = downloaded(visitor, visitor.get_by_role("link", name="Download the export")).decode()
    assert not re.search("Quill|boris|Ill ", visitor.content() + export + answers[-1].text())
    address = re.fullmatch('seabattle audit verify "(.*)"', visitor.locator("#audit pre").inner_text())[1]
    assert "the points of algorithms" in arena.cli.out("audit", "verify", address)


@needs_sandbox
def test_the_organiser_is_asked_before_her_hand_in_takes_a_grade_back(arena, visit):
    plan(arena, {"name": "m1", "checks": CHECKS[:1]})
    (ada, _), (boris, password) = enrol(arena, "ada", "boris")
    hand_in(arena, boris, {"bot.py": BOT})
    call(arena, "POST", "contest/close?assignment=m1")
    page = sign_in(visit(f"my-bot/{ada}"), arena.organiser_url, "")
    expect(page.locator(".assignment .worth").first).to_have_text("0 of 10")
    pick(page, {"bot.py": BOT})
    expect(page.get_by_role("dialog")).to_contain_text("Her present grade, 0 points, is taken back")
    assert call(arena, "GET", f"bots/{ada}/versions")["versions"] == []
    page.get_by_label("Reason").fill("по почте")
    confirm(page, "Grade her again")
    expect(page.locator(".assignment")).to_contain_text(re.compile("10 of 10.*by the staff"), timeout=90_000)
    assert [act["reason"] for act in call(arena, "GET", "contest/history")["acts"] if act["ruling"]] == [
        "по почте"
    ]

    student = sign_in(visit(), "boris", password)
    expect(student.locator(".deadline")).to_contain_text("Hand-ins closed")
    expect(student.get_by_label("Rules")).to_have_value("single-cell")
    student.get_by_label("Games", exact=True).fill("2")
    student.keyboard.press("Enter")
    student.clock.fast_forward(POLL_MS)
    expect(student.locator("#trials li")).to_contain_text([re.compile(r"against hunter (2–0|1–1|0–2)–0")])
