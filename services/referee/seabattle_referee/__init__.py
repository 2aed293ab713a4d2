"""The referee: commands in, events and prompts out, and the clocks."""

__all__: list[str] = []
