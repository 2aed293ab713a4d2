"""`python -m benchmarks.informed RULES BOARDS`: what a shooter gains by knowing how the admiral hides.

It fires as the admiral does, but in place of a belief over styles it has thousands of the admiral's fleets.
It favours the positions that are common among those whose ships fit all that it has seen. For a square board
with single shots.
"""

import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

import numpy as np
from msgspec.structs import replace

from benchmarks.table import row
from seabattle_bots import Admiral
from seabattle_bots.admiral.aim import worth
from seabattle_bots.admiral.damage import answers_in
from seabattle_bots.admiral.hiding import hidden_fleet
from seabattle_bots.admiral.odds import odds_of, weights_of
from seabattle_bots.admiral.positions import Array, PositionTable, position_table, rows_of
from seabattle_competition.means import estimate
from seabattle_engine import PRESETS, Board, Cell, Event, Fire, Fleet, Ruleset, attempt, evolve, new_game
from seabattle_engine.masks import bit, mask_of
from seabattle_engine.uniform import Sampler
from seabattle_sdk import Bot, View

_FLEETS = 4000
_IMAGINED = 5  # Fleets' worth of trust in the shares over all fleets, for when few fit.


def _places(table: PositionTable, draw: Callable[[], Fleet]) -> Array:
    """A row of positions for each fleet, and for each of its turns and mirror images."""
    place, last = {mask: place for place, mask in enumerate(table.masks)}, table.rules.width - 1

    def image(cell: Cell, way: int) -> Cell:
        x, y = cell[::-1] if way & 4 else cell
        return last - x if way & 1 else x, last - y if way & 2 else y

    fleets = (draw() for _ in range(_FLEETS))
    return np.array(
        [
            [place[mask_of(image(cell, way) for cell in unit)] for unit in one]
            for one in fleets
            for way in range(8)
        ]
    )


class Library:
    def __init__(self, table: PositionTable, random: Random) -> None:
        self.table = table
        self._fleets = _places(table, partial(hidden_fleet, table.rules, random))
        self._uniform = self._shares(_places(table, partial(Sampler(table.rules).fleet, random)))
        self._overall = self._shares(self._fleets)
        ships = [
            self._fleets[:, n] for n in range(self._fleets.shape[1]) if table.size[self._fleets[0, n]] > 1
        ]
        self._ship_decks = sum(
            (table.decks[ship] for ship in ships), np.zeros((len(self._fleets), 1), np.float32)
        )

    def _shares(self, fleets: Array) -> Array:
        return (np.bincount(fleets.ravel(), minlength=len(self.table.masks)) + 1) / len(fleets)

    def liking(self, board: Board, *, by_fleet: bool) -> Array:
        shares = self._overall
        if by_fleet and self._ship_decks.any():
            on_ships = board.hit & ~sum(bit(cell) for cell, size in board.sinkings if size == 1)
            hit, elsewhere = rows_of(self.table.rules, [on_ships, board.fired ^ on_ships])
            fitting = self._fleets[self._ship_decks @ (hit - elsewhere) == on_ships.bit_count()]
            counts = np.bincount(fitting.ravel(), minlength=len(shares))
            shares = np.where(
                self.table.size > 1, (counts + _IMAGINED * shares) / (len(fitting) + _IMAGINED), shares
            )
        liking: Array = shares / self._uniform
        return liking / np.maximum.reduceat(liking, self.table.starts)[self.table.kind]


class Informed(Admiral):
    def __init__(self, library: Library, *, by_fleet: bool) -> None:
        super().__init__()
        self._library, self._by_fleet = library, by_fleet

    def fire(self, view: View) -> Cell:
        table, board = self._library.table, view.state.boards[1 - view.seat]
        answers, liking = answers_in(view), self._library.liking(board, by_fleet=self._by_fleet)
        odds = odds_of(table, answers, weights_of(table, answers, liking))
        return self._best(view, worth(table, odds), 1)[0] if odds else super().fire(view)


def _shots(bot: Bot, rules: Ruleset, fleet: Fleet, seed: int) -> int:
    units = tuple(map(mask_of, fleet))
    game = replace(
        new_game(rules), boards=(Board(placed=True), Board(placed=True, units=units, afloat=sum(units)))
    )
    events = list[Event]()
    bot.random.seed(seed)
    while game.boards[1].afloat:
        events.append(attempt(game, 0, Fire(bot.fire(View(game, 0, events))))[0])
        game = replace(evolve(game, events[-1]), shooter=0)
    return len(events)


def main(rules: Ruleset, boards: int) -> None:
    table, random = position_table(rules), Random("figures")
    assert table
    library = Library(table, random)
    fleets = [hidden_fleet(rules, random) for _ in range(boards)]
    shooters: dict[str, Callable[[], Bot]] = {
        "the admiral": Admiral,
        "one that knows each position's share": partial(Informed, library, by_fleet=False),
        "one that knows its packings too": partial(Informed, library, by_fleet=True),
    }
    for name, shooter in shooters.items():
        mean, margin = estimate(Counter(_shots(shooter(), rules, fleet, n) for n, fleet in enumerate(fleets)))
        row(f"the admiral's fleets last against {name}", mean, "shots", f"± {margin:.2f}")


if __name__ == "__main__":
    main(PRESETS[sys.argv[1]], int(sys.argv[2]))
