"""Finds Chromium. Run as a module, it first installs one where there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_SHELL = "chromium-headless-shell"


def on_path():
    """None leaves it to Playwright's own."""
    return _best() or shutil.which("chromium")


def _best():
    """The headless shell opens no window for each visitor, and so needs half the CPU time."""
    return os.environ.get("SEABATTLE_TEST_CHROMIUM") or shutil.which(_SHELL)


def install_from_debian(package):
    """False unless this is root on Debian."""
    release = Path("/etc/os-release")
    if os.geteuid() or not release.exists() or "ID=debian" not in release.read_text().splitlines():
        return False
    subprocess.run(f"apt-get update -qq && apt-get install -qq -y {package}", shell=True, check=True)
    return True


if __name__ == "__main__" and not (_best() or install_from_debian(_SHELL) or on_path()):
    command = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    if subprocess.run(command).returncode:
        sys.exit("The page's tests need Chromium: put `chromium` on PATH, or set SEABATTLE_TEST_CHROMIUM.")
