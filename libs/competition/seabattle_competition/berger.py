"""Berger's table: the order of a round robin."""

from collections.abc import Sequence


def berger_round(bots: Sequence[str], number: int) -> tuple[list[tuple[str, str]], list[str]]:
    """The pairs of a round, counted from 1, and the bot that sits out if the field is odd."""
    ring = len(bots) - 1 + len(bots) % 2
    pivot = (number - 1) * (ring + 1) // 2 % ring
    pairs = [(bots[(pivot + step) % ring], bots[(pivot - step) % ring]) for step in range(1, (ring + 1) // 2)]
    if len(bots) % 2:
        return pairs, [bots[pivot]]
    return [(bots[pivot], bots[-1]) if number % 2 else (bots[-1], bots[pivot]), *pairs], []
