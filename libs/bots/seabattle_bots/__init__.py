"""The built-in players."""

from typing import TYPE_CHECKING

from .hunter import Hunter
from .random_bot import RandomBot

if TYPE_CHECKING:
    from .admiral import Admiral

__all__ = ["Admiral", "Hunter", "RandomBot"]


def __getattr__(name: str) -> object:
    if name != "Admiral":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .admiral import Admiral  # It brings numpy, which the other two do without.

    return Admiral
