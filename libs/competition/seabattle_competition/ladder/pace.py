"""How long a version's games take, and so how many of them its next match has.

A match pays for new sandboxes, and only the games of one bot share their messages, so a long match is far
cheaper for each game. But a rival is chosen by what is known so far. So matches grow with what is known.
"""

from collections.abc import Collection

from .plan import games_of_each
from .state import Ladder
from .strengths import Strengths, games_wanted

_USUAL_GAMES = 20
# A version is slow if a match of the usual size would take longer than this.
_SLOW_MATCH_MS = 10_000
_WANTED_MATCH_MS = 30_000
SHORTEST_MATCH = 2  # Games for each ruleset, so that both fire first.
_MOST_GROWTH = 2  # A match has at most so many games for each that either version has played.
# The games that a version lacks are only an estimate, so its last match is not cut below this share of all.
_LEAST_GROWTH = 1 / 8


def is_untried(ladder: Ladder, entry: int) -> bool:
    return not ladder.entries[entry].wall_ms


def game_ms(ladder: Ladder, entry: int) -> int:
    """Give the time that a match takes for each game, or 0 before the first.

    By the clock it is the quickest of the last few, since a slow one may be the rival's doing.
    """
    one = ladder.entries[entry]
    return max(one.used_ms_a_game or 0, min(one.wall_ms, default=0))


def usual_games(ladder: Ladder) -> int:
    """Give the games, over all rulesets, of a match that has not grown."""
    rulesets = len(ladder.setup.rules)
    return rulesets * min(ladder.setup.games, games_of_each(_USUAL_GAMES, rulesets))


def match_ms(ladder: Ladder, entry: int) -> int:
    """Give the time for a match of the usual size."""
    return game_ms(ladder, entry) * usual_games(ladder)


def is_slow(ladder: Ladder, entry: int) -> bool:
    return match_ms(ladder, entry) > _SLOW_MATCH_MS


def games_for(
    ladder: Ladder,
    strengths: Strengths,
    entries: tuple[int, int],
    quick: Collection[int] = (),
    *,
    may_grow: bool = True,
) -> int:
    """Give the games, for each ruleset, of the next match between two versions.

    A match's games begin at once and are played out, so only their number can keep it short. So a
    version is first tried in the shortest, unless it is known to be `quick` already.
    """
    setup = ladder.setup
    if due := ladder.round and ladder.round.pairing(entries):
        return due.next_games
    if any(is_untried(ladder, entry) and entry not in quick for entry in entries):
        return SHORTEST_MATCH
    lap = SHORTEST_MATCH * len(setup.rules)
    size = max(usual_games(ladder), _grown(ladder, strengths, entries) if may_grow else 0) // lap
    in_time = _WANTED_MATCH_MS // (lap * max(1, sum(game_ms(ladder, entry) for entry in entries)))
    allowed = -((ladder.games_begun(entries[0]) - setup.max_games) // lap)
    return min(setup.games, SHORTEST_MATCH * max(1, min(size, in_time, allowed)))


def _grown(ladder: Ladder, strengths: Strengths, entries: tuple[int, int]) -> int:
    """Give the most games that both versions' records warrant, and that would not make the match slow."""
    if any(one.kind == "connection" for one in ladder.contenders(entries)):
        return 0  # It is in one match at a time, so others would wait for it.
    own, rivals = (ladder.entries[entry].score.games for entry in entries)
    if (wanted := games_wanted(ladder, strengths, entries[0])) > 0:
        wanted = max(wanted, int(own * _LEAST_GROWTH))
    used_ms = sum(ladder.entries[entry].used_ms_a_game or 0 for entry in entries)
    record = max(usual_games(ladder), min(own, rivals))  # The usual match would cost nearly as much.
    return min(_MOST_GROWTH * record, wanted, _SLOW_MATCH_MS // max(1, used_ms))
