"""Local bots: their processes and logs, the stdio bridge, and games away from any arena."""

__all__: list[str] = []
