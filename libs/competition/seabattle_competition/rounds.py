"""Which round comes next, in each format."""

from collections.abc import Sequence
from itertools import chain

from .events import RoundPaired, TournamentStarted
from .knockout import TIEBREAKS, bracket, level_pairs
from .plan import pairing_games, rounds_of
from .scoreboard import Scoreboard


def berger_round(bots: Sequence[str], number: int) -> tuple[list[tuple[str, str]], list[str]]:
    """The pairs of a round, counted from 1, and the bot that sits out if the field is odd."""
    ring = len(bots) - 1 + len(bots) % 2
    pivot = (number - 1) * (ring + 1) // 2 % ring
    pairs = [(bots[(pivot + step) % ring], bots[(pivot - step) % ring]) for step in range(1, (ring + 1) // 2)]
    if len(bots) % 2:
        return pairs, [bots[pivot]]
    return [(bots[pivot], bots[-1]) if number % 2 else (bots[-1], bots[pivot]), *pairs], []


def is_matched(setup: TournamentStarted) -> bool:
    """A longer Swiss follows Berger's table, since the best pairing for one round can leave none later."""
    return setup.format == "swiss" and 2 * rounds_of(setup) <= len(setup.players)


def needs_results(setup: TournamentStarted) -> bool:
    """Whether a round waits for the one before. A Swiss does, or a bye could go to a bot that then leaves."""
    return setup.format == "knockout" or is_matched(setup) or (setup.format == "swiss" and setup.edition > 1)


def has_next_round(setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired | None) -> bool:
    if setup.format == "swiss" and len(scoreboard.records) - len(scoreboard.left) < 2:
        return False
    return last is None or last.round < rounds_of(setup) or bool(still_level(setup, scoreboard, last))


def next_round(setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired | None) -> RoundPaired:
    if last and (level := still_level(setup, scoreboard, last)):
        return RoundPaired(last.round, tuple(level), 2 * len(setup.rules), tiebreak=last.tiebreak + 1)
    number, left = last.round + 1 if last else 1, scoreboard.left.keys()
    drawn, byes = _draw(setup, scoreboard, number)
    pairs = tuple(pair for pair in drawn if left.isdisjoint(pair))
    walkovers = tuple(pair for pair in drawn if not left.isdisjoint(pair))
    if needs_results(setup):
        byes, walkovers = [*byes, *chain(*walkovers)], ()
    present = tuple(bot for bot in byes if bot not in left)
    return RoundPaired(number, pairs, pairing_games(setup), present, walkovers=walkovers)


def _draw(
    setup: TournamentStarted, scoreboard: Scoreboard, number: int
) -> tuple[list[tuple[str, str]], list[str]]:
    """The pairs and the byes. A table or a bracket is fixed, and so may still name a withdrawn bot."""
    bots = list(scoreboard.records)
    if setup.format == "gauntlet":
        return [(bots[0], rival) for rival in bots[1:]], []
    if setup.format == "knockout":
        ties = bracket(scoreboard, number - 1)[-1]
        pairs = [(tie.bots[0], tie.bots[1]) for tie in ties if len(tie.bots) == 2]
        return pairs, [tie.bots[0] for tie in ties if len(tie.bots) == 1]
    if is_matched(setup):
        from .swiss import swiss_round  # Its library is slow to import.

        return swiss_round(scoreboard)
    return berger_round(bots, number)


def opener(setup: TournamentStarted, scoreboard: Scoreboard, pair: tuple[str, str]) -> int | None:
    """The seat that fires first in a pairing's first game, or None where seat 0 always may.

    An even number of games is balanced by itself. So is Berger's table, and a knockout's tie.
    """
    if setup.edition == 1 or setup.games % 2 == 0 or not (setup.format == "gauntlet" or is_matched(setup)):
        return None
    one, other = (scoreboard.records[bot].openings for bot in pair)
    return int(one > other or one == other > 0)  # Where both are due the same, the higher placed gets it.


def is_lawful(
    setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired | None, new: RoundPaired
) -> bool:
    if not is_matched(setup):
        return new == next_round(setup, scoreboard, last)
    # Another version of the matching library may choose another of the best pairings.
    seated, number = [*chain(*new.pairs), *new.byes], last.round + 1 if last else 1
    return (
        (new.round, new.games, new.tiebreak, new.walkovers) == (number, pairing_games(setup), 0, ())
        and sorted(seated) == sorted(scoreboard.remaining)
        and not any(scoreboard.have_met(*pair) for pair in new.pairs)
        and (_has_usual_byes(scoreboard, new) or _has_forced_byes(setup, scoreboard, last, new))
    )


def _has_usual_byes(scoreboard: Scoreboard, paired: RoundPaired) -> bool:
    return len(paired.byes) < 2 and not any(scoreboard.records[bot].byes for bot in paired.byes)


def _has_forced_byes(
    setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired | None, new: RoundPaired
) -> bool:
    """Withdrawals can leave too few bots for each to have a new rival, or a first bye."""
    best = next_round(setup, scoreboard, last)
    return not _has_usual_byes(scoreboard, best) and len(new.byes) <= len(best.byes)


def still_level(
    setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired | None
) -> list[tuple[str, str]]:
    if last is None or setup.format != "knockout" or last.tiebreak == TIEBREAKS:
        return []
    return level_pairs(bracket(scoreboard, last.round - 1)[-1], scoreboard)
