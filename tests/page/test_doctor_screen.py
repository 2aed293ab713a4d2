"""The doctor on the organiser's screen, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.page.contests import call
from tests.page.test_organiser_screen import as_organiser, as_staff, press
from tests.page.visiting import NARROW, expect_to_fit
from tests.support.checkups import add_sandbox, bare_folder
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]


@pytest.fixture
def arena(tmp_path):
    """Its machine has no sandbox, and its home has markup in its name."""
    with running_arena({"SEABATTLE_HOME": str(tmp_path / "<i>home")}, tmp_path, start=False) as running:
        running.start("all", PATH=str(bare_folder(tmp_path)))
        running.await_ready()
        until(lambda: not (found := call(running, "GET", "doctor"))["works"] and found["workers"])
        yield running


def test_a_teacher_who_never_looks_is_led_to_the_cure_and_sees_it_work(arena, visit, tmp_path):
    page = as_organiser(visit, arena)
    expect(page.locator("#troubles")).to_contain_text(
        "The arena cannot work until this is mended. No hand-in"
    )
    page.get_by_role("link", name="See the cure").click()
    expect(page.locator("#doctor .failure .cure")).to_contain_text("bubblewrap")
    expect(page.locator("#doctor")).to_contain_text("<i>home")

    russian = as_organiser(visit, arena, "doctor", **NARROW)
    expect(russian.locator("#doctor .failure")).to_contain_text("Сбой. Сданные боты не могут")
    expect(russian.locator("#doctor .failure .cure")).to_have_text(
        "В PATH нет программы bwrap. Установите её, например командой apt install bubblewrap."
    )
    expect_to_fit(russian)

    add_sandbox(tmp_path / "bin")
    until(lambda: call(arena, "GET", "doctor")["works"], 60)
    press(page, "Try everything again")
    expect(page.locator("#doctor")).to_contain_text("The Python starter was built and played", timeout=60_000)
    expect(page.locator("#doctor [role=status]")).to_contain_text("The arena can work")
    page.get_by_role("link", name="Students").click()
    expect(page.locator("#troubles")).to_contain_text("Nobody can hand in JavaScript")


def test_the_staff_are_shown_nothing_of_the_machine(arena, visit):
    member = call(arena, "POST", "contest/staff", json={"name": "Vera"})
    page = as_staff(visit, member, "doctor")
    expect(page.locator("#doctor")).to_contain_text("Only the organiser sees this.")
    page.get_by_role("link", name="Students").click()
    expect(page.get_by_role("link", name="Students")).to_have_attribute("aria-current", "page")
    expect(page.locator("#troubles")).to_have_count(0)
    expect(page.get_by_role("link", name="Doctor")).to_have_count(0)
