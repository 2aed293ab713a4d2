import pytest
from playwright.sync_api import sync_playwright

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
