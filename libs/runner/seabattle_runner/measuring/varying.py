"""Measures a class with each of several values of its parameters, and the best of them again."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeAlias

from seabattle_errors import InputError

from ..entrants import Entrant, with_parameters, with_unique_names
from .measure import MOST_BOTS, HidingMeasurement, Measurement, Plan

Setting: TypeAlias = dict[str, str]
Figures: TypeAlias = Measurement | HidingMeasurement
# Between two settings, the paired difference already says all that there is to say.
MANY = 3


@dataclass
class Variation:
    """Each row of a setting has its `parameters`. `base` is the bot as it was named."""

    found: Figures
    base: str
    best: str
    confirmation: Figures | None


def grid_of(options: Sequence[str]) -> list[Setting]:
    """Read options such as `edge=1,2,3`, and give every combination of their values."""
    axes: dict[str, list[str]] = {}
    for option in options:
        name, equals, written = (part.strip() for part in option.partition("="))
        values = [value.strip() for value in written.split(",")]
        if not (equals and name.isidentifier() and all(len(value.split()) == 1 for value in values)):
            raise InputError(f"--vary takes a name and its values, as in edge=1,2,3, and not {option[:60]!r}")
        if "=" in written:
            raise InputError(
                "give each parameter a --vary of its own, as in --vary edge=1,2 --vary waste=0,1"
            )
        if name in axes or len(set(values)) < len(values):
            raise InputError(f"--vary has {name[:60] if name in axes else f'a value of {name[:60]}'} twice")
        axes[name] = values
    if (count := math.prod(map(len, axes.values()))) > MOST_BOTS:
        raise InputError(f"--vary can try {MOST_BOTS} settings at once, and these make {count:,}")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def vary(
    bots: Sequence[Entrant],
    grid: Sequence[Setting],
    plan: Plan,
    run: Callable[[list[Entrant], Plan], Figures],
) -> Variation:
    """Vary the first bot, beside the others. `run` builds and measures some bots.

    The best of many was chosen by its luck as well as its merit. So it plays as many new boards, with the
    runner-up and the bot as it was named, and those figures owe nothing to the choice.
    """
    base, *rest = with_unique_names([*bots, *(with_parameters(bots[0], setting) for setting in grid)])
    others, varied = rest[: -len(grid)], rest[-len(grid) :]
    settings = {bot.name: setting for bot, setting in zip(varied, grid, strict=True)}
    # With the same random numbers, settings differ only where their parameters make them.
    plan = replace(plan, seeded_as=dict.fromkeys(settings, base.name))

    def measured(some: list[Entrant], plan: Plan) -> Figures:
        found = run(some, plan)
        for row in found.bots:
            if row["bot"] in settings:
                row["parameters"] = settings[row["bot"]]
        return found

    found = measured([*varied, *others], plan)
    shots = _shots_of(found.bots)
    ranked = sorted(varied, key=lambda bot: shots[bot.name], reverse=isinstance(found, HidingMeasurement))
    again = replace(plan, first=plan.first + plan.games)
    confirmation = measured([*ranked[:2], base, *others], again) if len(grid) >= MANY else None
    return Variation(found, base.name, ranked[0].name, confirmation)


def _shots_of(rows: list[dict[str, Any]]) -> dict[str, float]:
    """Sum each bot's rows. One that hides has a row for each shooter."""
    shots = defaultdict[str, float](float)
    for row in rows:
        shots[row["bot"]] += row["mean_shots"]
    return shots
