"""The query service: projections of the log, the HTTP API and the spectators' page."""

__all__: list[str] = []
