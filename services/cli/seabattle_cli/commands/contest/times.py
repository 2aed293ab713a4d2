"""A contest's times, which are read and shown in its zone. One that has none takes this machine's."""

from contextlib import suppress
from datetime import datetime

from tzlocal import get_localzone_name

from seabattle_contest.deadlines import keeps_zone
from seabattle_contest.windows import Window
from seabattle_errors import InputError
from seabattle_formats.moments import zone_named


def own_zone() -> str | None:
    """Name this machine's zone, where it has a name."""
    with suppress(InputError, KeyError, ValueError):  # TZ may give rules in place of a name.
        return str(zone_named(get_localzone_name() or ""))
    return None


def now_for(window: Window) -> datetime:
    """Give the present, in the zone that a time for this assignment is typed in."""
    is_own = window.zone and keeps_zone(window.contest, window.assignment, window.zone)
    return datetime.now(zone_named(window.zone or "UTC") if is_own else None)


def in_zone(at: int, zone: str | None) -> datetime:
    return datetime.fromtimestamp(at / 1000).astimezone(zone_named(zone) if zone else None)


def minute(at: int, zone: str | None) -> str:
    return in_zone(at, zone).strftime("%Y-%m-%d %H:%M %Z")


def second(at: int, zone: str | None) -> str:
    return in_zone(at, zone).strftime("%Y-%m-%d %H:%M:%S %Z")
