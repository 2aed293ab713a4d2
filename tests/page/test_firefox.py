"""The main flows in real Firefox: watching, finding a game, playing, running a contest and handing in."""

import pytest
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.page.visiting import BOT
from tests.support.firefox import firefox
from tests.support.platforms import needs_sandbox
from tests.support.waiting import until

pytestmark = pytest.mark.slow


class Window:
    def __init__(self, driver, url):
        self.driver, self._url = driver, url

    def open(self, route):
        self.driver.get(f"{self._url}/#/{route}")

    def find(self, selector, text=""):
        """Waits for it."""

        def look():
            try:
                return next(
                    (one for one in self.driver.find_elements(By.CSS_SELECTOR, selector) if text in one.text),
                    None,
                )
            except WebDriverException:  # It was drawn again meanwhile.
                return None

        return until(look, 30)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()


@pytest.fixture(scope="module")
def window(classroom):
    with firefox() as driver:
        yield Window(driver, classroom.arena.url)


def test_a_spectator_finds_a_game_checks_it_and_comes_back(classroom, window):
    window.open("")
    window.find(".channel .caption", "live")
    window.open(f"tournaments/{classroom.swiss['id']}")
    window.find(".pairings a[href*=rival]", " : ").click()
    window.find(".listing a[href*=games]")
    window.open("games?live=false")
    window.find("h1", "Games")
    window.find("[name=loser]").send_keys("sleeper", Keys.ENTER)
    until(lambda: len(window.driver.find_elements(By.CSS_SELECTOR, ".listing a")) == 2)
    link = window.find(".listing a")
    address = link.get_attribute("href")
    link.click()
    window.find(".proof[data-status=holds]")
    window.find(".buttons button").click()
    window.press(Keys.ARROW_RIGHT)
    window.find(".place", "2 /")
    window.press(Keys.SPACE)
    window.find(".cause", "sleeper did not answer")
    window.driver.back()
    until(lambda: window.driver.switch_to.active_element.get_attribute("href") == address)

    window.open(f"projector/{classroom.knockout['id']}")
    window.find(".slide .tie")
    window.find(".corner button", "Next slide").click()
    window.find(".slide .standings", classroom.knockout["leader"])


def test_a_guest_places_a_fleet_and_fires(classroom, window):
    window.open("play")
    window.find(".lobby .main").click()
    window.find("[role=grid]")
    window.find(".tools button", "andom").click()
    window.find(".sheet .hull")
    window.find(".tools .main").click()
    window.find(".battle .side.to-move [role=gridcell]")
    cup = window.driver.current_url.rpartition("/")[2]

    def has_fired():
        window.find(".battle [role=gridcell]").click()
        events = classroom.arena.json(f"/api/games/{cup}-1/events")["events"]
        seat = events[0]["players"].index("guest")
        return any(event["type"] == "shot_fired" and event["seat"] == seat for event in events)

    until(has_fired)
    classroom.arena.cli.run("tournament", "cancel", cup)
    window.find(".ending")


@needs_sandbox
def test_the_organiser_adds_a_student_and_hands_in_for_her(classroom, window, tmp_path):
    (tmp_path / "class.csv").write_text("login;full name\nfox;Лиса П.\n")
    (tmp_path / "bot.py").write_bytes(BOT)
    window.open("organiser/students")
    window.find("[name=password]").send_keys(
        classroom.arena.cli.out("organiser", "token").strip(), Keys.ENTER
    )
    window.find("[type=file]").send_keys(str(tmp_path / "class.csv"))
    window.find("button", "Add them").click()
    window.find("#passwords", "Save as CSV")
    window.find("#class a", "fox").click()
    window.find("h1", "fox")
    window.find(".drop [type=file]:not([webkitdirectory])").send_keys(str(tmp_path / "bot.py"))
    window.find("main", "Version 1 is accepted")


@needs_sandbox
def test_a_student_writes_and_runs_a_bot_within_the_security_policy(classroom, window):
    driver, (name, password) = window.driver, classroom.arena.add_account()
    window.open("write")
    driver.execute_script("return fetch('api/session', {method: 'DELETE'}).then(() => null)")
    driver.refresh()
    driver.execute_script(
        "window.faults = [];"
        "for (const type of ['securitypolicyviolation', 'error', 'unhandledrejection'])"
        "  addEventListener(type, (one) => faults.push(`${type}: ${one.message ?? one.reason}`));"
    )
    window.find("[name=username]").send_keys(name)
    window.find("[name=password]").send_keys(password, Keys.ENTER)
    editor = window.find(".editor", "class MyBot").shadow_root
    assert editor.find_element(By.CSS_SELECTOR, ".cm-scroller").value_of_css_property("display") == "flex"
    until(lambda: editor.find_elements(By.CSS_SELECTOR, ".cm-line span"))

    editor.find_elements(By.CSS_SELECTOR, ".cm-line")[-1].click()
    window.press("view.unf")
    window.find(".editor", "The cells that may be fired at")
    ActionChains(driver).key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
    window.find("#run .printout a", "bot.py").click()
    until(lambda: [one.text for one in editor.find_elements(By.CSS_SELECTOR, ".cm-marked")] == ["view.unf"])
    window.press("# ")
    window.find("#run-form .main").click()
    window.find("#run .sheet")
    assert driver.execute_script("return faults") == []
