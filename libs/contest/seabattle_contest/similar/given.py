"""The code that comes with the arena."""

from importlib.resources import files
from pathlib import Path

from seabattle_runner.starter_files import STARTERS

from .sources import Sources

# `random` has no code of its own.
BUILT_INS = {"hunter": "hunter.py", "admiral": "admiral/*.py"}


def free_to_use() -> Sources:
    """Give the starters, the manual's examples and the guide's steps.

    Earlier releases' starters differ too little to matter.
    """
    examples = sorted(Path(__file__).with_name("manual").glob("*.txt"))
    given = (*STARTERS.values(), *examples, *guide_steps())
    return Sources({one.name.removesuffix(".txt"): one.read_bytes() for one in given})


def guide_steps() -> list[Path]:
    return sorted(Path(str(files("seabattle_web")), "static", "guide").glob("step*.py"))


def built_in(name: str) -> Sources:
    folder = Path(str(files("seabattle_bots")))
    paths = sorted(folder.glob(BUILT_INS[name]))
    return Sources({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})
