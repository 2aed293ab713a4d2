"""Heat map bot: count the ways in which the remaining ships fit, and shoot the hottest cell."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from seabattle_sdk import Bot, Cell, View

HIT_WEIGHT = 40
PARITY_BONUS = 1.15


def placements(length: int, cols: int, rows: int) -> Iterator[frozenset[Cell]]:
    """Every position of a straight ship on an empty board."""
    for left, top in product(range(cols - length + 1), range(rows)):
        yield frozenset((left + i, top) for i in range(length))
    if length > 1:
        for left, top in product(range(cols), range(rows - length + 1)):
            yield frozenset((left, top + i) for i in range(length))


def halo(view: View) -> set[Cell]:
    """The unfired ring round each wreck."""
    wrecks = ((col, row) for row, text in enumerate(view.enemy) for col, ch in enumerate(text) if ch == "#")
    return {near for wreck in wrecks for near in view.neighbours(wreck, corners=True)}


def heat_map(view: View) -> Counter:
    wounded = set(view.hits)
    unknown = set(view.unfired) - halo(view)
    allowed = unknown | wounded
    heat = Counter()
    for length, copies in Counter(view.afloat).items():
        for ship in placements(length, len(view.enemy[0]), len(view.enemy)):
            if ship <= allowed:
                weight = copies * HIT_WEIGHT ** len(ship & wounded)
                heat.update(dict.fromkeys(ship - wounded, weight))
    return heat


class MyBot(Bot):
    # One process plays this many games, which is many times faster. Each game has an instance of its own,
    # so keep what you remember of a game in `self`, and not in the file's variables.
    games_at_once = 128

    def fire(self, view: View) -> Cell:
        heat = heat_map(view)
        if not heat:  # should not happen in traditional
            return self.random.choice(view.unfired)

        def rank(cell: Cell) -> tuple[float, float]:
            bonus = PARITY_BONUS if sum(cell) % 2 else 1.0
            return heat[cell] * bonus, self.random.random()

        return max(sorted(heat), key=rank)
