"""What finished games say of a bot under one ruleset."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from operator import add

import msgspec

from seabattle_engine import Cell, RulesError, Ruleset, ruleset
from seabattle_protocol.hashing import canonical

_labels: dict[bytes, str] = {}


def ruleset_key(rules: Ruleset) -> str:
    """A preset's name. Users may give any name to rules of their own, so those also get a digest."""
    text = canonical(rules)
    if text not in _labels:
        try:
            is_preset = ruleset(rules.name) == rules
        except RulesError:
            is_preset = False
        if len(_labels) > 1000:
            _labels.clear()
        _labels[text] = rules.name if is_preset else f"{rules.name}#{sha256(text).hexdigest()[:8]}"
    return _labels[text]


@dataclass
class Habits:
    """`hides` and `fires` count each cell, in reading order."""

    width: int
    height: int
    hides: list[int]
    fires: list[int]
    hits: int = 0
    answers: int = 0
    thinking_ms: int = 0
    losses_by_reason: dict[str, int] = field(default_factory=dict)

    @classmethod
    def blank(cls, rules: Ruleset) -> "Habits":
        cells = rules.width * rules.height
        return cls(rules.width, rules.height, [0] * cells, [0] * cells)

    def absorb(self, other: "Habits") -> None:
        self.hides = list(map(add, self.hides, other.hides))
        self.fires = list(map(add, self.fires, other.fires))
        self.hits += other.hits
        self.answers += other.answers
        self.thinking_ms += other.thinking_ms
        self.losses_by_reason = dict(Counter(self.losses_by_reason) + Counter(other.losses_by_reason))


class _Secret(msgspec.Struct, gc=False):
    units: tuple[tuple[Cell, ...], ...] = ()


class _MoveFields(msgspec.Struct, gc=False):
    seat: int = -1
    elapsed_ms: int = 0
    cell: Cell | None = None
    result: str = ""
    cells: tuple[Cell, ...] = ()
    hits: int = 0
    secret: _Secret | None = None


_moves = msgspec.json.Decoder(_MoveFields).decode_lines


def observe(lines: bytes, seats: Sequence[Habits]) -> None:
    """Add a finished game's events to the habits of its two players."""
    width = seats[0].width
    for move in _moves(lines):
        if move.seat < 0:
            continue
        habits = seats[move.seat]
        if move.cell:
            habits.fires[move.cell[1] * width + move.cell[0]] += 1
            habits.hits += move.result != "miss"
        elif move.secret and move.secret.units:
            for x, y in (cell for unit in move.secret.units for cell in unit):
                habits.hides[y * width + x] += 1
            continue  # The time to place includes a program's start.
        else:
            habits.hits += move.hits
            for x, y in move.cells:
                habits.fires[y * width + x] += 1
        habits.answers += 1
        habits.thinking_ms += move.elapsed_ms
