import pytest
from playwright.sync_api import sync_playwright

from tests.page.classroom import open_classroom
from tests.support import chromium
from tests.support.services import running_arena


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("page"), ["query"]) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    # The name stands for this machine as a viewer on the LAN would reach it, with no secure context.
    flags = [
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP lan.test 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium.on_path(), args=flags)


@pytest.fixture(scope="session")
def classroom(tmp_path_factory):
    with open_classroom(tmp_path_factory.mktemp("classroom")) as room:
        yield room


@pytest.fixture
def visit(browser, arena):
    """Each call is another browser, with cookies of its own."""
    contexts, errors = [], []

    def arrive(route="my-bot", url=arena.url, **options):
        contexts.append(context := browser.new_context(**options))
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.clock.install()  # It runs as usual, and can be put forward.
        page = context.new_page()
        page.goto(f"{url}/#/{route}")
        return page

    yield arrive
    for context in contexts:
        context.close()
    assert [error for error in errors if "Failed to load resource" not in error] == []
