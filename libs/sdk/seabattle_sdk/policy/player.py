"""One seat of a game, which sees planes of numbers and answers with one cell at a time."""

from operator import index
from random import Random
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from seabattle_engine import (
    Board,
    Cell,
    Command,
    Event,
    Fault,
    Fire,
    FireSalvo,
    Game,
    MoveDutchman,
    PlaceFleet,
    Ruleset,
    SalvoFired,
    ShotFired,
    cell_name,
    legal_shifts,
    random_fleet,
)
from seabattle_engine.masks import STRIDE, bit, cells_of, mask_of
from seabattle_engine.visibility import wrecks

from ..arrays import grids_of
from .placer import Placer

_OF_SHOTS = ("fired", "hit", "sunk", "order", "count")
FIRING_PLANES = (*_OF_SHOTS, "chosen")
PLANES = (*FIRING_PLANES, *(f"rival_{name}" for name in _OF_SHOTS), "ships", "decks", "placing", "moving")
_ORDER, _COUNT, _CHOSEN, _RIVAL, _SHIPS, _PLACING, _MOVING = map(
    PLANES.index, ("order", "count", "chosen", "rival_fired", "ships", "placing", "moving")
)


class Planes:
    """`array` is read as `[plane, y, x]`."""

    def __init__(self, rules: Ruleset, count: int, dtype: DTypeLike) -> None:
        self._rules = rules
        self.array: NDArray[Any] = np.zeros((count, rules.height, rules.width), dtype)
        self._drawn = [0] * count

    def clear(self) -> None:
        self.array.fill(0)
        self._drawn = [0] * len(self._drawn)

    def draw(self, first: int, *masks: int) -> None:
        for plane, mask in enumerate(masks, first):
            if not (changed := mask ^ self._drawn[plane]):
                continue
            self._drawn[plane] = mask
            if changed.bit_count() == 1:
                y, x = divmod(changed.bit_length() - 1, STRIDE)
                self.array[plane, y, x] = 1 if mask & changed else 0
            else:
                self.array[plane] = grids_of(self._rules, [mask])[0]


Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]


class Player:
    """It may be given a game with all its secrets, and reads only those of its own seat.

    One that does not play the `whole_game` has only `FIRING_PLANES`, and only fires.
    """

    def __init__(self, rules: Ruleset, seat: int, *, whole_game: bool) -> None:
        self._rules, self._seat = rules, seat
        self._largest = max(squadron.size for squadron in rules.fleet)
        self._planes = Planes(rules, len(PLANES if whole_game else FIRING_PLANES), np.float32)
        self._mask = Planes(rules, 1, np.int8)
        self._placer = Placer(rules) if whole_game else None
        self.start()

    def start(self) -> None:
        self._planes.clear()
        self._salvo: list[Cell] = []
        self._turns = [0, 0]
        self._wrecks = [(0, 0), (0, 0)]  # For each board: the number of sinkings, and their cells.
        self._placing = 0
        if self._placer:
            self._placer.start()

    def see(self, event: Event) -> None:
        """Each event of the game, once."""
        cells: tuple[Cell, ...]
        if isinstance(event, ShotFired):
            cells, count = (event.cell,), (event.size or 0) / self._largest
        elif isinstance(event, SalvoFired):
            cells, count = event.cells, event.hits / len(event.cells)
        else:
            return
        if (first := 0 if event.seat == self._seat else _RIVAL) and not self._placer:
            return
        self._turns[event.seat] += 1
        array, order = self._planes.array, self._turns[event.seat] / (self._rules.width * self._rules.height)
        for x, y in cells:
            array[first + _ORDER, y, x] = order
            if count:
                array[first + _COUNT, y, x] = count

    def observation(self, game: Game) -> Observation:
        planes, placer, own = self._planes, self._placer, game.boards[self._seat]
        self._draw_shots(0, game, 1 - self._seat)
        planes.draw(_CHOSEN, placer.chosen if placer and not own.placed else mask_of(self._salvo))
        if placer:
            self._draw_shots(_RIVAL, game, self._seat)
            ships = sum(own.units if own.placed else placer.units)
            planes.draw(_SHIPS, ships, own.afloat if own.placed else ships)
            planes.draw(_MOVING, self._rules.board_mask if game.moving == self._seat else 0)
            if (size := 0 if own.placed else placer.size) != self._placing:
                planes.array[_PLACING], self._placing = size / self._largest, size
        return planes.array.copy()

    def _draw_shots(self, first: int, game: Game, owner: int) -> None:
        board = game.boards[owner]
        # Salvos sink nothing aloud, so `wrecks` is never asked for what only a salvo's target knows.
        if len(board.sinkings) != self._wrecks[owner][0]:
            self._wrecks[owner] = len(board.sinkings), wrecks(self._rules, board)
        self._planes.draw(first, board.fired, board.hit, self._wrecks[owner][1])

    def mask(self, game: Game) -> Mask:
        """All noughts when the game awaits nothing from this seat."""
        self._mask.draw(0, self._options(game))
        return self._mask.array.flatten()

    def _options(self, game: Game) -> int:
        want = game.wants(self._seat)
        if want in ("fire", "fire_salvo"):
            return self._rules.board_mask ^ game.boards[1 - self._seat].fired ^ mask_of(self._salvo)
        if want == "move_dutchman":
            x, y = _corner(own := game.boards[self._seat])
            return mask_of((x + dx, y + dy) for dx, dy in legal_shifts(self._rules, own))
        return self._placer.options if want and self._placer else 0

    def take(self, game: Game, action: SupportsIndex, random: Random) -> Command | None:
        """None while the command needs more cells. Raises `Fault` for an action that the mask forbids."""
        number, count = index(action), self._rules.width * self._rules.height
        if not 0 <= number < count:
            raise ValueError(f"actions go from 0 to {count - 1}, not {number}")
        y, x = divmod(number, self._rules.width)
        if not self._options(game) & bit(cell := (x, y)):
            raise Fault("not_free", f"the mask forbids action {number}, which is {cell_name(cell)}", (cell,))
        match game.wants(self._seat):
            case "fire":
                return Fire(cell)
            case "fire_salvo":
                return self._aim(cell, game.salvo_size(self._seat))
            case "move_dutchman":
                left, top = _corner(game.boards[self._seat])
                return MoveDutchman((x - left, y - top))
        return self._place(cell, random)

    def _aim(self, cell: Cell, size: int) -> Command | None:
        self._salvo.append(cell)
        if len(self._salvo) < size:
            return None
        cells, self._salvo = tuple(self._salvo), []
        return FireSalvo(cells)

    def _place(self, cell: Cell, random: Random) -> Command | None:
        """A crowded ruleset can leave no room for the next unit. The whole fleet is then a random one."""
        assert self._placer
        self._placer.add(bit(cell))
        if self._placer.options:
            return None
        return PlaceFleet(self._placer.fleet or random_fleet(self._rules, random))


def _corner(board: Board) -> Cell:
    """The top left of the rectangle around a Dutchman's outline."""
    xs, ys = zip(*cells_of(board.units[0]), strict=True)
    return min(xs), min(ys)
