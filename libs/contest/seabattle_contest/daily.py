"""Charges an author's acts to her account's daily allowances, and refuses those that pass one."""

from sqlalchemy import Connection

from seabattle_competition.contest.state import Contest
from seabattle_competition.events import TournamentStarted
from seabattle_engine import Ruleset
from seabattle_errors import TooManyError
from seabattle_protocol import limits
from seabattle_protocol.messages import encode
from seabattle_store import allowances, contests
from seabattle_store.checks import Terms
from seabattle_store.versions import Choice
from seabattle_tournaments.daily import ladder_games_a_day, on_ladder

from .windows import written

_MB = 1_000_000
_LAST_HOUR_MS = 3_600_000
# What things take once their games are packed. A game has its indexes, and two events in its tournament.
_TOURNAMENT_BYTES, _GAME_BYTES, _CELL_BYTES, _SECRET_BYTES, _STRIKE_BYTES = 5000, 2000, 10, 50, 250


def most_bytes(setup: TournamentStarted, rules: Ruleset) -> int:
    """Give what a match stores if both bots fire at every cell, and use all their strikes."""
    shots = min(rules.width * rules.height, rules.shots * (rules.rounds or rules.width * rules.height))
    secrets = rules.decks if rules.movable else 1  # Its fleet, and a move after each hit but the last.
    seat = (shots + rules.decks) * _CELL_BYTES + secrets * _SECRET_BYTES + setup.strikes * _STRIKE_BYTES
    text = len(encode(rules))
    return _TOURNAMENT_BYTES + text + setup.games * (_GAME_BYTES + text + 2 * seat)


def charge_trial(connection: Connection, contest: Contest, account: str, size: int) -> None:
    if (use := allowances.spend(connection, "trials", account, size)).spent > limits.TRIAL_BYTES_A_DAY:
        most = limits.TRIAL_BYTES_A_DAY // _MB
        raise TooManyError(
            f"an account's trials and runs may store {most} MB a day, and this one could pass that. "
            f"Try fewer games or a smaller board, or wait until {written(use.minute, contest.zone)}"
        ).coded("trials_a_day", mb=most, until=use.minute)


def charge_choice(connection: Connection, contest: Contest, account: str, choice: Choice) -> None:
    """Count a hand-in, or a return to a version. The staff's are free.

    The hour before a deadline has its own allowance, so no runaway script or team-mate can cost her that.
    """
    if choice.by_organiser:
        return
    due = contest.assignments[choice.assignment].due(account)
    last_hour = None if due is None else due - _LAST_HOUR_MS
    is_near = last_hour is not None and choice.at >= last_hour
    use = allowances.spend(connection, "hand-ins", f"{account} {due}" if is_near else account)
    if use.spent > limits.HAND_INS_A_DAY:
        until = (use if is_near else use._replace(until=min(use.until, last_hour or use.until))).minute
        raise TooManyError(
            f"an account may hand in or go back to a version {limits.HAND_INS_A_DAY} times a day; "
            f"{account} may again on {written(until, contest.zone)}. The staff can hand in for her"
        ).coded("hand_ins_a_day", most=limits.HAND_INS_A_DAY, until=until)


def ladder_notice(connection: Connection, terms: Terms, account: str) -> str | None:
    """Say why a ladder starts no matches for her now, if it is that she has had the day's games."""
    holder, most = on_ladder(terms.ladder, account), ladder_games_a_day(terms.max_games)
    use = allowances.of_kind(connection, "ladder games", holder).get(holder)
    if use is None or use.spent < most:
        return None
    return (
        f"The ladder {terms.ladder} plays {most:,} games a day for one account. Until "
        f"{written(use.minute, contests.find(connection, terms.contest).zone)} this version plays there only "
        "as others' rival, or in a closing round."
    )
