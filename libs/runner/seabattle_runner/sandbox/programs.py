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
        raise SandboxError("this is not Linux", "Use Linux, WSL 2 or the worker's container")
    if not (found := shutil.which(name)):
        raise SandboxError(
            f"there is no {name} on the PATH", f"Install {package}, as with `apt install {package}`"
        )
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
        raise SandboxError(f"{own} does not run: {error}", "Install bubblewrap again") from None
    version = _VERSION.match(said.decode(errors="replace"))
    # If it names no version, its first sandbox will say what is wrong.
    if not version or (int(version[2]), int(version[3])) >= _OLDEST:
        return own

    from seabattle_stack import StackError, conda  # Slow to import, and rarely needed.

    try:
        return str(conda.fetch("bubblewrap") / "bin" / "bwrap")
    except StackError as error:
        cause = str(error).partition("\n")[0]
        raise SandboxError(
            f"bubblewrap {version[1]} is too old, and {cause}",
            "Check the network and that folder, or put bubblewrap 0.8 or later first on the PATH",
        ) from None
