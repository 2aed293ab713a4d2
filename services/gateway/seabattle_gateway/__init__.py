"""The gateway: bots, people and the organiser reach the arena through it, at one web address."""

__all__: list[str] = []
