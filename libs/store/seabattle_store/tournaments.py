"""A tournament's fold, kept up with its stream."""

from seabattle_competition.events import TournamentStarted, read_event
from seabattle_competition.tournament import Tournament
from seabattle_protocol.entries import Entry, read_stamp

from . import log
from .database import Database


class TournamentReader:
    def __init__(self, first: Entry) -> None:
        setup, stamp = read_event(first.body), read_stamp(first.body)
        assert isinstance(setup, TournamentStarted)
        self.tournament = Tournament(first.stream, setup)
        self.started_at = stamp.at
        self.seq = first.seq
        self.hash = stamp.hash
        self.signed = False

    def take(self, entries: list[Entry]) -> None:
        for entry in entries:
            self.seq = entry.seq
            if entry.type == "receipt":
                self.signed = True
            else:
                self.tournament.apply(read_event(entry.body))
        if entries and not self.signed:
            self.hash = read_stamp(entries[-1].body).hash

    async def catch_up(self, database: Database) -> None:
        async for entries in log.pages(database, self.tournament.id, self.seq):
            self.take(entries)


async def load_tournament(database: Database, tournament: str) -> TournamentReader | None:
    """None if there is no such tournament."""
    first = await database.read(log.page, tournament, 0, 1)
    if not first or first[0].type != "tournament_started":
        return None
    reader = TournamentReader(first[0])
    await reader.catch_up(database)
    return reader
