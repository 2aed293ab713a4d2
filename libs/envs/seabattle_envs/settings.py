"""What both environments are made from."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box, Space

from seabattle_engine import Ruleset, ruleset, ruleset_from_toml
from seabattle_engine.placement import check_playable
from seabattle_formats.text import decoded

GivenRules: TypeAlias = str | PathLike[str] | Ruleset
RENDER_MODES = ["human", "ansi"]


def rules_of(given: GivenRules) -> Ruleset:
    if isinstance(given, Ruleset):
        check_playable(given)
        return given
    if isinstance(given, str) and not given.lower().endswith(".toml"):
        return ruleset(given)
    return ruleset_from_toml(decoded((path := Path(given)).read_bytes()), path.stem[:100])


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
