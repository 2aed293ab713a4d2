"""Bots as the broker knows them: users, passwords, and who has said hello."""

__all__: list[str] = []
