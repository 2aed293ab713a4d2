"""Counts the shots that bots need to clear the same boards."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, TypeAlias

from msgspec.structs import replace

from seabattle_competition.elo import Z95
from seabattle_engine import Ruleset
from seabattle_engine.uniform import Method, Sampler
from seabattle_errors import CommandError, InputError
from seabattle_runner.entrants import Entrant, base_seed
from seabattle_runner.measure import BoardResult
from seabattle_runner.measure_workers import Trial, on_all_cores

Boards: TypeAlias = Iterable[list[BoardResult]]
_MOST_BOTS = 32
_HOPELESS = 3


@dataclass
class Measurement:
    rules: str
    games: int
    sampling: Method
    bots: list[dict[str, Any]]
    pairs: list[dict[str, Any]]


def measure(
    bots: Sequence[Entrant],
    rules: Ruleset,
    games: int,
    seed: str | None,
    move_ms: int,
    track: Callable[[Boards], Boards] = iter,
) -> Measurement:
    """Each board is cleared to the end, whatever `rounds` says. `track` sees the boards go by."""
    if len(bots) > _MOST_BOTS:
        raise InputError(f"{_MOST_BOTS} bots can be measured at once, and these are {len(bots):,}")
    rules = replace(rules, rounds=None)
    trial, tally = (
        Trial(bots, rules, Sampler(rules), base_seed(seed), move_ms),
        _Tally([bot.name for bot in bots]),
    )
    with closing(on_all_cores(trial, games)) as boards:
        next(boards)  # The workers are forked before `track` can start a thread.
        for results in track(boards):
            tally.add(results)
            for bot in tally.bots:
                if bot.failures.total() == tally.games == min(games, _HOPELESS):
                    why = f"{', '.join(bot.failures)}; see `seabattle bot check`"
                    raise CommandError(f"{bot.name} cleared none of its first {tally.games} boards: {why}")
    return _measurement(tally, rules, trial.sampler.method)


@dataclass
class _Record:
    name: str
    shots: Counter[int] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    answers: int = 0
    thinking_seconds: float = 0
    slowest_seconds: float = 0


class _Tally:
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


def _measurement(tally: _Tally, rules: Ruleset, method: Method) -> Measurement:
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
    return Measurement(rules.name, tally.games, method, bots, pairs)
