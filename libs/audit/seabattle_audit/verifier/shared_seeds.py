"""Checks that versions which were frozen together met the same fleets.

Seeds are private. But a built-in's fleet follows from its seed, and a finished game shows that fleet.
"""

from collections import defaultdict
from collections.abc import Hashable

from seabattle_engine import Fleet
from seabattle_protocol import names
from seabattle_protocol.contest_stream import contest_and_number

from .errors import Flaw


class SharedSeeds:
    def __init__(self) -> None:
        # A fleet is kept as its hash, under its game's number.
        self._met: defaultdict[str, dict[str, int]] = defaultdict(dict)  # By match, until that is checked.
        self._due: dict[str, tuple[Hashable, str]] = {}  # By match: its draw and its rival.
        self._drawn: defaultdict[Hashable, dict[str, tuple[int, str]]] = defaultdict(dict)  # With a match.

    def note(self, game: str, fleets: dict[str, Fleet]) -> None:
        """Take a game's fleets, by player."""
        match, _, number = game.rpartition("-")
        for bot in fleets.keys() & names.BUILT_INS if contest_and_number(match)[0] else ():
            self._met[match][number] = hash(fleets[bot])

    def expect(self, match: str, draw: Hashable, rival: str) -> None:
        """Matches of one `draw` have one seed."""
        self._due[match] = draw, rival

    def check(self, match: str) -> None:
        """Call it once a match and its record have both been read. Raises `Flaw`."""
        if match not in self._due:
            return
        (draw, rival), met = self._due.pop(match), self._met.pop(match, {})
        drawn = self._drawn[draw]
        other = [one for one, fleet in met.items() if drawn.setdefault(one, (fleet, match))[0] != fleet]
        # The admiral places by floating point, so another processor may break a tie the other way.
        if len(other) > (len(met) // 2 if rival == "admiral" else 0):
            raise Flaw(
                f"match {match} was not played under the seeds of its freeze: "
                f"in game {other[0]}, {rival} has another fleet than in {drawn[other[0]][1]}"
            )
