"""A game as arrays and numbered actions, for learning. The environments and `PolicyBot` share it."""

from .bot import PolicyBot

__all__ = ["PolicyBot"]
