"""The admiral's answers. All its effort is a fixed amount of work, so a seed repeats."""

from collections.abc import Sequence

import numpy as np

from seabattle_engine import Cell, Fleet, Shift, ShotFired
from seabattle_engine.masks import shifted
from seabattle_sdk import Shot, View

from ..hunter import Hunter
from .aim import spacing, worth
from .dutchman import chances_afloat, liking_from_shots
from .hiding import DUTCHMAN_PLACES, hidden_fleet
from .odds import odds_of
from .positions import Array, position_table, rows_of
from .salvo import chances_from_counts


class Admiral(Hunter):
    """Where a ruleset's units have too many positions to weigh, it fires as `hunter` does."""

    def place_fleet(self, view: View) -> Fleet:
        return hidden_fleet(view.rules, self.random)

    def fire(self, view: View) -> Cell:
        if view.rules.movable:
            shots = view.shots
            chances = chances_afloat(view.rules, shots, self.random) * liking_from_shots(view.rules, shots)
            return self._best(view, np.log(chances + 1e-30), 1)[0]
        if (table := position_table(view.rules)) and (odds := odds_of(table, view)):
            return self._best(view, worth(table, odds), 1)[0]
        return super().fire(view)

    def fire_salvo(self, view: View) -> Sequence[Cell]:
        if table := position_table(view.rules):
            return self._best(view, np.log(chances_from_counts(table, view.salvos) + 1e-30), view.salvo_size)
        return super().fire_salvo(view)

    def move_dutchman(self, view: View) -> Shift:
        """Of a few random places, to the one where it would itself look last."""
        rival = [event for event in view.events if isinstance(event, ShotFired) and event.seat != view.seat]
        danger = chances_afloat(
            view.rules, [Shot(shot.cell, shot.result, shot.size) for shot in rival], self.random
        )
        shifts = self.random.sample(view.shifts, min(DUTCHMAN_PLACES, len(view.shifts)))
        decks = rows_of(view.rules, [shifted(view.state.boards[view.seat].afloat, *by) for by in shifts])
        return shifts[int(np.argmin(decks @ danger))]

    def _best(self, view: View, values: Array, count: int) -> list[Cell]:
        rules = view.rules
        (fired,) = rows_of(rules, [view.state.boards[1 - view.seat].fired])
        # Chance, not rounding, chooses between cells that are worth the same.
        values = values + np.frombuffer(self.random.randbytes(len(fired)), np.uint8) / 256_000
        values[fired > 0], cells = -np.inf, []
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
