"""A contest's times, which are read and shown in its zone. One that has none takes this machine's."""

from contextlib import suppress
from datetime import datetime

from tzlocal import get_localzone_name

from seabattle_errors import InputError
from seabattle_formats.moments import zone_named


def own_zone() -> str | None:
    """Name this machine's zone, where it has a name."""
    with suppress(InputError, KeyError, ValueError):  # TZ may give rules in place of a name.
        return str(zone_named(get_localzone_name() or ""))
    return None


def in_zone(at: int, zone: str | None) -> datetime:
    return datetime.fromtimestamp(at / 1000).astimezone(zone_named(zone) if zone else None)


def minute(at: int, zone: str | None) -> str:
    return in_zone(at, zone).strftime("%Y-%m-%d %H:%M %Z")
