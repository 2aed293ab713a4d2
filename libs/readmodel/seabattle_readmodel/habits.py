"""What finished games say of a bot under one ruleset."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import add

from seabattle_engine import (
    Event,
    FleetPlaced,
    GameFinished,
    GameStarted,
    Ruleset,
    SalvoFired,
    ShotFired,
)
from seabattle_protocol.entries import Entry, read_stamp


@dataclass
class Habits:
    """What a bot has done over its games. `hides` and `fires` count each cell, in reading order."""

    width: int
    height: int
    hides: list[int]
    fires: list[int]
    hits: int = 0
    answers: int = 0
    thinking_ms: int = 0
    losses_by_reason: dict[str, int] = field(default_factory=dict)
    movable: bool = False

    @classmethod
    def blank(cls, rules: Ruleset) -> "Habits":
        cells = rules.width * rules.height
        return cls(rules.width, rules.height, [0] * cells, [0] * cells, movable=rules.movable)

    def add_answer(self, elapsed_ms: int) -> None:
        """Count an answer. One that came too late counts with all the time that it had."""
        self.answers += 1
        self.thinking_ms += elapsed_ms

    def absorb(self, other: "Habits") -> None:
        self.hides = list(map(add, self.hides, other.hides))
        self.fires = list(map(add, self.fires, other.fires))
        self.hits += other.hits
        self.answers += other.answers
        self.thinking_ms += other.thinking_ms
        self.losses_by_reason = dict(Counter(self.losses_by_reason) + Counter(other.losses_by_reason))


def observe(events: Iterable[tuple[Entry, Event]], seats: Sequence[Habits]) -> None:
    """Add a finished game's events to the habits of its two players."""
    width, placed = seats[0].width, 0
    for entry, event in events:
        if isinstance(event, GameFinished):
            if event.reason == "timeout" and event.winner is not None and placed == 2:
                seats[1 - event.winner].add_answer(read_stamp(entry.body).limit_ms)
            continue
        if isinstance(event, GameStarted):
            continue
        habits = seats[event.seat]
        if isinstance(event, ShotFired):
            habits.fires[event.cell[1] * width + event.cell[0]] += 1
            habits.hits += event.result != "miss"
        elif isinstance(event, SalvoFired):
            habits.hits += event.hits
            for x, y in event.cells:
                habits.fires[y * width + x] += 1
        elif isinstance(event, FleetPlaced) and event.secret:
            for x, y in (cell for unit in event.secret.units for cell in unit):
                habits.hides[y * width + x] += 1
            placed += 1
            continue  # The time to place includes a program's start.
        habits.add_answer(read_stamp(entry.body).elapsed_ms)
