"""Sets of cells as arrays, redrawn only where they have changed."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from seabattle_engine import Ruleset
from seabattle_engine.masks import STRIDE

from ..arrays import grids_of


class Planes:
    """`array` is read as `[plane, y, x]`."""

    def __init__(self, rules: Ruleset, count: int, dtype: DTypeLike) -> None:
        self._rules = rules
        self.array: NDArray[Any] = np.zeros((count, rules.height, rules.width), dtype)
        self._drawn = [0] * count

    def clear(self) -> None:
        self.array.fill(0)
        self._drawn = [0] * len(self._drawn)

    def draw(self, first: int, *masks: int) -> None:
        for plane, mask in enumerate(masks, first):
            if not (changed := mask ^ self._drawn[plane]):
                continue
            self._drawn[plane] = mask
            if changed.bit_count() == 1:
                y, x = divmod(changed.bit_length() - 1, STRIDE)
                self.array[plane, y, x] = 1 if mask & changed else 0
            else:
                self.array[plane] = grids_of(self._rules, [mask])[0]
