"""The figures of `bot measure`."""

import math
from collections import Counter
from typing import Any

from seabattle_runner.measuring.measure import HidingMeasurement, Measurement

from .output import count, plain, print_table

_BARS, _BAR_WIDTH = 16, 40
_METHODS = {
    "exact": "drawn evenly from all legal fleets",
    "walk": "too crowded to draw exactly, so drawn by a long random walk over legal fleets",
    "grown": "placed unit by unit, which is not even: these units have too many forms to list",
    "bot": "as {} hides them",
    "file": "from {}",
}


def show(found: Measurement) -> None:
    source = _METHODS[found.sampling].format(found.fleets)
    print(plain(f"{count(found.games, 'board')} of {found.rules}, {source}"), end="\n\n")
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
    _failures(found.bots, "bot")
    for pair in found.pairs:
        print(_verdict(pair))


def show_hiding(found: HidingMeasurement) -> None:
    print(
        plain(f"{count(found.games, 'fleet')} of each bot under {found.rules}. More shots are better."),
        end="\n\n",
    )
    rows = ([row["bot"], row["shooter"], f"{row['mean_shots']:.2f}", _span(row, ".2f")] for row in found.bots)
    print_table(["fleets of", "against", ">last, in shots", "95% interval"], rows)
    print()
    _failures(found.bots, "shooter")
    for pair in found.pairs:
        bot, rival, difference = pair["bot"], pair["rival"], pair["mean_difference"]
        figures = f"against {pair['shooter']} ({difference:+.2f} shots, 95% interval {_span(pair, '+.2f')})"
        if pair["low"] <= 0 <= pair["high"]:
            print(f"These fleets cannot tell {bot} and {rival} apart {figures}.")
        else:
            print(f"{bot} hides {'better' if difference > 0 else 'worse'} than {rival} {figures}.")


def _failures(rows: list[dict[str, Any]], shooter: str) -> None:
    for row in rows:
        for reason, boards in row["failures"].items():
            print(f"{row[shooter]} failed on {count(boards, 'board')} ({reason}), counted as all cells.")
    if any(row["failures"] for row in rows):
        print("`seabattle bot check` or a match's `seabattle game log` shows why.")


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
