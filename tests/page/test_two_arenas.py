"""Two arenas on one host, in one browser."""

import pytest
from playwright.sync_api import expect

from tests.page.contests import call
from tests.page.playing import Player
from tests.page.visiting import sign_in
from tests.support.caddy import running_caddy
from tests.support.services import running_arena

pytestmark = pytest.mark.slow

PATHS = """arena.example.edu {{
    handle_path /other/* {{
        reverse_proxy 127.0.0.1:{1}
    }}
    reverse_proxy 127.0.0.1:{0}
}}"""


@pytest.fixture(scope="module")
def arenas(tmp_path_factory):
    # As a copy has that was restored from the other's backup.
    same_token = {"SEABATTLE_ORGANISER_TOKEN": "7" * 64}
    with (
        running_arena(same_token, tmp_path_factory.mktemp("one"), ["all"]) as one,
        running_arena(same_token, tmp_path_factory.mktemp("other"), ["all"]) as other,
    ):
        yield one, other


@pytest.fixture(scope="module", params=["ports", "paths"])
def urls(request, arenas, tmp_path_factory):
    if request.param == "ports":
        yield [arena.url for arena in arenas]
        return
    site = PATHS.format(*(arena.ports["all"] for arena in arenas))
    with running_caddy(tmp_path_factory.mktemp("caddy"), site) as (url, _):
        yield [url, f"{url}/other"]


@pytest.fixture
def tabs(browser):
    with browser.new_context(ignore_https_errors=True) as context:
        yield context.new_page(), context.new_page()


def login_for(role, arena, name):
    if role == "organiser":
        return role, "7" * 64
    command = ("contest", "staff", "add") if role == "staff" else ("bot", "add")
    return name, arena.cli.json(*command, name)["password"]


@pytest.mark.parametrize("role", ["student", "staff", "organiser"])
def test_signing_in_or_out_of_one_leaves_the_other_alone(arenas, urls, tabs, role):
    for arena, url, tab in zip(arenas, urls, tabs, strict=True):
        tab.goto(f"{url}/#/my-bot")
        sign_in(tab, *login_for(role, arena, f"{role}-{len(urls[1])}"))
        expect(tab.locator(".top")).to_contain_text("Signed in as")
    tabs[0].reload()
    tabs[0].get_by_role("button", name="Sign out").click()
    expect(tabs[0].locator("[name=password]")).to_be_visible()
    tabs[1].reload()
    expect(tabs[1].locator(".top")).to_contain_text("Signed in as")


def test_a_guest_has_a_secret_and_a_seat_in_each(urls, tabs):
    players = [Player(tab, url, by_finger=False) for tab, url in zip(tabs, urls, strict=True)]
    for player in players:
        player.start("traditional", "hunter")
    for player in players:
        player.page.reload()
        player.place_at_random()
    assert len({cookie["value"] for cookie in tabs[0].context.cookies()}) == 2


def test_unsaved_edits_do_not_pass_to_her_namesake_in_the_other(arenas, urls, tabs):
    name = f"ada-{len(urls[1])}"
    for arena, url, tab in zip(arenas, urls, tabs, strict=True):
        tab.goto(f"{url}/#/write")
        code = sign_in(tab, *login_for("student", arena, name)).locator(".cm-content:visible")
        expect(code).to_contain_text("class MyBot")
        if tab is tabs[0]:
            tab.route("**/draft", lambda route: route.abort())
            code.press_sequentially("#private")
            expect(tab.locator("#saved")).to_have_text("Not saved")
    expect(tab.locator("#saved")).to_have_text("✓ Saved")
    assert "#private" not in call(arenas[1], "GET", f"bots/{name}/draft")["files"][0]["text"]
