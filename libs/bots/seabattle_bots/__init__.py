"""The built-in players."""

from .hunter import Hunter
from .random_bot import RandomBot

__all__ = ["Hunter", "RandomBot"]
