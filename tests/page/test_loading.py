"""A screen is fetched when it is opened, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.page.visiting import expect_alert

pytestmark = pytest.mark.slow


@pytest.fixture
def arena(site):
    return site


@pytest.mark.parametrize("lost", ["ladder/form.js", "ladder.css"])
def test_a_screen_comes_when_it_is_opened_and_is_tried_again_if_it_does_not(visit, lost):
    page, fetched = visit(""), []
    page.on("request", lambda request: fetched.append(request.url))
    page.reload()
    expect(page.get_by_role("heading", name="How to start")).to_be_visible()
    assert any(name.endswith("pages/home.js") for name in fetched)
    others = ("/kit/", "/preact/", "/organiser", "/my-bot", "/play/", "/play.css", "/projector")
    assert [name for name in fetched if any(part in name for part in others)] == []

    page.route(f"**/static/{lost}", lambda route: route.abort(), times=1)
    page.get_by_role("link", name="Ladders").click()
    expect_alert(page, "could not be loaded")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("There is no ladder yet")).to_be_visible()
