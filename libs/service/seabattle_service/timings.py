"""The leases and graces that an operator, or a test, may change in the environment."""

import os
from typing import NamedTuple

from seabattle_errors import InputError

_MOST_MS = 3_600_000


class Timing(NamedTuple):
    """A length of time. It is read at each use, so that a forked process has its own."""

    variable: str
    meaning: str
    default_ms: int
    least_ms: int = 0

    @property
    def ms(self) -> int:
        if not (given := os.environ.get(self.variable)):
            return self.default_ms
        if not (given.isdecimal() and len(given) < 10 and self.least_ms <= int(given) <= _MOST_MS):
            raise InputError(f"{self.variable} must be a whole number from {self.least_ms:,} to {_MOST_MS:,}")
        return int(given)

    @property
    def seconds(self) -> float:
        return self.ms / 1000


LEASE = Timing(
    "SEABATTLE_LEASE_MS",
    "After so long without a renewal, another process takes the work over. Every process must have the same.",
    5000,
    least_ms=2000,  # Some renew only once a second.
)
SERVICE_WAIT = Timing(
    "SEABATTLE_SERVICE_WAIT_MS",
    "How long a request waits for a referee, a director or a worker that is still starting.",
    12_000,
    least_ms=100,
)
BOT_OVERTIME = Timing(
    "SEABATTLE_BOT_OVERTIME_MS",
    "How long a local bot that is late may go on thinking, so that it can still hear `game_over`.",
    3000,
)
CHECKUP = Timing(
    "SEABATTLE_CHECKUP_MS",
    "How often a worker tries its home for the doctor. The second time, it tries the starters too.",
    60_000,
    least_ms=100,
)
TIMINGS = (LEASE, SERVICE_WAIT, BOT_OVERTIME, CHECKUP)


def renewal_seconds() -> float:
    """Give the time between a lease's renewals."""
    return min(1, LEASE.seconds / 5)


def read_timings() -> dict[str, int]:
    """Give each one's milliseconds by its variable. Raise if one of them is set wrongly."""
    return {timing.variable: timing.ms for timing in TIMINGS}
