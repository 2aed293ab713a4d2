"""What several commands say of deadlines."""

from collections.abc import Sequence
from datetime import datetime

from seabattle_contest.windows import Window
from seabattle_formats.moments import zone_named

from ...output import some_of, warn

_MINUTE = "%Y-%m-%d %H:%M %Z"


def window_in_words(window: Window, bot: str | None = None) -> str:
    """Say until when. The zone is named, since an organiser and her students may each have another."""
    whose = f"Hand-ins for {bot}" if bot else "Hand-ins"
    if window.deadline is None:
        return f"{whose} are open, with no deadline."
    here = datetime.fromtimestamp(window.deadline / 1000).astimezone()
    at, there = here.strftime(_MINUTE), here.astimezone(zone_named(window.zone)) if window.zone else here
    if there.utcoffset() != here.utcoffset():
        at = f"{there.strftime(_MINUTE)}, which is {at} here"
    return f"{whose} are open until {at}." if window.open else f"{whose} closed at {at}."


def warn_of_gone(bots: Sequence[str]) -> None:
    if bots:
        warn(
            f"The version that counts for {some_of(bots, 30)} had given way to newer ones before this "
            "deadline was set, so its files are gone. The same files, handed in again, count as before."
        )
