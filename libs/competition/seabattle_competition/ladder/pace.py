"""How long a version's games take, and so how many of them its next match has."""

from .plan import match_games
from .state import Ladder

# A version is slow if a match of the usual size would take longer than this.
_SLOW_MATCH_MS = 10_000
_WANTED_MATCH_MS = 30_000
_SHORTEST_MATCH = 2  # Games for each ruleset, so that both fire first.


def is_untried(ladder: Ladder, entry: int) -> bool:
    return not ladder.entries[entry].wall_ms


def game_ms(ladder: Ladder, entry: int) -> int:
    """Give the time that a match takes for each game, or 0 before the first.

    By the clock it is the quickest of the last few, since a slow one may be the rival's doing.
    """
    one = ladder.entries[entry]
    return max(one.used_ms_a_game or 0, min(one.wall_ms, default=0))


def match_ms(ladder: Ladder, entry: int) -> int:
    """Give the time for a match of the usual size."""
    return game_ms(ladder, entry) * match_games(ladder.setup)


def is_slow(ladder: Ladder, entry: int) -> bool:
    return match_ms(ladder, entry) > _SLOW_MATCH_MS


def games_for(ladder: Ladder, entries: tuple[int, int]) -> int:
    """Give the games, for each ruleset, of a match in play.

    A match's games begin at once and are played out, so only their number can keep it short.
    """
    setup = ladder.setup
    if any(is_untried(ladder, entry) for entry in entries):
        return _SHORTEST_MATCH
    lap = _SHORTEST_MATCH * len(setup.rules)
    in_time = _WANTED_MATCH_MS // (lap * max(1, sum(game_ms(ladder, entry) for entry in entries)))
    wanted = -((ladder.games_begun(entries[0]) - setup.max_games) // lap)
    return min(setup.games, _SHORTEST_MATCH * max(1, min(in_time, wanted)))
