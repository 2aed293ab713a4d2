"""The guide, in real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from seabattle_contest.similar.given import guide_steps
from tests.page.visiting import NARROW, expect_to_fit
from tests.support.services import running_arena

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("guide"), ["all"]) as running:
        yield running


@pytest.mark.parametrize(("options", "point"), [({}, "."), (NARROW, ",")], ids=["english", "russian"])
def test_both_languages_show_the_tested_code_and_its_figures(visit, options, point):
    page, steps = visit("guide", **options), guide_steps()
    expect(page.locator(".step")).to_have_count(3)
    assert page.locator(".step pre").all_text_contents() == [step.read_text() for step in steps]
    shots = json.loads(steps[0].with_name("figures.json").read_text())["traditional"]["shots"]
    for gain, figure in zip(page.locator(".gain").all(), shots[1:], strict=False):
        expect(gain).to_contain_text(str(figure).replace(".", point))
    new = "".join(page.locator(".step").first.locator("ins").all_text_contents())
    assert "def open_cells" in new and "class MyBot" not in new
    expect_to_fit(page)
