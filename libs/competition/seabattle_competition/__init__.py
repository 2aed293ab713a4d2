"""A tournament's events and their fold into standings; pairings, ratings and the SPRT. No I/O."""

__all__: list[str] = []
