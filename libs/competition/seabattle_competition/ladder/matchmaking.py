"""Which match a ladder plays next. The audit does not hold a ladder to this, so a release may change it."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from statistics import median

from ..elo import share_of
from ..ratings import ELO_A_LOGIT
from .closing import ClosingRound
from .pace import game_ms, is_slow, is_untried, match_ms, usual_games
from .state import Ladder
from .strengths import ENOUGH_RIVALS, Strengths, games_wanted, is_settled

_SPARING_MATCHES = 4  # Of the usual size. A first match has up to two such.
# A rival is passed over for its slowness once its matches take longer than this and the version's own.
_QUICK_MATCH_MS = 3000
# What is assumed of a version that has no rating yet, or has only won or only lost.
_UNKNOWN_VARIANCE = 300.0**2
# Each match that two versions have had makes one more worth this much less, which spreads the rivals.
_REPEAT_COST = 0.25
# The arena's own work on a game, which is all that a quick bot costs.
_ARENA_MS = 20


def next_match(
    ladder: Ladder,
    strengths: Strengths,
    room: Mapping[int, int],
    spent: Collection[int] = (),
    quick: Collection[int] = (),
) -> tuple[int, int] | None:
    """`room` has the entries that can play now, each with how many matches it may be in at once.

    Those that are `spent` play only as others' rivals, or in a closing round. The `quick` are known to be so
    before they have played.
    """
    playing = Counter(entry for match in ladder.in_play.values() for entry in match.entries)
    free = [entry for entry, most in room.items() if playing[entry] < most]
    if ladder.round:
        return _next_of_round(ladder, ladder.round, set(free))
    unsettled = {entry for entry in free if not (entry in spent or is_settled(ladder, strengths, entry))}
    unsettled -= {entry for entry in playing if games_wanted(ladder, strengths, entry) <= 0}
    # A rival that is known to be quick is worth waiting for. Any other could hold a version up.
    rated = {entry for entry in room if entry in strengths.ratings and not is_slow(ladder, entry)}
    # Two without ratings may begin with each other, if that leaves them games by which to get one.
    has_games_to_spare = ladder.setup.max_games >= _SPARING_MATCHES * usual_games(ladder)
    fresh = {entry for entry in quick if has_games_to_spare and not ladder.games_begun(entry)}
    for entry in _by_turn(ladder, unsettled):
        good = rated | fresh if entry in rated | fresh else rated
        player, wanted = ladder.entries[entry].contender.player, good - {entry} or room
        if rivals := [
            one for one in free if one in wanted and ladder.entries[one].contender.player != player
        ]:
            return entry, _best_rival(ladder, strengths, entry, rivals, unsettled)
    return None


def _next_of_round(ladder: Ladder, closing: ClosingRound, free: set[int]) -> tuple[int, int] | None:
    """The slowest version goes first, since the round lasts as long as its games do."""
    for entry in sorted(free & closing.pairings.keys(), key=lambda one: -game_ms(ladder, one)):
        due = [one for rival, one in closing.pairings[entry].items() if rival in free and one.next_games]
        if due:
            return max(due, key=lambda one: one.games - one.begun).entries
    return None


def _by_turn(ladder: Ladder, unsettled: set[int]) -> list[int]:
    """Least time first, with that lately spent on the same bot, so that handing in gains no turns."""

    def cost(number: int, games: int) -> int:
        return games * (_ARENA_MS + (ladder.entries[number].used_ms_a_game or 0))

    by_entry, by_bot = Counter[int](), Counter[str]()
    for match in ladder.recent:
        spent = cost(number := match.entries[0], match.games * len(ladder.setup.rules))
        by_entry[number] += spent
        by_bot[ladder.entries[number].contender.bot] += spent
    turns = []
    for number in unsettled:
        contender, games = ladder.entries[number].contender, ladder.games_begun(number)
        # Matches that gave no result count too, or two broken bots would play each other for ever.
        spent = max(cost(number, games), by_entry[number]) + by_bot[contender.bot] - by_entry[number]
        if games < ladder.setup.max_games:
            turns.append((spent, contender.kind == "built-in", number))
    return [number for *_, number in sorted(turns)]


def _best_rival(
    ladder: Ladder, strengths: Strengths, entry: int, rivals: list[int], unsettled: set[int]
) -> int:
    met, elo = ladder.entries[entry].matches, _likely_elo(ladder, strengths, entry)
    matches, games = met.total(), usual_games(ladder)
    usual_ms = max(_QUICK_MATCH_MS, match_ms(ladder, entry))
    rivals = [one for one in rivals if not (one in unsettled and _may_hold_up(ladder, entry, one))] or rivals

    def merit(rival: int) -> tuple[bool, bool, float]:
        # The first matches are against different rivals, and no rival gets more than half of them all.
        is_due = met[rival] == 0 if matches < ENOUGH_RIVALS else 2 * met[rival] < matches
        if rival not in strengths.ratings:
            return is_due, False, -met[rival]
        own, rivals_own = _variance_removed(strengths, entry, elo, rival, games)
        taught = own + min(own, rivals_own) * (rival in unsettled)
        cost = (1 + _REPEAT_COST * met[rival]) * max(1, match_ms(ladder, rival) / usual_ms)
        return is_due, True, taught / cost

    return max(rivals, key=merit)


def _may_hold_up(ladder: Ladder, entry: int, rival: int) -> bool:
    """A connection is in one match at a time, so it would wait for a version that is untried or slower."""
    if ladder.entries[rival].contender.kind != "connection":
        return False
    longest = 2 * max(_QUICK_MATCH_MS, match_ms(ladder, rival))
    return is_untried(ladder, entry) or match_ms(ladder, entry) > longest


def _likely_elo(ladder: Ladder, strengths: Strengths, entry: int) -> float:
    """For the choice of a rival alone: no rating owes anything to an earlier version."""
    if rating := strengths.ratings.get(entry):
        return rating.elo
    bot, rated = ladder.entries[entry].contender.bot, strengths.ratings
    if earlier := [one for one in rated if one >= 0 and ladder.entries[one].contender.bot == bot]:
        return rated[max(earlier)].elo
    return median([rated[one].elo for one in ladder.listed() if one in rated] or [0.0])


def _variance_removed(
    strengths: Strengths, entry: int, elo: float, rival: int, games: int
) -> tuple[float, float]:
    """By one match, from each one's rating. A near rival that is well known removes most."""
    own, shared, theirs = _UNKNOWN_VARIANCE, 0.0, strengths.covariance(rival, rival)
    if entry in strengths.ratings:
        own, shared = strengths.covariance(entry, entry), strengths.covariance(entry, rival)
    of_gap = max(0.0, own + theirs - 2 * shared)
    # The less sure the gap, the nearer to even the match is expected to be.
    blur = math.sqrt(1 + math.pi / 8 * min(of_gap, _UNKNOWN_VARIANCE) / ELO_A_LOGIT**2)
    share = share_of((elo - strengths.ratings[rival].elo) / blur)
    of_match = ELO_A_LOGIT**2 / (games * max(share * (1 - share), 1e-9))
    return (own - shared) ** 2 / (of_gap + of_match), (theirs - shared) ** 2 / (of_gap + of_match)
