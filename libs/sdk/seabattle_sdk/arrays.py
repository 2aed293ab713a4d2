"""Sets of cells as NumPy's arrays. The rest of the SDK does without NumPy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from seabattle_engine import Ruleset
from seabattle_engine.masks import STRIDE


def grids_of(rules: Ruleset, masks: Sequence[int]) -> NDArray[np.uint8]:
    """Ones and zeros, read as `[mask, y, x]`. Cells off the board are left out."""
    board = rules.board_mask
    packed = b"".join((mask & board).to_bytes(rules.height * STRIDE // 8, "little") for mask in masks)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    return bits.reshape(-1, rules.height, STRIDE)[:, :, : rules.width]
