"""The built-in players."""

from typing import TYPE_CHECKING

from seabattle_sdk import Bot

from .hunter import Hunter

if TYPE_CHECKING:
    from .admiral import Admiral

__all__ = ["Admiral", "Hunter", "RandomBot"]


class RandomBot(Bot):
    """`random`: any legal move is as likely as any other, as the SDK's defaults have it."""


def __getattr__(name: str) -> object:
    if name != "Admiral":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .admiral import Admiral  # It brings numpy, which the other two do without.

    return Admiral
