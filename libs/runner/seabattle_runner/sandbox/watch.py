"""Decides when to look at the sandboxes' usage: often enough to stop a runaway, and otherwise seldom."""

import asyncio
import re
import time
from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

_TICK_SECONDS = 0.02
_CALM_SECONDS = 0.25
# Growth over the whole machine is cheap to see, and is the cue to find out whose it is.
_MORE_KB = 32 * 1024
_MORE_TASKS = 8
_ANONYMOUS = re.compile(rb"AnonPages:\s+(\d+)")


class Watch:
    """One for all the sandboxes of an event loop."""

    def __init__(self) -> None:
        self._looks: set[Callable[[bool], None]] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._looked_at = 0.0
        self._least_kb = self._least_tasks = 0

    def add(self, look: Callable[[bool], None]) -> None:
        """`look` is told whether to be thorough."""
        self._looks.add(look)
        self._timer = self._timer or asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def remove(self, look: Callable[[bool], None]) -> None:
        self._looks.discard(look)
        if self._timer and not self._looks:
            self._timer.cancel()
            self._timer = None

    def _tick(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)
        thorough = self._is_due()
        for look in list(self._looks):
            look(thorough)

    def _is_due(self) -> bool:
        try:
            found = _ANONYMOUS.search(Path("/proc/meminfo").read_bytes())
            kb, tasks = (
                int(found[1]) if found else 0,
                int(Path("/proc/loadavg").read_text().split()[3].split("/")[1]),
            )
        except OSError:
            return True
        self._least_kb, self._least_tasks = min(self._least_kb, kb), min(self._least_tasks, tasks)
        has_grown = kb > self._least_kb + _MORE_KB or tasks > self._least_tasks + _MORE_TASKS
        if not has_grown and time.monotonic() < self._looked_at + _CALM_SECONDS:
            return False
        self._looked_at, self._least_kb, self._least_tasks = time.monotonic(), kb, tasks
        return True


_watches = WeakKeyDictionary[asyncio.AbstractEventLoop, Watch]()


def shared_watch() -> Watch:
    return _watches.setdefault(asyncio.get_running_loop(), Watch())
