"""What a worker measures for the ladders, which share the machine out by time."""

import time

import psutil

from seabattle_runner.processes.pool import Pool
from seabattle_runner.processes.process import Process

from .client import HostedClient

_NEWS_MS = 100
_LOAD_SECONDS = 1
_BUSY_PERCENT = 85


class TimeMeter:
    """The time that one play job's bot has used: its thinking, or its CPU time if that is more.

    The CPU time also counts what it does out of its turn. Neither counts its waiting for a core.
    """

    def __init__(self) -> None:
        self.pool: Pool | None = None
        self.client: HostedClient | None = None
        self._running: dict[Process, float] = {}
        self._ended_seconds = 0.0
        self._told_ms = 0

    def news(self) -> int | None:
        """Give the milliseconds so far, unless they have hardly grown since they were last given."""
        before, processes = self._running, self.pool.processes if self.pool else []
        self._running = {one: max(before.pop(one, 0), one.cpu_seconds()) for one in processes}
        self._ended_seconds += sum(before.values())
        cpu_ms = round(1000 * (self._ended_seconds + sum(self._running.values())))
        if (used := max(cpu_ms, self.client.thinking_ms if self.client else 0)) < self._told_ms + _NEWS_MS:
            return None
        self._told_ms = used
        return used


class LoadMeter:
    def __init__(self) -> None:
        self._percent = psutil.cpu_percent()
        self._read_at = time.monotonic()

    def is_busy(self) -> bool:
        """Say whether the machine has lately had no core to spare."""
        if (now := time.monotonic()) > self._read_at + _LOAD_SECONDS:
            self._percent, self._read_at = psutil.cpu_percent(), now
        return self._percent > _BUSY_PERCENT
