"""What can be asked about games and bots: the projections of the log, and the queries over them."""

__all__: list[str] = []
