"""Whether programs can be run from a folder. A sandbox keeps the `noexec` of the mount that it is shown."""

import os
import re
import sys
from pathlib import Path

from ..hand_ins.recipes import Recipe

_COMPILED = ("c", "cpp", "rust")
_OWN_PROGRAM = re.compile(r"(^|[;&|(]|\bexec )\s*(\.|/bot)/")
_REFUSED = re.compile("Permission denied|EACCES|failed to map segment")  # The last is for a library.


def noexec_problem(folder: Path) -> str | None:
    """Say why no program in a folder can run, with the cure. The folder need not exist yet."""
    nearest = next(filter(os.path.exists, (folder, *folder.absolute().parents)))
    if sys.platform != "linux" or not os.statvfs(nearest).f_flag & os.ST_NOEXEC:
        return None
    return (
        f"no program can run from {folder}, since its file system is mounted noexec. "
        "Set SEABATTLE_HOME to a folder on another one, or mount this one with exec"
    )


def runs_own_program(recipe: Recipe) -> bool:
    """Say whether it starts a file of its own, and not only the machine's interpreter."""
    return bool(_OWN_PROGRAM.search(recipe.run)) if recipe.run else recipe.language in _COMPILED


def noexec_behind(said: str, folder: Path) -> str | None:
    """Give the folder's problem, if it has one that could explain a bot's last words."""
    return noexec_problem(folder) if _REFUSED.search(said) else None
