"""Reads the name of a student's file or folder, which Moodle, Canvas or Google Forms may have marked."""

import re
from typing import Literal, NamedTuple

from seabattle_formats.spelling import account_name_from, is_bots_name, name_key

from .sources import NOTEBOOK, is_source

MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_([a-z]+)(?:_|\Z)")
# A name with digits must be spelt as Canvas spells one, since dates and versions look much the same.
CANVAS = re.compile(
    r"(\D+?|(?!\d+_)[^\WA-Z]+?|\d{5,}(?=(?:_LATE|_late)?_\d+_\d{5,}_))(?:_LATE|_late)?_(\d+)_\d{3,}_(?=.)"
)
_FORMS = re.compile(r"(.+) - (.+?)(?: ?\((\d+)\))?((?:\.tar)?\.\w+)?")
ENDING = re.compile(r"(?<=.)(?:\.tar)?\.\w+\Z", re.IGNORECASE)
_PACKED = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".rar", ".7z", ".jar", NOTEBOOK)


class Mark(NamedTuple):
    """What a site added to a name."""

    site: Literal["moodle", "canvas", "forms"]
    person: str
    number: str  # Moodle's participant, Canvas's user, or which of Forms' copies this is.
    original: str
    is_work: bool = True

    @property
    def is_sure(self) -> bool:
        """In `Ada Quill - bot.py` and `kraken - Copy.py` the last word is no person."""
        return self.site != "forms" or " " in self.person


def mark_of(name: str) -> Mark | None:
    # Forms come last, since the other two put a name that the student chose after their own mark.
    if found := MOODLE.match(name):
        return Mark("moodle", found[1], found[2], name[found.end() :], is_work=found[3] == "file")
    if found := CANVAS.match(name):
        return Mark("canvas", found[1], found[2], name[found.end() :])
    if found := _FORMS.fullmatch(name):
        return Mark("forms", found[2], found[3] or "", found[1] + (found[4] or ""))
    return None


def bot_name_of(label: str) -> str:
    """Always legal, but two labels may give one name."""
    return account_name_from(_without_ending(label))


def marked_author_of(label: str) -> str | None:
    """The person whose name a course's site has put into a label."""
    mark = mark_of(label)
    return name_key(mark.person) if mark and mark.is_sure else None


def author_of(label: str) -> str | None:
    """The person whom a class's entry may be named for. None if it is one word, spelled as a bot's name."""
    name = _without_ending(label)
    is_a_bots = is_bots_name(name) and not re.search("[a-z][_-]+[a-z]", name)
    return marked_author_of(label) or (None if is_a_bots else name_key(name) or name)


def is_bots_file(name: str) -> bool:
    """Say whether it is named as source code is, or as what holds some."""
    return is_source(name, b"") or name.lower().endswith(_PACKED)


def _without_ending(label: str) -> str:
    return ENDING.sub("", label) if is_bots_file(label) else label
