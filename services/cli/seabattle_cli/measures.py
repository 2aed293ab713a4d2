"""The figures of `bot measure`, and how they are shown."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from seabattle_competition.elo import Z95
from seabattle_engine import Ruleset
from seabattle_engine.uniform import Method
from seabattle_runner.measure import BoardResult

from .output import count, plain, print_json, print_table

_BARS, _BAR_WIDTH = 16, 40
_METHODS = {
    "exact": "drawn evenly from all legal fleets",
    "walk": "too crowded to draw exactly, so drawn by a long random walk over legal fleets",
    "grown": "placed unit by unit, which is not even: these units have too many forms to list",
}


@dataclass
class _Record:
    name: str
    shots: Counter[int] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    answers: int = 0
    thinking_seconds: float = 0
    slowest_seconds: float = 0


class Tally:
    """Counts of each value, so that its size does not grow with the boards."""

    def __init__(self, names: Sequence[str]) -> None:
        self.games = 0
        self.bots = [_Record(name) for name in names]
        self.differences = {pair: Counter[int]() for pair in combinations(range(len(names)), 2)}

    def add(self, results: Sequence[BoardResult]) -> None:
        self.games += 1
        for bot, result in zip(self.bots, results, strict=True):
            bot.shots[result.shots] += 1
            bot.failures.update(filter(None, [result.failure]))
            bot.answers += result.answers
            bot.thinking_seconds += result.thinking_seconds
            bot.slowest_seconds = max(bot.slowest_seconds, result.slowest_seconds)
        for (one, other), differences in self.differences.items():
            differences[results[one].shots - results[other].shots] += 1


def estimate(values: Counter[int]) -> tuple[float, float]:
    """The mean, and half of its 95% interval by Student's t."""
    size = values.total()
    mean = sum(value * times for value, times in values.items()) / size
    variance = sum((value - mean) ** 2 * times for value, times in sorted(values.items())) / (size - 1)
    # The series is good to 1% from four degrees of freedom.
    free = size - 1
    series = Z95 + (Z95**3 + Z95) / (4 * free) + (5 * Z95**5 + 16 * Z95**3 + 3 * Z95) / (96 * free**2)
    return mean, {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}.get(free, series) * math.sqrt(variance / size)


def _figures(values: Counter[int], name: str, least: int, most: int) -> dict[str, Any]:
    mean, margin = estimate(values)
    low, high = max(mean - margin, least), min(mean + margin, most)
    return {name: round(mean, 3), "low": round(low, 3), "high": round(high, 3)}


def show(tally: Tally, rules: Ruleset, method: Method, *, as_json: bool) -> None:
    cells = rules.width * rules.height
    bots = [
        {"bot": bot.name}
        | _figures(bot.shots, "mean_shots", rules.decks, cells)
        | {
            "thinking_ms": round(1000 * bot.thinking_seconds / (bot.answers or 1), 3),
            "slowest_ms": round(1000 * bot.slowest_seconds, 1),
            "failures": dict(bot.failures),
            "histogram": dict(sorted(bot.shots.items())),
        }
        for bot in tally.bots
    ]
    pairs = [
        {"bot": tally.bots[one].name, "rival": tally.bots[other].name}
        | _figures(values, "mean_difference", -cells, cells)
        for (one, other), values in tally.differences.items()
    ]
    if as_json:
        print_json(
            {"rules": rules.name, "games": tally.games, "sampling": method, "bots": bots, "pairs": pairs}
        )
        return
    print(plain(f"{count(tally.games, 'board')} of {rules.name}, {_METHODS[method]}"), end="\n\n")
    rows = (
        [
            bot["bot"],
            f"{bot['mean_shots']:.2f}",
            _span(bot, ".2f"),
            f"{bot['thinking_ms']:.2f}",
            f"{bot['slowest_ms']:.0f}",
        ]
        for bot in bots
    )
    print_table(["bot", ">mean shots", "95% interval", ">ms an answer", ">slowest"], rows)
    print()
    _histogram(tally)
    for bot in tally.bots:
        for reason, boards in bot.failures.items():
            print(f"{bot.name} failed on {count(boards, 'board')} ({reason}), counted as all cells.")
    if any(bot.failures for bot in tally.bots):
        print("`seabattle bot check` or a match's `seabattle game log` shows why.")
    for pair in pairs:
        print(_verdict(pair))


def _span(figures: dict[str, Any], form: str) -> str:
    return f"{figures['low']:{form}} to {figures['high']:{form}}"


def _histogram(tally: Tally) -> None:
    least, most = (end(end(bot.shots) for bot in tally.bots) for end in (min, max))
    # A salvo's counts come in steps, which bars of another width would show as ripples.
    step = math.gcd(*(shots - least for bot in tally.bots for shots in bot.shots)) or 1
    step *= math.ceil((most - least + 1) / (_BARS * step))
    starts = range(least, most + 1, step)
    heights = [[sum(bot.shots[start + n] for n in range(step)) for bot in tally.bots] for start in starts]
    scale = max(8, 2 * _BAR_WIDTH // max(2, len(tally.bots)) - 4) / max(map(max, heights))
    rows = (
        [
            f"{start}-{start + step - 1}" if step > 1 else start,
            *("#" * math.ceil(height * scale) for height in row),
        ]
        for start, row in zip(starts, heights, strict=True)
    )
    print_table([">shots", *(bot.name for bot in tally.bots)], rows)
    print()


def _verdict(pair: dict[str, Any]) -> str:
    bot, rival, difference = pair["bot"], pair["rival"], pair["mean_difference"]
    paired = f"paired difference {difference:+.2f}, 95% interval {_span(pair, '+.2f')}"
    if pair["low"] <= 0 <= pair["high"]:
        return f"These boards cannot tell {bot} and {rival} apart ({paired})."
    return f"{bot} needs {'more' if difference > 0 else 'fewer'} shots than {rival} ({paired})."
