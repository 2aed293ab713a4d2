"""What several commands say of deadlines and assignments."""

from collections.abc import Sequence
from typing import Any

from seabattle_competition.events import MAIN
from seabattle_contest.windows import Window

from ...output import some_of, warn
from .times import in_zone, minute


def window_in_words(window: Window, bot: str | None = None) -> str:
    """Say until when. The zone is named, since an organiser and her students may each have another."""
    whose = f"Hand-ins for {bot}" if bot else "Hand-ins"
    if (window.contest, window.assignment) != (MAIN, MAIN):
        whose = f"{window.contest}, {window.assignment}: h{whose[1:]}"
    if window.opens:
        until = (
            f"and close at {_here_too(window.deadline, window.zone)}"
            if window.deadline
            else "with no deadline"
        )
        return f"{whose} open at {minute(window.opens, window.zone)}, {until}."
    if window.deadline is None:
        return f"{whose} are open, with no deadline."
    at = _here_too(window.deadline, window.zone)
    return f"{whose} are open until {at}." if window.open else f"{whose} closed at {at}."


def _here_too(at: int, zone: str | None) -> str:
    if in_zone(at, zone).utcoffset() == in_zone(at, None).utcoffset():
        return minute(at, zone)
    return f"{minute(at, zone)}, which is {minute(at, None)} here"


def rules_in_words(rulesets: Sequence[str | dict[str, Any]]) -> str:
    return ", ".join(rules if isinstance(rules, str) else rules["name"] for rules in rulesets)


def warn_of_gone(bots: Sequence[str]) -> None:
    if bots:
        warn(
            f"The version that counts for {some_of(bots, 30)} had given way to newer ones before this "
            "deadline was set, so its files are gone. The same files, handed in again, count as before."
        )
