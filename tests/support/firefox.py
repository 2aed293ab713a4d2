"""Firefox through Selenium, since Playwright drives only its own build. Run as a module, it installs one."""

import shutil
from contextlib import contextmanager

from selenium import webdriver

from tests.support.chromium import install_from_debian
from tests.support.programs import program


def _binary():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _binary() or str(
        program("firefox", "firefox").with_name("FirefoxApp") / "firefox"
    )
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "en-US")
    options.set_preference("network.proxy.type", 0)
    service = webdriver.FirefoxService(str(program("geckodriver", "geckodriver")))
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1280, 900)
        yield driver


if __name__ == "__main__":
    program("geckodriver", "geckodriver")
    if not (_binary() or install_from_debian("firefox-esr")):
        program("firefox", "firefox")
