"""The query service: the HTTP API, live feeds and the spectators' page. It is read-only."""

__all__: list[str] = []
