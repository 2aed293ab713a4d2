"""Which round comes next, in each format."""

from .berger import berger_round
from .events import RoundPaired, TournamentStarted
from .knockout import TIEBREAKS, bracket, level_pairs
from .plan import pairing_games, rounds_of
from .scoreboard import Scoreboard


def is_matched(setup: TournamentStarted) -> bool:
    """A longer Swiss follows Berger's table, since the best pairing for one round can leave none later."""
    return setup.format == "swiss" and 2 * rounds_of(setup) <= len(setup.players)


def needs_results(setup: TournamentStarted) -> bool:
    return setup.format == "knockout" or is_matched(setup)


def has_next_round(setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired | None) -> bool:
    return last is None or last.round < rounds_of(setup) or bool(_still_level(setup, scoreboard, last))


def next_round(setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired | None) -> RoundPaired:
    if last and (level := _still_level(setup, scoreboard, last)):
        return RoundPaired(last.round, tuple(level), 2 * len(setup.rules), tiebreak=last.tiebreak + 1)
    number, bots = last.round + 1 if last else 1, list(scoreboard.records)
    if setup.format == "gauntlet":
        pairs, byes = [(bots[0], rival) for rival in bots[1:]], list[str]()
    elif setup.format == "knockout":
        ties = bracket(scoreboard, number - 1)[-1]
        pairs = [(tie.bots[0], tie.bots[1]) for tie in ties if len(tie.bots) == 2]
        byes = [tie.bots[0] for tie in ties if len(tie.bots) == 1]
    elif is_matched(setup):
        from .swiss import swiss_round  # Its library is slow to import.

        pairs, byes = swiss_round(scoreboard)
    else:
        pairs, byes = berger_round(bots, number)
    return RoundPaired(number, tuple(pairs), pairing_games(setup), tuple(byes))


def is_lawful(
    setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired | None, new: RoundPaired
) -> bool:
    if not is_matched(setup):
        return new == next_round(setup, scoreboard, last)
    # Another version of the matching library may choose another of the best pairings.
    seated = [*(bot for pair in new.pairs for bot in pair), *new.byes]
    return (
        (new.round, new.games, new.tiebreak) == (last.round + 1 if last else 1, pairing_games(setup), 0)
        and sorted(seated) == sorted(scoreboard.records)
        and len(new.byes) < 2
        and not any(scoreboard.records[bot].byes for bot in new.byes)
        and not any(scoreboard.have_met(*pair) for pair in new.pairs)
    )


def _still_level(
    setup: TournamentStarted, scoreboard: Scoreboard, last: RoundPaired
) -> list[tuple[str, str]]:
    if setup.format != "knockout" or last.tiebreak == TIEBREAKS:
        return []
    return level_pairs(bracket(scoreboard, last.round - 1)[-1])
