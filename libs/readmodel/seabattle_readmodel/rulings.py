"""Tournaments' tables as contests' rulings leave them.

The projection has each table as it was played. A ruling is applied when the table is read, so that it shows
at once, and so that no projector can overwrite it with a table from before.
"""

from collections.abc import Collection

from sqlalchemy import Connection

from seabattle_competition.contest.points import rated_apart
from seabattle_competition.contest.state import Contest
from seabattle_competition.events import TournamentStarted
from seabattle_competition.ladder.striking import struck_among
from seabattle_competition.rulings import NO_RULINGS, Rulings, rulings_on
from seabattle_protocol.entries import hash_of
from seabattle_protocol.tournament_stream import TOURNAMENT_EVENTS, TournamentStream
from seabattle_store import contests, ladders, log

from .projections.tournaments import Row, tournament_row

_KEPT = 32
_ALL = 2**31 - 1
# By the hash of a tournament's first event: its stream, and its last row with what that was made from.
_kept: dict[str, tuple[TournamentStream, tuple[int, Rulings], Row]] = {}


def tournament_setup(connection: Connection, name: str) -> TournamentStarted | None:
    first = log.first_entries(connection, [name]).get(name)
    is_one = first and first.type == "tournament_started"
    return TOURNAMENT_EVENTS.expect(first, TournamentStarted) if first and is_one else None


def rulings_of(connection: Connection, name: str) -> Rulings:
    ruling = _with_rulings(connection)
    return (
        rulings_on(name, setup, ruling)
        if ruling and (setup := tournament_setup(connection, name))
        else NO_RULINGS
    )


def _with_rulings(connection: Connection) -> list[Contest]:
    return [one for one in contests.every(connection) if one.struck or one.annulled]


def contests_ruling_on(connection: Connection, name: str) -> list[str]:
    """Name the contests whose rulings change the table of a tournament or of a ladder."""
    if found := ladders.find(connection, name):
        contest = contests.find(connection, found[0].contest)
        struck = struck_among(found[1], contest.struck_from(found[0].assignment))
        return [contest.name] if struck or rated_apart(contest, name) else []
    ruling = _with_rulings(connection)
    setup = tournament_setup(connection, name) if ruling else None
    return [one.name for one in ruling if setup and rulings_on(name, setup, [one])]


def ruled_rows(connection: Connection, ids: Collection[str]) -> dict[str, Row]:
    """Give the rows of those of these tournaments that a ruling changes."""
    if not (ruling := _with_rulings(connection)):
        return {}
    rows = {}
    for name, first in log.first_entries(connection, ids).items():
        stream, made_from, row = _kept.pop(hash_of(first), None) or (TournamentStream(first), None, {})
        if rulings := rulings_on(name, stream.tournament.setup, ruling):
            stream.take(log.page(connection, name, stream.seq, _ALL))
            rows[name] = row if made_from == (stream.seq, rulings) else tournament_row(stream, rulings)
            _kept[hash_of(first)] = stream, (stream.seq, rulings), rows[name]
    for old in list(_kept)[:-_KEPT]:
        _kept.pop(old, None)
    return rows
