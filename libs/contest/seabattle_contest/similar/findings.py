"""What a comparison finds. Entries and files are given by their places, so it holds no code."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

Why: TypeAlias = Literal["little", "common", "unread", "partly"]


@dataclass
class Passage:
    """Some lines of one of a side's `files`. Files count from 0, and lines from 1."""

    file: int
    first: int
    last: int


class Match(NamedTuple):
    """`one` is in the class. Each passage of hers is beside the one of `other` that it matches."""

    one: int
    other: int
    share: float
    passages: list[tuple[Passage, Passage]]


class Findings(NamedTuple):
    matches: list[Match]
    unlisted: int
    gaps: list[tuple[int, Why]]
