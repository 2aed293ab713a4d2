"""A closing round: its schedule, and how much of that has been played.

The bots stand in a ring. A step is a distance round it, and the games that each bot plays, for each ruleset,
against the one that stands so far ahead. So all play the same number, and fire first in half of them.

The audit holds a round to `steps_for`, so what that gives can never change.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ..elo import Score
from .events import ClosingRoundBegan

# A bot meets two rivals at each distance. More rivals than this would make matches too short to be worth
# their sandboxes.
_MOST_DISTANCES = 64
# An even number, for each ruleset. A longer pairing is played as several matches.
_MATCH_GAMES = 100


def steps_for(bots: int, games: int) -> tuple[tuple[int, int], ...]:
    """Spread each bot's games evenly over its rivals. `games` is an even number, for each ruleset."""
    # In the order of the golden ratio, so that even a few distances reach all round the ring.
    near = sorted(range(1, (bots + 1) // 2), key=lambda distance: (distance - 1) * 40503 % 65536)
    opposite = [bots // 2] if bots % 2 == 0 and len(near) < _MOST_DISTANCES else []
    cycle = [*near[:_MOST_DISTANCES], *opposite, *near[:_MOST_DISTANCES]]
    laps, rest = divmod(games // 2, len(cycle))
    steps = Counter[int]()
    for place, distance in enumerate(cycle):
        # The bot ahead is also the one behind, if it stands opposite.
        steps[distance] += (laps + (place < rest)) * (2 if distance in opposite else 1)
    return tuple(sorted((+steps).items()))


def matches_in(bots: int, games: int) -> int:
    steps = steps_for(bots, games)
    return sum(
        (bots // 2 if 2 * distance == bots else bots) * -(-each // _MATCH_GAMES) for distance, each in steps
    )


@dataclass(slots=True)
class Pairing:
    """Two versions' part of the round. Games are counted for each ruleset, and the score is of them all."""

    entries: tuple[int, int]
    games: int
    begun: int = 0
    played: int = 0
    score: Score = field(default_factory=Score)

    @property
    def next_games(self) -> int:
        """The games of its next match, or 0 if all have begun."""
        return min(self.games - self.begun, _MATCH_GAMES)


class ClosingRound:
    def __init__(self, schedule: ClosingRoundBegan) -> None:
        ring = schedule.entries
        self.pairings: dict[int, dict[int, Pairing]] = {entry: {} for entry in ring}  # By entry and rival.
        for distance, games in schedule.steps:
            for place, one in enumerate(ring):
                other = ring[(place + distance) % len(ring)]
                if other not in self.pairings[one]:
                    self.pairings[one][other] = self.pairings[other][one] = Pairing((one, other), games)

    def pairing(self, entries: tuple[int, int]) -> Pairing | None:
        return self.pairings.get(entries[0], {}).get(entries[1])

    def among(self, entries: Collection[int]) -> Iterator[Pairing]:
        """Give each pairing between two of these, once."""
        wanted = set(entries)
        for entry in sorted(wanted & self.pairings.keys()):
            for rival, pairing in self.pairings[entry].items():
                if rival in wanted and pairing.entries[0] == entry:
                    yield pairing

    def unplayed(self, entries: Collection[int]) -> Counter[int]:
        """Give the games, for each ruleset, that each of these has still to finish against the others."""
        left = Counter[int]()
        for pairing in self.among(entries):
            if games := pairing.games - pairing.played:
                for entry in pairing.entries:
                    left[entry] += games
        return left
