"""`admiral`: weighs the whole fleets that fit all answers so far. docs/bots.md has the method."""

from .bot import Admiral

__all__ = ["Admiral"]
