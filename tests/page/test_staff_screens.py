"""Staff, teams, the jury and a club's sign-up on the organiser's screen, in real Chromium."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.page.contests import CHECKS, assignments, call, enrol, plan
from tests.page.test_lost_answers import lose_answers
from tests.page.test_organiser_screen import (  # noqa: F401
    arena,
    as_organiser,
    as_staff,
    confirm,
    downloaded,
    press,
    signs_in,
)
from tests.page.visiting import BOT, FILES, MARKUP, POLL_MS, drop, expect_alert, hand_in, sign_in
from tests.support.cli import rows_of
from tests.support.platforms import needs_sandbox
from tests.support.waiting import until

pytestmark = pytest.mark.slow

# ruff: noqa: F811


def go_to(page, section):
    page.get_by_role("navigation", name="Organiser").get_by_role("link", name=section).click()


def hand_in_accepted(arena, name, files):
    hand_in(arena, name, files)
    until(lambda: call(arena, "GET", f"bots/{name}/versions")["versions"][0]["status"] == "accepted", 60)


def grade(arena, assignment="m1"):
    call(arena, "POST", f"contest/close?assignment={assignment}")
    until(lambda: assignments(arena)[assignment]["status"] == "graded", 120)


def points(arena, assignment="m1"):
    students = call(arena, "GET", "contest/students")["students"]
    return {one["login"]: one["grades"][assignment]["points"] for one in students}


def teams(arena):
    return {one["label"]: set(one["members"]) for one in call(arena, "GET", "contest/teams")}


def test_one_of_the_staff_is_appointed_works_in_her_own_contest_and_is_dismissed(arena, visit):
    plan(arena, {"name": "m1"}, title="Algorithms")
    plan(arena, {"name": "autumn", "checks": []}, name="club")
    ((ada, _),) = enrol(arena, "ada")
    name = f"Вера {MARKUP}"
    organiser = as_organiser(visit, arena, "staff?contest=algorithms")
    lost = lose_answers(organiser, "contest/staff", 1)
    organiser.get_by_label("Name, to sign in with").fill(name)
    press(organiser, "Appoint")
    expect(organiser.get_by_role("heading", name=f"The password of {name}")).to_be_focused()
    assert lost == [200]
    first = organiser.locator(".password").inner_text()
    press(organiser, "New password")
    confirm(organiser, "New password")
    expect(organiser.locator(".password")).not_to_have_text(first)

    staff = as_staff(visit, {"name": name, "password": first}, "students?contest=club")
    expect(staff.get_by_role("alert").filter(has_text=re.compile("password"))).to_be_visible()
    sign_in(staff, name, organiser.locator(".password").inner_text())
    expect(staff.locator("#chosen")).to_have_text("Contest: Algorithms")
    expect(staff.locator(".top")).to_contain_text(name)
    press(staff.get_by_role("group", name=ada), "Remove")
    confirm(staff, "Remove")
    expect(staff.locator("#removed button")).to_have_text(["Restore"])
    go_to(staff, "Staff")
    expect(staff.locator("#staff li")).to_have_text([name])
    expect(staff.locator("#staff button")).to_have_count(0)

    go_to(staff, "Assignments")
    staff.locator("summary", has_text="m1").click()
    expect(staff.locator(".luck").first).to_contain_text("passes")
    staff.get_by_role("textbox", name="House rules").fill(f"No sharing.\n{MARKUP}")
    call(arena, "PUT", "contest/house-rules?contest=algorithms", json={"text": "Be kind."})
    go_to(staff, "History")  # What she has typed stays.
    go_to(staff, "Assignments")
    press(staff, "Publish the rules")
    expect(staff.get_by_role("dialog")).to_contain_text(re.compile("will be lost.*Be kind"))
    confirm(staff, "Replace them")
    assert arena.json("/api/contests/algorithms/house-rules")["text"] == f"No sharing.\n{MARKUP}"

    press(organiser, "Dismiss")
    confirm(organiser, "Dismiss")
    expect(organiser.locator(".password")).to_have_count(0)
    staff.clock.fast_forward(POLL_MS)
    expect_alert(staff, "no longer signed in")
    go_to(organiser, "History")
    expect(organiser.locator("#history li")).to_contain_text(
        [
            re.compile(f"{re.escape(name)} was dismissed.*by the organiser"),
            re.compile(f"house rules were changed.*by {re.escape(name)}, of the staff"),
            re.compile(rf"Removed: Ada Quill \({ada}\).*by {re.escape(name)}"),
        ]
    )


def test_teams_come_from_a_chosen_column_and_are_changed_by_hand(arena, visit, tmp_path):
    plan(arena, {"name": "m1"})
    rows = ["ada,Ada Quill,Reds", "boris,Boris Reed,Reds", "vera,Vera Lind,Solo", "egor,Egor Les,"]
    (roster := tmp_path / "class.csv").write_text("\n".join(["login,full name,group", *rows]))
    page = as_organiser(visit, arena)
    drop(page, roster)
    expect(page.locator("#preview")).to_contain_text("'group' is not used")
    expect(page.locator("#roster-teams")).to_have_count(0)
    page.get_by_text("Choose other columns").click()
    page.get_by_label("--team-column").fill("group")
    page.keyboard.press("Enter")
    expect(page.locator("#roster-teams td")).to_have_text(
        ["Reds", re.compile("Ada Quill, Boris Reed|Boris Reed, Ada Quill")]
    )
    press(page, "Add them")
    reds = page.locator("#teams li", has_text="Reds")
    account = reds.get_by_role("link").inner_text()
    given = rows_of(downloaded(page, page.get_by_role("button", name="Save as CSV")))
    assert [row["team"] for row in given.values()] == ["Reds", "Reds", "", ""]
    ada, boris, vera, egor = given
    page.evaluate("() => { window.print = () => {}; }")
    press(page, "Print slips")
    expect(page.locator(".slip").first).to_contain_text(re.compile(f"Team: Reds.*you are {account}"))
    expect(page.locator("#class").get_by_role("link", name=ada)).to_have_attribute(
        "href", f"#/my-bot/{account}"
    )

    question, form = page.get_by_role("dialog"), page.locator("#new-team")
    form.locator("summary").click()
    for person in ("Vera Lind", "Egor Les"):
        form.get_by_label(person).check()
    press(form, "Make the team")
    expect(question).to_contain_text("Nobody's points change")
    assert [*teams(arena)] == ["Reds"]
    confirm(page, "Make the team")
    press(reds, "Move")
    question.get_by_label("Student").select_option(boris)
    expect(question).to_contain_text(f"Boris Reed ({boris}) leaves her present team")
    confirm(page, "Move")
    assert teams(arena) == {"Reds": {ada}, "Team 2": {boris, vera, egor}}
    press(page.locator("#teams li", has_text="Team 2"), "Take out")
    question.get_by_label("Student").select_option(egor)
    expect(question).to_contain_text(f"no longer counts for Egor Les ({egor})")
    call(arena, "POST", "contest/teams", json={"team": "Reds", "members": [egor]})
    press(question, "Take out")
    expect(question.get_by_role("alert")).to_contain_text(f"is now in the team {account}")
    call(arena, "POST", "contest/teams", json={"team": "Team 2", "members": [egor]})
    confirm(page, "Take out")
    press(reds, "Add")
    expect(question.get_by_label("Student")).to_have_value(egor)
    confirm(page, "Add")
    press(page.locator("#teams li", has_text="Team 2"), "Relabel")
    question.get_by_label("Label").fill("Blues")
    confirm(page, "Save")
    assert teams(arena) == {"Reds": {ada, egor}, "Blues": {boris, vera}}

    go_to(page, "Hand-ins")
    expect(page.get_by_text("Nothing handed in: 2.")).to_be_visible()
    press(page, "Give a student more time")
    question.get_by_label("Student").select_option(ada)
    expect(question).to_contain_text(f"Her whole team gets this time: Reds ({account})")
    confirm(page, "Give it")
    expect(page.locator("#extensions li")).to_contain_text([f"Reds ({account})"])
    press(page, "Take it back")
    expect(page.locator("#extensions li")).to_have_count(0)


@needs_sandbox
def test_each_ruling_says_whose_points_change_and_is_undone(arena, visit):
    plan(arena, {"name": "m1", "checks": CHECKS[:1]}, {"name": "m2"})
    (ada, _), (boris, _), (vera, _) = enrol(arena, "ada", "boris", "vera")
    team = call(arena, "POST", "contest/teams", json={"members": [ada, boris]})["team"]["name"]
    for mark in (b"", b"# better\n"):
        hand_in_accepted(arena, team, {"bot.py": BOT + mark})
    grade(arena)
    page = as_organiser(visit, arena, "jury")
    question, standing = page.get_by_role("dialog"), page.locator("#rulings li")
    page.locator("#disqualify").get_by_label("Student or team").select_option(team)
    page.get_by_label("From").select_option("m1")
    press(page, "Disqualify")
    expect(question).to_contain_text(
        f"Ada Quill ({ada}), Boris Quill ({boris}): points for m1 go from 10 to 0"
    )
    press(question, "Disqualify")
    expect(question.get_by_label("Reason")).to_be_focused()
    assert points(arena) == {"ada": 10, "boris": 10, "vera": 0}
    question.get_by_label("Reason").fill(MARKUP)
    confirm(page, "Disqualify")
    expect(standing).to_contain_text([re.compile(rf"{team}\) was disqualified from m1.*{re.escape(MARKUP)}")])
    go_to(page, "Gradebook")
    expect(page.locator("#grades tbody tr").first).to_have_text(
        f"{ada}Ada QuillTeam 1disqualified from m100—"
    )
    go_to(page, "Students")
    expect(page.locator("#class li", has_text="disqualified from m1")).to_have_count(2)
    go_to(page, "Jury")
    press(standing, "Undo")
    expect(question).to_contain_text("go from 0 to 10")
    confirm(page, "Lift the disqualification")
    expect(standing).to_have_count(0)

    form = page.locator("#count")
    form.get_by_label("Student or team").select_option(boris)
    form.get_by_label("Assignment").select_option("m1")
    expect(form.get_by_role("option", name=re.compile("Version 2.*counts now"))).to_be_disabled()
    form.get_by_role("combobox", name="Version").select_option("1")
    press(form, "Count it")
    expect(question).to_contain_text(re.compile("Count version 1 of Team 1.*from 10 to “not graded yet”"))
    question.get_by_label("Reason").fill("An appeal")
    confirm(page, "Count it")
    expect(standing).to_contain_text(["Version 1 was made to count for Team 1"])
    expect(form.get_by_role("option", name=re.compile("Version 1.*counts now"))).to_be_disabled()
    until(lambda: points(arena)["ada"] == 10, 120)
    press(standing, "Undo")
    confirm(page, "Count the earlier one")
    expect(form.get_by_role("option", name=re.compile("Version 2.*counts now"))).to_be_disabled()

    go_to(page, "Students")
    press(page.locator("#teams li"), "Add")
    expect(question).to_contain_text(f"m1 has closed, so Vera Quill ({vera}) keeps her grade")
    confirm(page, "Add")
    go_to(page, "Gradebook")
    expect(page.locator("#grades tbody tr").last).to_have_text(f"{vera}Vera QuillTeam 100by herself—")
    go_to(page, "Students")
    press(page, "Grade together")
    expect(question).to_contain_text(f"Vera Quill ({vera}): points for m1 go from 0 to 10")
    confirm(page, "Grade together")
    assert points(arena)["vera"] == 10


@needs_sandbox
def test_a_final_offers_teams_pins_a_version_and_is_annulled_and_played_again(arena, visit):
    people = [{"name": one} for one in ("ada", "boris", "egor", "vera")]
    call(arena, "POST", "contest/students", json=people)
    team = call(arena, "POST", "contest/teams", json={"members": ["ada", "boris"]})["team"]["name"]
    call(arena, "POST", "contest/students/egor/disqualification", json={"reason": "A copy"})
    for mark in (b"", b"# better\n"):
        hand_in_accepted(arena, team, FILES | {"bot.py": BOT + mark})
    page = as_organiser(visit, arena, "tournaments")
    question, cups = page.get_by_role("dialog"), page.locator("#cups li")
    offered = page.locator("#entrants label", has_text="@")
    assert sorted(until(offered.all_inner_texts)) == sorted(
        [f"@{team} Team 1 Version 2", "@vera no accepted hand-in"]
    )
    page.get_by_label("Title").fill("Final")
    page.get_by_label("traditional").uncheck()
    page.get_by_label("single-cell").check()
    page.get_by_label("Games a pairing").fill("1")
    page.get_by_label("random").first.check()
    press(page, "Pin a version")
    question.get_by_role("combobox", name="Version").select_option("1")
    confirm(page, "Use it")
    press(page, "Check")
    press(page, "Start")
    expect(cups).to_contain_text(["finished"])

    press(cups, "Annul")
    question.get_by_label("Reason").fill("The wrong rules")
    confirm(page, "Annul")
    expect(cups).to_contain_text(["annulled"])
    press(cups, "Play again")
    confirm(page, "Play again")
    expect(cups).to_contain_text(["finished", "annulled"])
    first = call(arena, "GET", f"bots/{team}/versions")["versions"][-1]["version"]
    again, annulled = (one["id"] for one in call(arena, "GET", "contest/tournaments")["tournaments"])
    for cup in (again, annulled):
        assert first in [one.get("version") for one in arena.cli.history(cup)[0]["players"]]

    go_to(page, "Gradebook")
    expect(page.get_by_role("option", name="Final, annulled, so no places")).to_be_disabled()
    expect(page.get_by_role("combobox", name="Tournament")).to_have_value(again)
    go_to(page, "Jury")
    press(page.locator("#rulings li", has_text=re.compile("Final .* was annulled")), "Undo")
    confirm(page, "Lift the annulment")
    assert arena.json("/api/contests/main")["annulled"] == []


def test_those_who_sign_up_wait_to_be_approved_or_refused(arena, visit):
    page = as_organiser(visit, arena)
    page.get_by_label("Each account waits for approval").check()
    press(page, "Make a link")
    route = page.locator("#sign-up a").inner_text().partition("#/")[2]

    def sign_up(name):
        person = {"name": name, "full_name": f"{name} {MARKUP}"}
        return httpx.post(f"{arena.url}/api/{route}", json=person, trust_env=False).json()["password"]

    passwords = {name: sign_up(name) for name in ("ada", "boris", "egor", "vera")}
    waiting = page.locator("#applicants")
    page.clock.fast_forward(POLL_MS)
    press(waiting.get_by_role("group", name="ada"), "Approve")
    press(waiting.get_by_role("group", name="boris"), "Refuse")
    confirm(page, "Refuse")
    expect(waiting.locator("li")).to_have_count(2)
    press(waiting, "Approve all")
    passwords["late"] = sign_up("late")  # She was not in the question.
    confirm(page, "Approve all")
    expect(waiting.locator("li")).to_contain_text([f"late {MARKUP}"])
    assert [name for name in passwords if signs_in(arena, name, passwords[name])] == ["ada", "egor", "vera"]
