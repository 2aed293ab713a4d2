"""How many of the ladders' matches may be in play at once. It does no I/O.

A match that is held up may be waiting for a slow bot, and then another can run beside it. Or the
machine may be too busy, and then another would make that worse. The bots' own time tells the two apart.
"""

from collections import Counter
from typing import Literal, NamedTuple, TypeAlias

from seabattle_competition.ladder.pace import SHORTEST_MATCH, is_slow, is_untried
from seabattle_competition.ladder.state import Ladder, Match

# `light` has two bots that hardly think, and `slow` has one that is known to be so. `stalled` waits for a
# bot, and `starved` for the machine.
Pace: TypeAlias = Literal["light", "quick", "slow", "stalled", "starved"]

# Much of a short match is waiting for its bots to start, so a few at once keep two cores busy.
MATCHES_A_WORKER = 4
# A light match's cost is its messages and commits, which those in play share. So several have one place.
_LIGHT_IN_A_PLACE, _LIGHT_GAME_MS = 3, 100
# With stalled matches there may be this many times as many, while cores are idle and while none is.
_MOST_IF_IDLE, _MOST_IF_BUSY = 4, 1.5
# A match is held up if no game ends for so long, or if beyond that it takes so long for each game.
_QUIET_MS, _GAME_MS = 10_000, 500
# A long match may be quiet for so long for each game, since they are played side by side, and end together.
_QUIET_GAME_MS = 250
# A match waits for its bots if they have used this share of its time. A slow one may be sharing a core.
_SHARE_OF_QUICK_BOTS, _SHARE_OF_OTHERS = 1 / 2, 1 / 8


class Progress(NamedTuple):
    """What is known of a match in play."""

    age_ms: int
    quiet_ms: int  # Since it began, or one of its games ended.
    used_ms: int  # By its hosted bots.
    lacks_a_bot: bool


def pace_of(ladder: Ladder, match: Match, progress: Progress, *, is_busy: bool) -> Pace:
    is_hosted = [one.kind != "connection" for one in ladder.contenders(match.entries)]
    slow = [is_slow(ladder, entry) for entry in match.entries]
    games = match.games * len(ladder.setup.rules)
    is_light = (
        all(is_hosted) and not any(slow) and all(_is_light(ladder, one, match) for one in match.entries)
    )
    sharing = _LIGHT_IN_A_PLACE if is_light else 1  # So each of them takes that much longer.
    due_ms = _QUIET_MS + _GAME_MS * games * sharing
    is_quiet = progress.quiet_ms > max(_QUIET_MS, _QUIET_GAME_MS * games * sharing)
    if not is_quiet and progress.age_ms <= due_ms:
        return "light" if is_light else "slow" if any(slow) else "quick"
    is_expected = any(slow) or any(is_untried(ladder, entry) for entry in match.entries)
    share = _SHARE_OF_OTHERS if is_expected else _SHARE_OF_QUICK_BOTS
    if progress.used_ms >= share * progress.age_ms:
        return "slow" if (True, True) in zip(slow, is_hosted, strict=True) else "stalled"
    # A connection's own time is not known.
    may_be_theirs = not all(is_hosted) and (is_expected or not is_busy)
    return "stalled" if may_be_theirs or progress.lacks_a_bot else "starved"


def _is_light(ladder: Ladder, entry: int, match: Match) -> bool:
    if is_untried(ladder, entry):
        return match.games > SHORTEST_MATCH  # Its check has shown it to be quick.
    return (ladder.entries[entry].used_ms_a_game or 0) <= _LIGHT_GAME_MS


class Places(NamedTuple):
    total: int
    is_busy: bool
    is_alone: bool  # The ladders have the machine to themselves.

    def has_room(self, paces: Counter[Pace]) -> bool:
        """Slow and stalled matches take no places while cores are idle, and never more than half."""
        waiting = min(paces["slow"] + paces["stalled"], self.total // 2) if self.is_busy else 0
        most = self.total * (_MOST_IF_BUSY if self.is_busy else _MOST_IF_IDLE)
        light = paces["light"] // (_LIGHT_IN_A_PLACE if self.is_alone else 1)
        working, others = light + paces["quick"] + paces["starved"], paces["slow"] + paces["stalled"]
        return working + waiting < self.total and working + others < most

    def takes_slow(self, paces: Counter[Pace]) -> bool:
        return 2 * paces["slow"] < self.total and paces["stalled"] < self.total
