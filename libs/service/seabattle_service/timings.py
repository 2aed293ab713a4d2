"""The leases and graces that an operator, or a test, may change in the environment."""

import os
from typing import NamedTuple

from seabattle_errors import InputError

_MOST_MS = 3_600_000


class Timing(NamedTuple):
    """A length of time. It is read at each use, so that a forked process has its own."""

    variable: str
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


# After so long without a renewal, another process takes the work over. Some renew only once a second.
# All the processes of an arena must have the same.
LEASE = Timing("SEABATTLE_LEASE_MS", 5000, least_ms=2000)
# A request waits so long for a referee, a director or a worker that is still starting.
SERVICE_WAIT = Timing("SEABATTLE_SERVICE_WAIT_MS", 12_000, least_ms=100)
# A local bot that is late has so long to end its thinking, so that it can hear `game_over`.
BOT_OVERTIME = Timing("SEABATTLE_BOT_OVERTIME_MS", 3000)


def read_timings() -> dict[str, int]:
    """Give each one's milliseconds by its variable. Raises if one of them is set wrongly."""
    return {timing.variable: timing.ms for timing in (LEASE, SERVICE_WAIT, BOT_OVERTIME)}
