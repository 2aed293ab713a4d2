"""The figures of `bot measure`."""

import math
from collections import Counter
from typing import Any

from seabattle_organiser.measure import Measurement

from .output import count, plain, print_table

_BARS, _BAR_WIDTH = 16, 40
_METHODS = {
    "exact": "drawn evenly from all legal fleets",
    "walk": "too crowded to draw exactly, so drawn by a long random walk over legal fleets",
    "grown": "placed unit by unit, which is not even: these units have too many forms to list",
}


def show(found: Measurement) -> None:
    print(plain(f"{count(found.games, 'board')} of {found.rules}, {_METHODS[found.sampling]}"), end="\n\n")
    rows = (
        [
            bot["bot"],
            f"{bot['mean_shots']:.2f}",
            _span(bot, ".2f"),
            f"{bot['thinking_ms']:.2f}",
            f"{bot['slowest_ms']:.0f}",
        ]
        for bot in found.bots
    )
    print_table(["bot", ">mean shots", "95% interval", ">ms an answer", ">slowest"], rows)
    print()
    _histogram({bot["bot"]: Counter(bot["histogram"]) for bot in found.bots})
    for bot in found.bots:
        for reason, boards in bot["failures"].items():
            print(f"{bot['bot']} failed on {count(boards, 'board')} ({reason}), counted as all cells.")
    if any(bot["failures"] for bot in found.bots):
        print("`seabattle bot check` or a match's `seabattle game log` shows why.")
    for pair in found.pairs:
        print(_verdict(pair))


def _span(figures: dict[str, Any], form: str) -> str:
    return f"{figures['low']:{form}} to {figures['high']:{form}}"


def _histogram(bots: dict[str, Counter[int]]) -> None:
    least, most = (end(end(boards) for boards in bots.values()) for end in (min, max))
    # A salvo's counts come in steps, which bars of another width would show as ripples.
    step = math.gcd(*(shots - least for boards in bots.values() for shots in boards)) or 1
    step *= math.ceil((most - least + 1) / (_BARS * step))
    starts = range(least, most + 1, step)
    heights = [[sum(boards[start + n] for n in range(step)) for boards in bots.values()] for start in starts]
    scale = max(8, 2 * _BAR_WIDTH // max(2, len(bots)) - 4) / max(map(max, heights))
    rows = (
        [
            f"{start}-{start + step - 1}" if step > 1 else start,
            *("#" * math.ceil(height * scale) for height in row),
        ]
        for start, row in zip(starts, heights, strict=True)
    )
    print_table([">shots", *bots], rows)
    print()


def _verdict(pair: dict[str, Any]) -> str:
    bot, rival, difference = pair["bot"], pair["rival"], pair["mean_difference"]
    paired = f"paired difference {difference:+.2f}, 95% interval {_span(pair, '+.2f')}"
    if pair["low"] <= 0 <= pair["high"]:
        return f"These boards cannot tell {bot} and {rival} apart ({paired})."
    return f"{bot} needs {'more' if difference > 0 else 'fewer'} shots than {rival} ({paired})."
