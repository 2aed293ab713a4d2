"""`hunter`: hunts at random, finishes off what it hits, and skips cells that cannot hold a ship."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from seabattle_engine import Board, Cell, Ruleset, Salvo, Shift, Squadron
from seabattle_engine.fleet import berth
from seabattle_engine.masks import bit, cells_of, joined_part, random_cell, shifted, with_corners, with_sides
from seabattle_engine.rules import Shape
from seabattle_engine.shapes import all_forms, anchors
from seabattle_engine.visibility import wrecks
from seabattle_sdk import Bot, View

_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_CORNERS = ((1, 1), (-1, 1), (1, -1), (-1, -1))


class Chart(NamedTuple):
    wounded: int  # Hits that may belong to a unit still afloat.
    barred: int  # Cells that no unit afloat can have, misses aside.
    afloat: frozenset[Squadron]  # Those with a unit that is not sunk.


def positions(squadron: Squadron, within: int, through: int) -> Iterator[int]:
    """Each way that a unit can lie in `within` and cover the one cell `through`."""
    length = through.bit_length()
    for form, deck in _decks_of_forms(squadron.shape, squadron.size):
        if deck <= length and (unit := form << length - deck) & within == unit:
            yield unit


@cache
def _decks_of_forms(shape: Shape, size: int) -> list[tuple[int, int]]:
    """Each form, once with the bit length of each of its cells."""
    return [
        (form, bit(cell).bit_length()) for form in all_forms(shape, size) or () for cell in cells_of(form)
    ]


def room_for(squadron: Squadron, within: int) -> int:
    """The cells that a unit can cover if it lies in `within`."""
    forms = all_forms(squadron.shape, squadron.size)
    if forms is None or squadron.size == 1:
        return within
    room = 0
    for form in forms:
        fitting = anchors(form, within)
        while form:
            room |= fitting << (form.bit_length() - 1)
            form ^= 1 << (form.bit_length() - 1)
    return room


def chart_of(rules: Ruleset, board: Board) -> Chart:
    afloat = [squadron for squadron in rules.fleet for _ in range(squadron.count)]
    sunk = wrecks(rules, board)
    for cell, size in board.sinkings:
        last = bit(cell)
        for place, squadron in enumerate(afloat):
            if squadron.size == size and rules.zone_mask(squadron.zone) & last:
                del afloat[place]
                break
        if rules.touching != "never":
            # Where units touch, only the cells that every possible wreck shares are known to be its own.
            shared = -1
            for unit in positions(squadron, board.hit & ~sunk | last, last):
                shared &= unit
            sunk |= max(shared, 0)
    if board.damage == sum([size for _, size in board.sinkings]):
        sunk = board.hit
    return Chart(board.hit & ~sunk, berth(sunk, rules.touching), frozenset(afloat))


class Hunter(Bot):
    _weighed: tuple[Salvo, ...] = ()  # The salvos that `_promise` was made from.
    _promise: defaultdict[Cell, float]

    def __init__(self) -> None:
        self._charted = -1  # The hits that the chart was made from. A miss does not change it.
        self._chart = Chart(0, 0, frozenset())
        self._boats = 0  # The zones where a unit of one cell is afloat, and so any free cell will do.

    def fire(self, view: View) -> Cell:
        rules, board = view.rules, view.state.boards[1 - view.seat]
        unfired = rules.board_mask ^ board.fired
        if rules.movable:
            # The ship may have stayed, and if it has left then one cell is as good as another.
            return random_cell(with_corners(board.hit) & unfired or unfired, self.random)
        if board.hit != self._charted:
            self._update_chart(rules, board)
        free = unfired & ~self._chart.barred
        targets = (self._chart.wounded and self._finish_off(rules, free)) or self._hunt(rules, free)
        return random_cell(targets or unfired, self.random)

    def _update_chart(self, rules: Ruleset, board: Board) -> None:
        self._charted, self._chart = board.hit, chart_of(rules, board)
        self._boats = sum({rules.zone_mask(unit.zone) for unit in self._chart.afloat if unit.size == 1})

    def _hunt(self, rules: Ruleset, free: int) -> int:
        room = free & self._boats
        if room != free:
            for unit in self._chart.afloat:
                room |= room_for(unit, free & ~self._boats & rules.zone_mask(unit.zone))
        return room

    def _finish_off(self, rules: Ruleset, free: int) -> int:
        wounded = self._chart.wounded
        first = wounded & -wounded
        wound = joined_part(first, wounded, corners=False)
        room = 0
        for unit in self._chart.afloat:
            for position in positions(unit, (free | wounded) & rules.zone_mask(unit.zone), first):
                room |= position if position & wound == wound else 0
        if beside := room & with_sides(wound) & free or with_sides(wounded) & free:
            return beside
        crooked = any(unit.shape == "dutchman" for unit in self._chart.afloat)
        return with_corners(wounded) & free if crooked else 0

    def fire_salvo(self, view: View) -> Sequence[Cell]:
        salvos = view.state.boards[1 - view.seat].salvos
        if not self._weighed or salvos[: len(self._weighed)] != self._weighed:
            self._weighed, self._promise = (), defaultdict(float)
        promise, noise = self._promise, self.random.random
        _add_promise(promise, view.rules, salvos[len(self._weighed) :])
        self._weighed = salvos
        return sorted(view.unfired, key=lambda cell: -promise[cell] - noise() / 20)[: view.salvo_size]

    def move_dutchman(self, view: View) -> Shift:
        board = view.state.boards[view.seat]
        watched = with_corners(board.hit)
        clear = [by for by in view.shifts if not shifted(board.afloat, *by) & watched]
        return self.random.choice(clear or view.shifts)


def _add_promise(promise: defaultdict[Cell, float], rules: Ruleset, salvos: Sequence[Salvo]) -> None:
    """A salvo with many hits raises the cells beside its own, and lowers those at their corners."""
    usual = rules.decks / (rules.width * rules.height)
    for cells, hits in salvos:
        surprise = hits / len(cells) - usual
        for x, y in cells:
            for dx, dy in _SIDES:
                promise[x + dx, y + dy] += surprise
            for dx, dy in _CORNERS if rules.touching == "never" else ():
                promise[x + dx, y + dy] -= surprise * 0.7
