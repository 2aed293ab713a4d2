"""Hand-ins that are alike, in real Chromium: the list, and a pair side by side."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.contests import assignments, call, enrol, plan
from tests.page.test_every_screen import AXE
from tests.page.test_organiser_screen import as_organiser, as_staff, confirm, press
from tests.page.visiting import MARKUP, NARROW, expect_to_fit, hand_in
from tests.support.cli import ROOT
from tests.support.copies import copy_of, sample
from tests.support.services import running_arena

pytestmark = pytest.mark.slow


@pytest.fixture
def arena(tmp_path):
    with running_arena({}, tmp_path, ["all"]) as running:
        yield running


def expect_no_faults(page):
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text())
    assert page.evaluate(AXE) == []
    expect_to_fit(page)


def test_a_pair_is_read_side_by_side_with_a_ruling_at_hand(visit, arena):
    plan(arena, {"name": "m1"}, name="autumn")
    plan(arena, {"name": "m1"}, {"name": "m2", "deadline": None})
    (olga, _), (ada, _), (boris, _), (vera, _) = (
        *enrol(arena, "olga", contest="autumn"),
        *enrol(arena, "ada", "boris", "vera"),
    )
    original = sample("python-a", 2)
    hand_in(arena, olga, sample("python-b"))
    hand_in(arena, ada, original)
    hand_in(arena, boris, {"bot.py": f"# {MARKUP}\n".encode() + copy_of(original)["bot.py"]})
    hand_in(arena, vera, copy_of(sample("python-b")))

    page = as_organiser(visit, arena, "similar?contest=algorithms")
    expect(page.locator("#similar li")).to_have_count(2)
    expect_no_faults(page)
    page.locator("#similar li", has_text=boris).get_by_role("link").press("Enter")
    expect(page.locator("#pair")).to_contain_text(f"that of Ada Quill ({ada}) was handed in first")
    ours, theirs = page.locator(".source").all()
    expect(theirs).to_contain_text(MARKUP)
    last_line = ours.locator(".current", has_text="heat[cell] == hottest")
    expect(last_line).to_have_count(0)
    press(page, "Previous passage")
    expect(last_line).to_have_count(1)
    for side in (ours, theirs):
        side.scroll_into_view_if_needed()
        expect(side.locator(".current").first).to_be_in_viewport()
    expect_no_faults(page)
    his, question = (
        page.get_by_role("group", name=f"Boris Quill ({boris})", exact=True),
        page.get_by_role("dialog"),
    )
    press(his, "Disqualify")
    expect(question.get_by_label("Reason")).to_have_value(re.compile(ada))
    expect(question.get_by_role("button", name="Not now")).to_be_focused()
    question.get_by_label("From").select_option(label="the whole contest")
    expect(question).to_contain_text("0 in every assignment")
    question.get_by_label("From").select_option(index=0)
    confirm(page, "Disqualify")
    assert [one["struck"] for one in assignments(arena).values()] == [[boris], []]
    page.go_back()
    expect(page.locator("#similar .ruling")).to_have_text([f"Disqualified: Boris Quill ({boris})"])
    page.go_forward()
    press(his, "Lift the disqualification")
    confirm(page, "Lift the disqualification")
    assert assignments(arena)["m1"]["struck"] == []

    # Another contest's account cannot be ruled on here, and its code is not for this one's staff.
    member = call(arena, "POST", "contest/staff?contest=algorithms", json={"name": "Egor"})
    phone = as_staff(visit, member, f"similar?contest=algorithms&bot={vera}&other={olga}", **NARROW)
    expect(phone.locator("#pair h2")).to_have_text(f"Vera Quill ({vera}) и {olga} (конкурс autumn)")
    expect(phone.locator(".whose button")).to_have_count(1)
    expect(phone.locator(".withheld")).to_contain_text("только организатор")
    expect_no_faults(phone)
    assert phone.locator(".whose button").bounding_box()["height"] < 50

    page.goto(page.url.replace(boris, vera))
    expect(page.get_by_role("status")).to_contain_text("not a pair")
