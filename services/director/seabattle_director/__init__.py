"""The director: runs tournaments."""

__all__: list[str] = []
