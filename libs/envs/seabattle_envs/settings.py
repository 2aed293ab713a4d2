"""What both environments are made from."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space

from seabattle_engine import Ruleset, ruleset
from seabattle_engine.placement import check_playable

RENDER_MODES = ["human", "ansi"]


def rules_of(given: str | Ruleset) -> Ruleset:
    if isinstance(given, str):
        return ruleset(given)
    check_playable(given)
    return given


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise ValueError(f'render_mode is "human", "ansi" or None, not {render_mode!r}')
    return render_mode


def planes_space(rules: Ruleset, count: int) -> Space[Any]:
    return Box(0, 1, (count, rules.height, rules.width), np.float32)


def rendered(rows: Iterable[str], render_mode: str | None) -> str | None:
    if render_mode == "human":
        print(*rows, "", sep="\n")  # noqa: T201
    return "\n".join(rows) if render_mode == "ansi" else None
