"""A row for each game, live or finished, for the lists."""

from typing import Any, TypeAlias

from sqlalchemy import Connection

from seabattle_engine import GameFinished, GameStarted
from seabattle_protocol import names
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry, read_stamp
from seabattle_store import log, tables
from seabattle_store.database import Database, upsert

from ..ruleset_key import ruleset_key
from .base import MILESTONES_A_STEP, Projection, skipping_unreadable

Row: TypeAlias = dict[str, Any]


class Games(Projection[list[Row]]):
    name = "games"
    tables = (tables.games,)

    async def read(self, database: Database, partition: int, after: int, upto: int) -> tuple[list[Row], int]:
        milestones, reached = await database.read(log.milestones, partition, after, upto, MILESTONES_A_STEP)
        starts = {entry.stream: entry for entry in milestones if entry.type == "game_started"}
        ends = {entry.stream: entry for entry in milestones if entry.type == "game_finished"}
        if earlier := ends.keys() - starts.keys():
            starts |= await database.read(log.first_entries, earlier)
        rows = []
        for game, start in starts.items():
            with skipping_unreadable(self):
                rows.append(_row(start, ends.get(game)))
        return rows, reached

    def save(self, connection: Connection, changes: list[Row]) -> None:
        upsert(connection, tables.games, changes)


def _row(start: Entry, end: Entry | None) -> Row:
    setup = GAME_EVENTS.expect(start, GameStarted)
    row = {
        "id": start.stream,
        "tournament": names.tournament_of(start.stream),
        "rules": ruleset_key(setup.rules),
        "player0": setup.players[0],
        "player1": setup.players[1],
        "started_at": read_stamp(start.body).at,
    }
    if end is None:
        return row | dict.fromkeys(("finished_at", "winner", "loser", "reason", "moves"))
    ending, stamp = GAME_EVENTS.expect(end, GameFinished), read_stamp(end.body)
    return row | {
        "finished_at": stamp.at,
        "winner": ending.winner,
        "loser": None if ending.winner is None else setup.players[1 - ending.winner],
        "reason": ending.reason,
        "moves": stamp.moves,
    }
