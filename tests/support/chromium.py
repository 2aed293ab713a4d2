"""Finds Chromium. Run as a module, it first installs one where there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


def on_path():
    """None leaves it to Playwright's own."""
    return os.environ.get("SEABATTLE_TEST_CHROMIUM") or shutil.which("chromium")


def is_root_on_debian():
    release = Path("/etc/os-release")
    return os.geteuid() == 0 and release.exists() and "ID=debian" in release.read_text().splitlines()


if __name__ == "__main__" and not on_path():
    if is_root_on_debian():
        subprocess.run("apt-get update -qq && apt-get install -qq -y chromium", shell=True, check=True)
    elif subprocess.run(
        [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    ).returncode:
        sys.exit("The page's tests need Chromium: put `chromium` on PATH, or set SEABATTLE_TEST_CHROMIUM.")
