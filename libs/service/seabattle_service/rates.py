"""Counting how fast somebody does something."""

import time

_KEPT = 5000


class Bucket:
    """A leaky bucket: a sum that is forgiven as time passes."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._total = 0.0
        self._at = time.monotonic()

    def add(self, amount: float, forgiven: float = 0) -> float:
        """Add an amount, and give the sum that is left."""
        before, self._at = self._at, time.monotonic()
        self._total = max(0.0, self._total - forgiven - (self._at - before) * self._per_second) + amount
        return self._total


class Buckets:
    """A bucket for each name. Those that have run empty are dropped."""

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._buckets: dict[str, Bucket] = {}
        self._trim_at = _KEPT

    def add(self, name: str, amount: float, forgiven: float = 0) -> float:
        if name not in self._buckets:
            if len(self._buckets) >= self._trim_at:
                self._buckets = {other: bucket for other, bucket in self._buckets.items() if bucket.add(0)}
                self._trim_at = max(_KEPT, 2 * len(self._buckets))
            self._buckets[name] = Bucket(self._per_second)
        return self._buckets[name].add(amount, forgiven)

    def take(self, name: str, most: float) -> bool:
        """Count one more, unless that would pass `most`."""
        return self.add(name, 0) + 1 <= most and bool(self.add(name, 1))

    def forget(self, name: str) -> None:
        self._buckets.pop(name, None)
