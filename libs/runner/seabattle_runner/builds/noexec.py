"""Whether programs can be run from a folder. A sandbox keeps the `noexec` of the mount that it is shown."""

import os
import sys
from pathlib import Path


def noexec_problem(folder: Path) -> str | None:
    """Say why no program in a folder can run, with the cure. The folder need not exist yet."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if os.path.exists(place))
    if sys.platform != "linux" or not os.statvfs(nearest).f_flag & os.ST_NOEXEC:
        return None
    return (
        f"no program can run from {folder}, since its file system is mounted noexec. "
        "Set SEABATTLE_HOME to a folder on another one, or mount this one with exec"
    )
