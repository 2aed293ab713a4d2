"""A mean of counted values, with its error."""

import math
from collections import Counter

from .elo import Z95


def estimate(values: Counter[int]) -> tuple[float, float]:
    """The mean, and half of its 95% interval by Student's t."""
    size = values.total()
    mean = sum(value * times for value, times in values.items()) / size
    variance = sum((value - mean) ** 2 * times for value, times in sorted(values.items())) / (size - 1)
    # The series is good to 1% from four degrees of freedom.
    free = size - 1
    series = Z95 + (Z95**3 + Z95) / (4 * free) + (5 * Z95**5 + 16 * Z95**3 + 3 * Z95) / (96 * free**2)
    return mean, {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}.get(free, series) * math.sqrt(variance / size)
