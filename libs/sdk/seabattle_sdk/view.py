"""A game as one seat knows it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from seabattle_engine import (
    Board,
    Cell,
    Event,
    Game,
    Ruleset,
    Salvo,
    Shift,
    ShotFired,
    board_rows,
    legal_shifts,
)
from seabattle_engine.events import Result
from seabattle_engine.masks import bit, cells_of
from seabattle_engine.visibility import wrecks

_ALL_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]
_SIDES = [(dx, dy) for dx, dy in _ALL_AROUND if not dx * dy]


class Shot(NamedTuple):
    cell: Cell
    result: Result
    size: int | None


class View:
    """Cells are `(x, y)`, from 0. Rows are indexed the other way round: `view.enemy[y][x]`."""

    def __init__(
        self,
        state: Game,
        seat: int,
        events: Sequence[Event] = (),
        time_ms: int = 5000,
        revealed: Sequence[Event] = (),
    ) -> None:
        self.state = state
        self.seat = seat
        self.events = events
        self.time_ms = time_ms
        self.revealed = revealed  # Once the game is over: the rival's events that have secrets, with them.

    @property
    def rules(self) -> Ruleset:
        return self.state.rules

    @property
    def opponent(self) -> str:
        return self.state.setup.players[1 - self.seat]

    @property
    def _enemy(self) -> Board:
        return self.state.boards[1 - self.seat]

    @cached_property
    def enemy(self) -> list[str]:
        """`.` not fired at, `o` miss, `x` hit, `#` sunk, `?` fired at in a salvo."""
        return board_rows(self.rules, replace(self._enemy, units=(), afloat=0))

    @cached_property
    def own(self) -> list[str]:
        """The same marks for the opponent's shots, and `S` for an unhurt deck."""
        return board_rows(self.rules, self.state.boards[self.seat])

    @cached_property
    def unfired(self) -> list[Cell]:
        """The cells that may be fired at, in reading order."""
        return cells_of(self.rules.board_mask & ~self._enemy.fired)

    @cached_property
    def hits(self) -> list[Cell]:
        """The cells marked `x`."""
        return cells_of(self._enemy.hit & ~wrecks(self.rules, self._enemy))

    @property
    def shots(self) -> list[Shot]:
        """This seat's single shots, in order."""
        fired = (event for event in self.events if isinstance(event, ShotFired) and event.seat == self.seat)
        return [Shot(shot.cell, shot.result, shot.size) for shot in fired]

    @property
    def sunk(self) -> list[int]:
        return [sinking.size for sinking in self._enemy.sinkings]

    @property
    def afloat(self) -> list[int]:
        """The sizes of the enemy's units that are not known to be sunk, largest first."""
        sizes = [squadron.size for squadron in self.rules.fleet for _ in range(squadron.count)]
        for size in self.sunk:
            sizes.remove(size)
        return sorted(sizes, reverse=True)

    @property
    def salvos(self) -> list[Salvo]:
        """Each has `cells` and `hits`."""
        return list(self._enemy.salvos)

    @property
    def salvo_size(self) -> int:
        return self.state.salvo_size(self.seat)

    @property
    def outline(self) -> list[Cell]:
        """The cells of this seat's Dutchman, lost decks included."""
        return cells_of(self.state.boards[self.seat].units[0])

    @cached_property
    def shifts(self) -> list[Shift]:
        """Every legal move of this seat's Dutchman."""
        return legal_shifts(self.rules, self.state.boards[self.seat])

    @property
    def won(self) -> bool | None:
        """None while the game goes on, or if nobody won."""
        outcome = self.state.outcome
        return None if outcome is None or outcome.winner is None else outcome.winner == self.seat

    def neighbours(self, cell: Cell, *, corners: bool = False) -> list[Cell]:
        """The cells next to this one that may still be fired at."""
        x, y = cell
        steps = _ALL_AROUND if corners else _SIDES
        return [near for dx, dy in steps if self.can_fire(near := (x + dx, y + dy))]

    def can_fire(self, cell: Cell) -> bool:
        rules, enemy = self.state.rules, self.state.boards[1 - self.seat]
        return 0 <= cell[0] < rules.width and 0 <= cell[1] < rules.height and not enemy.fired & bit(cell)

    def _aimed_at(self, cell: Cell) -> "View":
        """The view with one more cell of a salvo chosen."""
        enemy, own = replace(self._enemy, fired=self._enemy.fired | bit(cell)), self.state.boards[self.seat]
        state = replace(self.state, boards=(enemy, own) if self.seat else (own, enemy))
        return View(state, self.seat, self.events, self.time_ms)
