"""A moment as people type it, such as a deadline, and the time zone that it is in."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from unicodedata import normalize
from zoneinfo import ZoneInfo, available_timezones

from seabattle_errors import InputError

_FORMS = (
    "write a real date with its year, as 2030-05-31 18:00 or 31 May 2030 18:00, with a zone such as "
    "Europe/Helsinki or +03:00 if you like; or a span such as 90m or 2d"
)
_UNITS = {
    "seconds": "s|secs?|seconds?|с|сек(?:унд[уы]?)?",
    "minutes": "m|mins?|minutes?|м|мин(?:ут[уы]?)?",
    "hours": "h|hours?|ч|час(?:а|ов)?",
    "days": "d|days?|д|день|дня|дней",
    "weeks": "w|weeks?|н|недел[яюиь]",
}
_SPAN = re.compile(
    r"(?:in |через |\+)?([0-9]{1,5}(?:[.,][0-9]{1,3})?) ?(?:{})".replace(
        "{}", "|".join(f"(?P<{unit}>{words})" for unit, words in _UNITS.items())
    )
)
_ZONE_NAME = re.compile(r" \(?([a-z]+/[a-z][a-z0-9_/+-]*)\)?$")
_SHARED_ABBREVIATION = re.compile(r"\b(?:ast|bst|cst|ist)\b")


def parse_moment(
    text: str, now: datetime, start: datetime | None = None, *, day_begins: bool = False
) -> datetime:
    """Read a date and time, or a span that counts from `start` or else from `now`.

    Unless the text names a zone it is in that of `now`. A naive one stands for this machine's.
    A date alone means the end of that day, or with `day_begins` its start.
    """
    typed = " ".join(normalize("NFKC", text[:100]).replace("−", "-").lower().split())
    if typed in ("now", "сейчас"):
        return now
    try:
        if (span := _SPAN.fullmatch(typed)) and (unit := span.lastgroup):
            return _after(start or now, unit, float(span[1].replace(",", ".")))
        return _on_the_calendar(typed, now.tzinfo, day_begins=day_begins)
    except (InputError, ValueError, OverflowError) as error:
        raise InputError(f"cannot read {text[:50]!r} as a date and time: {error}") from None


def unix_ms(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)


def _after(start: datetime, unit: str, amount: float) -> datetime:
    """Days and weeks keep the time of day across a change of clocks. Hours are real hours."""
    span = timedelta(**{unit: amount})
    if unit in ("days", "weeks"):
        return start + span
    return datetime.fromtimestamp(start.timestamp() + span.total_seconds(), start.tzinfo)


def _on_the_calendar(typed: str, zone: tzinfo | None, *, day_begins: bool) -> datetime:
    if named := _ZONE_NAME.search(typed):
        typed, zone = typed[: named.start()], zone_named(named[1])
    if shared := _SHARED_ABBREVIATION.search(typed):
        raise ValueError(f"several zones are called {shared[0].upper()}; name one such as Europe/London")
    typed, midnight = re.subn(r",? (?:at |в )?24:00(?::00)?$", "", typed)
    found = readings(typed)
    if not found:
        raise ValueError(_FORMS)
    if len(found) > 1:
        raise ValueError("either number could be the month; write the year first, or the month as a word")
    moment, has_time = found.pop()
    if not 1970 < moment.year < 3000 or str(moment.year) not in typed:
        raise ValueError("write the year in full, such as 2030")
    if midnight or not (has_time or day_begins):
        moment += timedelta(days=1)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
    elif named:
        raise ValueError("it names two zones")
    if has_time and moment.timestamp() != moment.replace(fold=1).timestamp():
        raise ValueError(
            "the clocks change that night, so this time comes twice or never; add an offset such as +03:00"
        )
    return moment


def readings(text: str) -> set[tuple[datetime, bool]]:
    """Give each way to read a date in English or Russian, with whether it has a time of day."""
    from dateparser import DateDataParser  # Slow to import.

    settings = {"STRICT_PARSING": True, "RETURN_TIME_AS_PERIOD": True, "PARSERS": ["absolute-time"]}
    # Nobody puts the month first between dots, or last after the year. The parser would swap a 13 for it.
    numbers = re.search(r"\d{4}[-./](\d\d?)[-./]\d|\d\.(\d\d?)\.\d", text)
    orders = ["YMD" if numbers[1] else "DMY"] if numbers else ["DMY", "MDY"]
    parsers = (DateDataParser(["en", "ru"], settings=settings | {"DATE_ORDER": order}) for order in orders)
    found = {
        (one.date_obj, one.period == "time") for one in (parser.get_date_data(text) for parser in parsers)
    }
    return {one for one in found if one[0] and (not numbers or one[0].month == int(numbers[1] or numbers[2]))}


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def zone_named(name: str) -> tzinfo:
    """Find a zone by a name such as `Europe/Riga`, in any case, or by an offset such as `+03:00`."""
    if name == "UTC":
        return UTC
    if found := re.fullmatch(r"([+-])([01][0-9]):([0-5][0-9])", name):
        sign, hours, minutes = found.groups()
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if name.lower() not in _zone_names():
        raise InputError(f"there is no time zone {name[:50]!r}; give one such as Europe/Riga or +03:00")
    return ZoneInfo(_zone_names()[name.lower()])
