"""The history of a game, a tournament, a ladder or a contest as JSON Lines."""

from collections.abc import AsyncIterator, Sequence

from seabattle_competition.contest.events import GradingRecorded, LadderAttached, TableRecorded
from seabattle_competition.events import GameRecorded
from seabattle_competition.ladder.events import MatchRecorded
from seabattle_competition.ladder.plan import match_id
from seabattle_protocol import contest_stream
from seabattle_protocol.entries import Entry, is_over, visible
from seabattle_protocol.hashing import canonical
from seabattle_protocol.ladder_stream import LADDER_EVENTS
from seabattle_protocol.tournament_stream import TOURNAMENT_EVENTS

from . import log
from .database import Database

# An export is made a part at a time, and a reader that stalls holds only one: about 300 kB.
_ENTRIES_AT_ONCE = 200
_EVENTS_AT_ONCE = 1000
_BESIDE_MOVES = 10  # A game's first event is as long as several moves.


def game_lines(history: Sequence[Entry], viewer: int | None = None) -> bytes:
    over = is_over(history)
    return b"".join([visible(entry.body, viewer, over=over) + b"\n" for entry in history])


async def tournament_lines(database: Database, tournament: str) -> AsyncIterator[bytes]:
    """Export a tournament.

    Each game comes just before the event that records it, so a checker need remember no others.
    """
    async for entries in log.pages(database, tournament, limit=_ENTRIES_AT_ONCE):
        part: list[Entry] = []
        games: dict[int, str] = {}
        events = 0
        for entry in entries:
            part.append(entry)
            if entry.type == "game_recorded":
                recorded = TOURNAMENT_EVENTS.expect(entry, GameRecorded)
                games[entry.seq], events = recorded.game_id, events + recorded.moves + _BESIDE_MOVES
            if events >= _EVENTS_AT_ONCE or entry is entries[-1]:
                yield await _with_games(database, part, games)
                part, games, events = [], {}, 0


async def ladder_lines(database: Database, ladder: str) -> AsyncIterator[bytes]:
    """Export a ladder. Each match, with its games, comes just before the event that records it."""
    async for entries in log.pages(database, ladder, limit=_ENTRIES_AT_ONCE):
        for entry in entries:
            if entry.type == "match_recorded":
                number = LADDER_EVENTS.expect(entry, MatchRecorded).number
                async for lines in tournament_lines(database, match_id(ladder, number)):
                    yield lines
            yield entry.body + b"\n"


async def contest_lines(database: Database, contest: str, upto: int, last: int) -> AsyncIterator[bytes]:
    """Export a contest up to a seq, and say so if that is not its `last`.

    Each graded match or ladder comes just before the event that records it. Other ladders come last.
    """
    stream, attached, unrecorded = contest_stream.stream_id(contest), dict[str, str](), list[str]()
    async for entry in _entries_upto(database, stream, upto):
        match event := contest_stream.CONTEST_EVENTS.decode(entry):
            case LadderAttached():
                attached[event.assignment] = event.name
                unrecorded.append(event.name)
            case TableRecorded() if attached[event.assignment] in unrecorded:
                unrecorded.remove(attached[event.assignment])
                async for lines in ladder_lines(database, attached[event.assignment]):
                    yield lines
            case GradingRecorded():
                match = contest_stream.match_id(contest, event.number)
                async for lines in tournament_lines(database, match):
                    yield lines
        yield entry.body + b"\n"
    for ladder in unrecorded:
        async for lines in ladder_lines(database, ladder):
            yield lines
    if last > upto:
        yield canonical(contest_stream.UnsignedLine(contest, last - upto)) + b"\n"


async def ruling_lines(database: Database, contest: str, upto: int, last: int) -> AsyncIterator[bytes]:
    """Export a contest's events without their matches.

    They follow a tournament or a ladder that it rules on.
    """
    lines = [canonical(contest_stream.RulingsLine(contest))]
    lines += [entry.body async for entry in _entries_upto(database, contest_stream.stream_id(contest), upto)]
    lines += [canonical(contest_stream.UnsignedLine(contest, last - upto))] * (last > upto)
    for start in range(0, len(lines), _ENTRIES_AT_ONCE):
        yield b"\n".join(lines[start : start + _ENTRIES_AT_ONCE]) + b"\n"


async def _entries_upto(database: Database, stream: str, upto: int) -> AsyncIterator[Entry]:
    async for entries in log.pages(database, stream, limit=_ENTRIES_AT_ONCE):
        for entry in entries:
            yield entry
            if entry.seq == upto:
                return


async def _with_games(database: Database, entries: list[Entry], games: dict[int, str]) -> bytes:
    played = await database.read(log.histories, games.values()) if games else {}
    return b"".join(
        (game_lines(played[games[entry.seq]]) if entry.seq in games else b"") + entry.body + b"\n"
        for entry in entries
    )
