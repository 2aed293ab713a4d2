"""Runs bots for the arena. A command with bots of its own has one inside it."""

__all__: list[str] = []
