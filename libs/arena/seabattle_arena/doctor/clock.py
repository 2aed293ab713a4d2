"""The clock. No time server is ever asked."""

import ctypes
import sys
import time

from sqlalchemy import Connection

from seabattle_store import log
from seabattle_store.database import time_now

from .findings import Finding, found

_TIME_ERROR = 5
_TIMEX_BYTES = 512  # More than the structure has on any machine. All zeros, it only reads.
_TOLERATED_MS = 2000


def now_ms() -> int:
    return int(time.time() * 1000)


def try_synchronisation() -> list[Finding]:
    """Give the kernel's own word, or nothing where it will not say."""
    if sys.platform != "linux":
        return []
    state = ctypes.CDLL(None).adjtimex(ctypes.create_string_buffer(_TIMEX_BYTES))
    return [] if state < 0 else [found("clock_unsynchronised" if state == _TIME_ERROR else "clock")]


def compared(code: str, asked_ms: int, theirs_ms: int) -> list[Finding]:
    """Judge another clock, which was read at some time since `asked_ms`. A slow answer is no difference."""
    gap_ms = max(asked_ms - theirs_ms, theirs_ms - now_ms())
    return [found(code, seconds=round(gap_ms / 1000))] if gap_ms > _TOLERATED_MS else []


def try_against_database(connection: Connection) -> list[Finding]:
    return compared("clock_off_database", now_ms(), time_now(connection))


def try_against_events(connection: Connection) -> list[Finding]:
    gap_ms = log.newest_time(connection) - now_ms()
    return [found("clock_behind", seconds=round(gap_ms / 1000))] if gap_ms > _TOLERATED_MS else []
