"""The admiral's answers. All its effort is a fixed amount of work, so a seed repeats."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from seabattle_engine import Cell, Fleet, Shift
from seabattle_engine.masks import shifted
from seabattle_sdk import View

from ..hunter import Hunter
from .aim import spacing, worth
from .damage import Answers, answers_in, earlier
from .dutchman import chances_afloat, liking_from_shots, trail_of
from .hiding import DUTCHMAN_PLACES, hidden_fleet
from .odds import odds_of, weights_of
from .positions import Array, PositionTable, flags_of, position_table, rows_of
from .salvo import chances_from_counts

# Each cache of the admiral's is of a pure function. This one holds the games that a process plays at once.
_weights = lru_cache(maxsize=128)(weights_of)


# Games begin alike.
@lru_cache(maxsize=4096)
def _values(table: PositionTable, answers: Answers, weighed: Answers) -> Array | None:
    odds = odds_of(table, answers, _weights(table, weighed))
    return None if odds is None else worth(table, odds)


class Admiral(Hunter):
    """Where a ruleset's units have too many positions to weigh, it fires as `hunter` does."""

    # Positions are weighed after each sinking, and then after so many shots. Hand-ins may be built on this
    # class, and their stored games run again only while its moves stay the same.
    _weighs_every = 1

    def place_fleet(self, view: View) -> Fleet:
        return hidden_fleet(view.rules, self.random)

    def fire(self, view: View) -> Cell:
        if view.rules.movable:
            shots = trail_of(view.rules, view.events, view.seat)
            chances = chances_afloat(view.rules, shots, self.random) * liking_from_shots(view.rules, shots)
            return self._best(view, np.log(chances + 1e-30), 1)[0]
        if table := position_table(view.rules):
            answers = answers_in(view)
            if (values := _values(table, answers, earlier(answers, view, self._weighs_every))) is not None:
                return self._best(view, values, 1)[0]
        return super().fire(view)

    def fire_salvo(self, view: View) -> Sequence[Cell]:
        if table := position_table(view.rules):
            return self._best(view, np.log(chances_from_counts(table, view.salvos) + 1e-30), view.salvo_size)
        return super().fire_salvo(view)

    def move_dutchman(self, view: View) -> Shift:
        """Of a few random places, to the one where it would itself look last."""
        danger = chances_afloat(view.rules, trail_of(view.rules, view.events, 1 - view.seat), self.random)
        shifts = self.random.sample(view.shifts, min(DUTCHMAN_PLACES, len(view.shifts)))
        decks = rows_of(view.rules, [shifted(view.state.boards[view.seat].afloat, *by) for by in shifts])
        return shifts[int(np.argmin(decks @ danger))]

    def _best(self, view: View, values: Array, count: int) -> list[Cell]:
        rules = view.rules
        fired = flags_of(rules, view.state.boards[1 - view.seat].fired)
        # Chance, not rounding, chooses between cells that are worth the same.
        values = values + np.frombuffer(self.random.randbytes(len(fired)), np.uint8) / 256_000
        values[fired], cells = -np.inf, []
        while True:
            y, x = divmod(best := int(values.argmax()), rules.width)
            cells.append((x, y))
            if len(cells) == count:
                return cells
            values[best] = -np.inf
            values += spacing(rules, (x, y))


class SharedAdmiral(Admiral):
    """What the arena runs. `Admiral` does not opt in, since a subclass may not keep its games apart."""

    games_at_once = 32
    _weighs_every = 8  # It takes half the time, and needs no more shots.
