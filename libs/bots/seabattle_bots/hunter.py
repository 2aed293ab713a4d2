"""`hunter`: hunts at random, finishes off what it hits, and skips cells that cannot hold a ship."""

from collections import defaultdict
from collections.abc import Sequence

from seabattle_engine import Board, Cell, Ruleset, Shift
from seabattle_engine.masks import joined_part, random_cell, shifted, with_corners, with_sides
from seabattle_sdk import Bot, View

from .chart import Chart, chart_of, positions, room_for

_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_CORNERS = ((1, 1), (-1, 1), (1, -1), (-1, -1))


class Hunter(Bot):
    def __init__(self) -> None:
        self._charted = -1  # The hits that the chart was made from. A miss does not change it.
        self._chart = Chart(0, 0, ())
        self._boats = 0  # The zones where a unit of one cell is afloat, and so any free cell will do.

    def fire(self, view: View) -> Cell:
        rules, board = view.rules, view.state.boards[1 - view.seat]
        unfired = rules.board_mask ^ board.fired
        if rules.movable:
            # The ship may have stayed, and if it has left then one cell is as good as another.
            return random_cell(with_corners(board.hit) & unfired or unfired, self.random)
        self._update_chart(rules, board)
        free = unfired & ~self._chart.barred
        targets = (self._chart.wounded and self._finish_off(rules, free)) or self._hunt(rules, free)
        return random_cell(targets or unfired, self.random)

    def _update_chart(self, rules: Ruleset, board: Board) -> None:
        if board.hit != self._charted:
            self._charted, self._chart = board.hit, chart_of(rules, board)
            self._boats = sum({rules.zone_mask(unit.zone) for unit in self._chart.afloat if unit.size == 1})

    def _hunt(self, rules: Ruleset, free: int) -> int:
        room = free & self._boats
        if room != free:
            for unit in set(self._chart.afloat):
                room |= room_for(unit, free & ~self._boats & rules.zone_mask(unit.zone))
        return room

    def _finish_off(self, rules: Ruleset, free: int) -> int:
        wounded = self._chart.wounded
        first = wounded & -wounded
        wound = joined_part(first, wounded, corners=False)
        room = 0
        for unit in set(self._chart.afloat):
            for position in positions(unit, (free | wounded) & rules.zone_mask(unit.zone), first):
                room |= position if position & wound == wound else 0
        beside = with_sides(wounded) & free
        crooked = any(unit.shape == "dutchman" for unit in self._chart.afloat)
        return room & with_sides(wound) & free or beside or (with_corners(wounded) & free if crooked else 0)

    def fire_salvo(self, view: View) -> Sequence[Cell]:
        promise = _promise(view.rules, view.state.boards[1 - view.seat])
        ranked = sorted(view.unfired, key=lambda cell: -promise[cell] - self.random.random() / 20)
        return ranked[: view.salvo_size]

    def move_dutchman(self, view: View) -> Shift:
        board = view.state.boards[view.seat]
        watched = with_corners(board.hit)
        clear = [by for by in view.shifts if not shifted(board.afloat, *by) & watched]
        return self.random.choice(clear or view.shifts)


def _promise(rules: Ruleset, board: Board) -> defaultdict[Cell, float]:
    """A salvo with many hits raises the cells beside its own, and lowers those at their corners."""
    usual = rules.decks / (rules.width * rules.height)
    promise: defaultdict[Cell, float] = defaultdict(float)
    for cells, hits in board.salvos:
        surprise = hits / len(cells) - usual
        for x, y in cells:
            for dx, dy in _SIDES:
                promise[x + dx, y + dy] += surprise
            for dx, dy in _CORNERS if rules.touching == "never" else ():
                promise[x + dx, y + dy] -= surprise * 0.7
    return promise
