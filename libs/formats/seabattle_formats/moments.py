"""A moment as people type it, such as a deadline."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from unicodedata import normalize

from seabattle_errors import InputError

_FORMS = (
    "write it as 2030-05-31 18:00, with a zone such as +03:00 if you like, or as a span such as 90m or 2d"
)
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_SPAN = re.compile(
    r"(?:in |\+)?(\d{1,6}(?:[.,]\d{1,3})?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)",
    re.ASCII,
)
_MOMENT = re.compile(
    r"""
    (?P<first>\d{1,4}) (?P<mark>[-./]) (?P<second>\d{1,2}) (?P=mark) (?P<third>\d{1,4})
    (?: (?:t|,?\ ) (?P<hour>\d{1,2}) : (?P<minute>\d\d) (?: : (?P<seconds>\d\d (?:\.\d{1,9})?) )?
        (?: \ ? (?P<half>am|pm) )?
        (?: \ ? (?P<zone> z | utc | gmt | (?:utc|gmt)? [-+] \d{1,2} (?: :?[0-5]\d )? ) )?
    )?
    """,
    re.VERBOSE | re.ASCII,
)


def parse_moment(text: str, now: datetime) -> int:
    """In Unix milliseconds. A date alone means the end of that day.

    Unless the text names a zone it is in that of `now`. A naive `now` stands for this machine's, with
    whatever summer time holds on that date.
    """
    typed = " ".join(normalize("NFKC", text[:100]).replace("−", "-").lower().split())
    if span := _SPAN.fullmatch(typed):
        return round((now.timestamp() + float(span[1].replace(",", ".")) * _UNITS[span[2][0]]) * 1000)
    try:
        if not (found := _MOMENT.fullmatch(typed)):
            raise ValueError(_FORMS)
        day = datetime(*_date(found), tzinfo=_zone(found["zone"]) if found["zone"] else now.tzinfo)
        return round((day + _time_of_day(found)).timestamp() * 1000)
    except (ValueError, OverflowError) as error:
        raise InputError(f"cannot read {text[:50]!r} as a date and time: {error}") from None


def _date(found: re.Match[str]) -> tuple[int, int, int]:
    first, second, third = int(found["first"]), int(found["second"]), int(found["third"])
    if 1970 < max(first, third) < 3000:
        if first > third:
            return first, second, third
        if found["mark"] == "." or first > 12 or first == second:
            return third, second, first
        if second > 12:
            return third, first, second
        raise ValueError("either number could be the month; write the year first, then the month and the day")
    raise ValueError("write the year in full, such as 2030")


def _time_of_day(found: re.Match[str]) -> timedelta:
    if found["hour"] is None:
        return timedelta(days=1)
    hour, minute, seconds = int(found["hour"]), int(found["minute"]), float(found["seconds"] or 0)
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(f"{hour} is no hour before {found['half']}")
        hour = hour % 12 + 12 * (found["half"] == "pm")
    time = timedelta(hours=hour, minutes=minute, seconds=seconds)
    if minute > 59 or seconds >= 60 or time > timedelta(days=1):
        raise ValueError("there is no such time of day")
    return time


def _zone(text: str) -> tzinfo:
    if not (offset := re.search(r"([-+])(\d{1,2}?):?(\d\d)?$", text)):
        return UTC
    ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
    if ahead > timedelta(hours=14):
        raise ValueError("there is no such time zone")
    return timezone(ahead if offset[1] == "+" else -ahead)
