"""Metrics of the arena's disk. They are measured seldom, since an embedded arena reads its whole file."""

import asyncio
import math
import time

from prometheus_client import Gauge

from seabattle_arena.arena import LocalArena
from seabattle_arena.room import show_usage
from seabattle_service.tasks import Retry

_REST_SECONDS, _LONGEST_REST = 60, 300
_RESTS_FOR_A_LOOK = 200

STORED = Gauge("seabattle_stored_bytes", "What takes the room, as in `db usage`", ["part"])
FREE = Gauge("seabattle_disk_free_bytes", "Room left for the database; NaN if its disk cannot be seen")
DAYS = Gauge("seabattle_disk_days_left", "How long that will last at the last day's pace; NaN if unknown")
for _unknown in (FREE, DAYS):
    _unknown.set(math.nan)


async def keep_measuring(arena: LocalArena) -> None:
    retry = Retry("room_not_measured", _REST_SECONDS)

    async def measure() -> float:
        began, usage = time.monotonic(), await show_usage(arena)
        for part in usage.parts:
            STORED.labels(part.name).set(part.bytes)
        FREE.set(math.nan if usage.free_bytes is None else usage.free_bytes)
        DAYS.set(math.nan if usage.days_left is None else usage.days_left)
        return time.monotonic() - began

    while True:
        took = await retry.run(measure)
        await asyncio.sleep(min(max(_REST_SECONDS, _RESTS_FOR_A_LOOK * took), _LONGEST_REST))
