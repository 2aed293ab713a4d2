"""Outside programs that tests need."""

import shutil
from pathlib import Path

from seabattle_stack.conda import fetch


def program(name: str, conda_package: str) -> Path:
    """The program on PATH, else conda-forge's, so that no test is skipped for want of it."""
    found = shutil.which(name)
    return Path(found) if found else fetch(conda_package) / "bin" / name
