"""The lines that benchmarks print."""

from collections.abc import Callable, Mapping
from statistics import median

ROUNDS = 3


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def row(what: str, value: float, unit: str = "", remark: str = "") -> float:
    print(f"  {what:<62}{_figure(value):>10} {unit:<10}{remark}".rstrip(), flush=True)
    return value


def at_least(what: str, value: float, target: float, unit: str = "") -> None:
    row(what, value, unit, f"at least {target:g}: {'met' if value >= target else 'MISSED'}")


def at_most(what: str, value: float, target: float, unit: str = "") -> None:
    row(what, value, unit, f"at most {target:g}: {'met' if value <= target else 'MISSED'}")


def in_turns(measures: Mapping[str, Callable[[], float]], unit: str, turns: int = ROUNDS) -> dict[str, float]:
    """The median of each, over rounds of all, so that a slow minute of the machine's spoils no ratio."""
    rounds = [[measure() for measure in measures.values()] for _ in range(turns)]
    return {
        name: row(name, median(values), unit, f"{_figure(min(values))} to {_figure(max(values))}")
        for name, values in zip(measures, zip(*rounds, strict=True), strict=True)
    }
