"""What an analysis says. It is apart from the work, so that a client loads no NumPy."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from seabattle_engine import Cell

Mark: TypeAlias = Literal["mistake", "blunder", "wasted"]
Gap: TypeAlias = Literal["rules", "effort", "tangle"]


@dataclass
class JudgedShot:
    """One cell that was fired at. `chance` is that of a hit, by what the shooter knew.

    `best` is the likeliest cell, or in a salvo the one that this shot could have been exchanged for. Those
    three are None where there are no odds. A shot is `wasted` if its cell is proved to have held no ship.
    """

    cell: Cell
    hit: bool
    chance: float | None
    best: Cell | None
    best_chance: float | None
    mark: Mark | None


@dataclass
class JudgedMove:
    """A single shot or a salvo, which is the event `seq`.

    `odds` has a byte for each cell in reading order. 255 stands for the highest `best_chance` of its shots.
    """

    seq: int
    seat: int
    shots: list[JudgedShot]
    odds: bytes | None


@dataclass
class SideSummary:
    """One seat's firing. `expected_hits` and the means are over the shots that have odds, the `weighed`.

    `gap` says why the others have none. With `rules`, the fleet has too many positions to weigh. With
    `effort`, they need more work than an analysis may take. With `tangle`, the admiral could not explain
    the hits.
    """

    shots: int
    hits: int
    weighed: int
    weighed_hits: int
    expected_hits: float
    mean_chance: float | None
    mean_best_chance: float | None
    mistakes: int
    blunders: int
    wasted: int
    gap: Gap | None


@dataclass
class Analysis:
    """A finished game's moves in their order, and a summary for each seat."""

    id: str
    sides: list[SideSummary]
    moves: list[JudgedMove]
