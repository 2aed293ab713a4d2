"""Sets of cells as arrays, redrawn only where they have changed."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from seabattle_engine import Ruleset
from seabattle_engine.masks import STRIDE


class Planes:
    """`array` is read as `[plane, y, x]`."""

    def __init__(self, rules: Ruleset, count: int, dtype: DTypeLike) -> None:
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
                _, height, width = self.array.shape
                packed = np.frombuffer(mask.to_bytes(height * STRIDE // 8, "little"), np.uint8)
                self.array[plane] = np.unpackbits(packed, bitorder="little").reshape(height, STRIDE)[
                    :, :width
                ]
