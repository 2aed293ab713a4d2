"""The programs that make a sandbox."""

import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from .errors import SandboxError

_OLDEST = (0, 8)  # The first with `--disable-userns`.
_VERSION = re.compile(r"bubblewrap ((\d+)\.(\d+)\S*)")
_ANSWER_SECONDS = 20


def program(name: str, package: str) -> str:
    if sys.platform != "linux":
        raise SandboxError("not_linux")
    if not (found := shutil.which(name)):
        raise SandboxError("no_program", name=name, package=package)
    return str(Path(found).absolute())


@cache
def bubblewrap() -> str:
    """Give the machine's bubblewrap, or conda-forge's if that is too old. The first call may download it.

    One that is missing is not fetched, since the system's own gets its updates and its AppArmor profile.
    """
    own = program("bwrap", "bubblewrap")
    try:
        said = subprocess.run([own, "--version"], capture_output=True, timeout=_ANSWER_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SandboxError("bubblewrap_broken", cause=f"{own} does not run: {error}") from None
    version = _VERSION.match(said.decode(errors="replace"))
    # If it names no version, its first sandbox will say what is wrong.
    if not version or (int(version[2]), int(version[3])) >= _OLDEST:
        return own

    from seabattle_stack import StackError, conda  # Slow to import, and rarely needed.

    try:
        return str(conda.fetch("bubblewrap") / "bin" / "bwrap")
    except StackError as error:
        cause = str(error).partition("\n")[0]
        raise SandboxError("bubblewrap_old", version=version[1], cause=cause) from None
