"""A game's or a tournament's history as JSON Lines."""

from collections.abc import AsyncIterator, Sequence

from seabattle_competition.events import GameRecorded
from seabattle_protocol.entries import Entry, is_over, visible
from seabattle_protocol.tournament_stream import TOURNAMENT_EVENTS

from . import log
from .database import Database

_GAMES_AT_ONCE = 50


def game_lines(history: Sequence[Entry], viewer: int | None = None) -> bytes:
    over = is_over(history)
    return b"".join([visible(entry.body, viewer, over=over) + b"\n" for entry in history])


async def tournament_lines(database: Database, tournament: str) -> AsyncIterator[bytes]:
    """Each game comes just before the event that records it, so a checker need remember no others."""
    async for entries in log.pages(database, tournament):
        for start in range(0, len(entries), _GAMES_AT_ONCE):
            part = entries[start : start + _GAMES_AT_ONCE]
            games = {
                entry.seq: TOURNAMENT_EVENTS.expect(entry, GameRecorded).game_id
                for entry in part
                if entry.type == "game_recorded"
            }
            played = await database.read(log.histories, games.values())
            yield b"".join(
                (game_lines(played[games[entry.seq]]) if entry.seq in games else b"") + entry.body + b"\n"
                for entry in part
            )
