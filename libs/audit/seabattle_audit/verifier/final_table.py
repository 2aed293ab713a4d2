"""Holds the table that a contest records against the ladder that was played."""

from collections.abc import Mapping

from msgspec.structs import replace

from seabattle_competition.contest.events import FinalRow, TableRecorded
from seabattle_competition.contest.plan import play_of
from seabattle_competition.contest.points import table_from
from seabattle_competition.contest.state import Contest
from seabattle_competition.ladder.table import LadderReport
from seabattle_protocol import names

from .errors import Flaw
from .ladder_replay import PlayedLadder

# Ratings are rounded to a tenth, and another machine's floating point may round one the other way.
_ELO_APART = 0.1001


def check_table(contest: Contest, table: TableRecorded, ladders: Mapping[str, PlayedLadder]) -> None:
    """Raises `Flaw`."""
    assignment = contest.assignments[table.assignment]
    plan, name = assignment.plan, assignment.ladder or ""
    if (ladder := ladders.get(name)) is None:
        raise Flaw(
            f"it records the table of {name[:50]!r}, but the file lacks that ladder, up to its receipt"
        )
    if (ladder.settings.contest, ladder.settings.assignment) != (contest.name, plan.name):
        raise Flaw(f"{name} is not the ladder of {plan.name}")
    due = table_from(contest, plan.name, report := ladder.report(contest), ladder.hash)
    if replace(table, rows=(), by=due.by) != replace(due, rows=()) or not _agree(table.rows, due.rows):
        raise Flaw(f"the table does not follow from the games of {name}")
    if not plan.rules:  # It can never give points.
        return
    if play_of(ladder.settings) != play_of(plan):
        raise Flaw(f"{name} was not played under the rules and clocks of {plan.name}")
    if not ladder.has_round and (table.rows or (ladder.has_hand_ins and plan.ladder and plan.ladder.above)):
        raise Flaw(f"{name} was closed without a closing round")
    if table.rows:
        _check_field(contest, table, report)


def _agree(recorded: tuple[FinalRow, ...], due: tuple[FinalRow, ...]) -> bool:
    """The order counts, since it chooses the rivals of a late rating."""
    if not all(row.elo.is_finite() for row in recorded):
        return False
    by_bot = {row.bot: row for row in due}
    return (
        sorted(row.bot for row in recorded) == sorted(by_bot)
        and all(replace(row, elo=by_bot[row.bot].elo) == by_bot[row.bot] for row in recorded)
        and all(abs(float(row.elo) - float(by_bot[row.bot].elo)) <= _ELO_APART for row in recorded)
        and list(recorded) == sorted(recorded, key=lambda row: (-row.elo, row.bot))
    )


def _check_field(contest: Contest, table: TableRecorded, ladder: LadderReport) -> None:
    """Raise unless the closing round was among the built-ins and versions that the contest has frozen."""
    marks = {(row.bot, row.version) for row in ladder.standings if row.account is None}
    if marks != {(bot, None) for bot in names.BUILT_INS}:
        raise Flaw(f"{ladder.name} lacks a built-in, or has another bot in the place of one")
    for row in table.rows:
        if row.account is not None and row.version not in contest.ever_frozen.get(row.account, ()):
            raise Flaw(f"{row.bot[:50]!r} played the closing round with a version that was never frozen")
