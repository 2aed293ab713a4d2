"""The state of a game. Built from events whose secrets are hidden, it is what a viewer knows."""

from typing import NamedTuple

from msgspec import Struct

from .cells import Cell
from .commands import Want
from .events import GameFinished, GameStarted
from .rules import Ruleset


class Salvo(NamedTuple):
    cells: tuple[Cell, ...]
    hits: int


class Sinking(NamedTuple):
    cell: Cell
    size: int


class Board(Struct, frozen=True, gc=False):
    """One player's waters. Masks are sets of cells."""

    placed: bool = False
    strikes: int = 0
    fired: int = 0
    hit: int = 0  # Shots answered hit or sunk. A salvo adds none.
    damage: int = 0
    sinkings: tuple[Sinking, ...] = ()
    salvos: tuple[Salvo, ...] = ()
    # The rest is secret, and stays empty for those who may not see it.
    units: tuple[int, ...] = ()
    afloat: int = 0


class Game(Struct, frozen=True, gc=False):
    setup: GameStarted
    rules: Ruleset
    boards: tuple[Board, Board]
    shooter: int
    moving: int | None = None  # The seat whose Dutchman was just hit.
    leader: int | None = None  # In salvo, who was ahead after the latest round that was not level.
    outcome: GameFinished | None = None

    def wants(self, seat: int) -> Want | None:
        """The command that the game awaits from this seat."""
        if self.outcome is not None:
            return None
        boards = self.boards
        if not (boards[0].placed and boards[1].placed):
            return None if boards[seat].placed else "place_fleet"
        if self.moving is not None:
            return "move_dutchman" if self.moving == seat else None
        if self.shooter != seat:
            return None
        return "fire" if self.rules.shots == 1 else "fire_salvo"

    def salvo_size(self, seat: int) -> int:
        unfired = self.rules.width * self.rules.height - self.boards[1 - seat].fired.bit_count()
        return min(self.rules.shots, unfired)


def start(setup: GameStarted) -> Game:
    return Game(setup, setup.rules, (Board(), Board()), setup.first)


def new_game(rules: Ruleset, *, first: int = 0, strikes: int = 3) -> Game:
    """A game away from any arena, where names and clocks do not matter."""
    return start(GameStarted(rules, ("0", "1"), first, 5000, None, strikes))
