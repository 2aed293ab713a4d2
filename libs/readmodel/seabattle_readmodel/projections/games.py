"""A row for each game, live or finished, for the lists, and one for each spelling of a ruleset."""

from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Connection, select

from seabattle_engine import GameFinished, GameStarted
from seabattle_protocol import names
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry, read_stamp
from seabattle_store import log, tables
from seabattle_store.database import Database, upsert

from ..rulesets import ruleset_key, spelling_of
from .base import MILESTONES_A_STEP, Projection, skipping_unreadable

Row: TypeAlias = dict[str, Any]


class _Changes(NamedTuple):
    games: list[Row]
    spellings: dict[str, Row]


class Games(Projection[_Changes]):
    name = "games"
    tables = (tables.games, tables.spellings)

    async def read(self, database: Database, partition: int, after: int, upto: int) -> tuple[_Changes, int]:
        milestones, reached = await database.read(log.milestones, partition, after, upto, MILESTONES_A_STEP)
        starts = {entry.stream: entry for entry in milestones if entry.type == "game_started"}
        ends = {entry.stream: entry for entry in milestones if entry.type == "game_finished"}
        if earlier := ends.keys() - starts.keys():
            starts |= await database.read(log.first_entries, earlier)
        changes = _Changes([], {})
        for game, start in starts.items():
            with skipping_unreadable(self):
                setup = GAME_EVENTS.expect(start, GameStarted)
                changes.games.append(row := _row(start, setup, ends.get(game)))
                if (spelling := spelling_of(setup.rules)) != row["rules"]:
                    spelt = {"spelling": spelling, "rules": row["rules"], "first_at": row["started_at"]}
                    _keep_first(changes.spellings, spelt)
        return changes, reached

    def save(self, connection: Connection, changes: _Changes) -> None:
        upsert(connection, tables.games, changes.games)
        if changes.spellings:
            stored = select(tables.spellings).where(tables.spellings.c.spelling.in_(changes.spellings))
            for row in connection.execute(stored):
                _keep_first(changes.spellings, row._asdict())
            upsert(connection, tables.spellings, list(changes.spellings.values()))


def _keep_first(spellings: dict[str, Row], row: Row) -> None:
    if row["first_at"] <= spellings.get(row["spelling"], row)["first_at"]:
        spellings[row["spelling"]] = row


def _row(start: Entry, setup: GameStarted, end: Entry | None) -> Row:
    began = read_stamp(start.body)
    players = began.rated_as or setup.players
    row = {
        "id": start.stream,
        "tournament": names.tournament_of(start.stream),
        "rules": ruleset_key(setup.rules),
        "player0": players[0],
        "player1": players[1],
        "started_at": began.at,
        "rated": began.rated,
    }
    if end is None:
        return row | dict.fromkeys(("finished_at", "winner", "loser", "reason", "moves"))
    ending, stamp = GAME_EVENTS.expect(end, GameFinished), read_stamp(end.body)
    return row | {
        "finished_at": stamp.at,
        "winner": ending.winner,
        "loser": None if ending.winner is None else players[1 - ending.winner],
        "reason": ending.reason,
        "moves": stamp.moves,
    }
