"""What a stretch of the log changes in the projections."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from sqlalchemy import Connection, Table, select, tuple_

from seabattle_engine import GameFinished, GameStarted
from seabattle_protocol import names
from seabattle_protocol.entries import Entry, read_stamp
from seabattle_protocol.hashing import canonical
from seabattle_store import tables
from seabattle_store.database import insert_into, upsert

from .habits import Habits, observe, ruleset_key

_SCORE = ("wins", "losses", "draws")
_started = msgspec.json.Decoder(GameStarted).decode
_finished = msgspec.json.Decoder(GameFinished).decode


class ProjectionBatch:
    def __init__(self) -> None:
        self.tournaments: list[dict[str, Any]] = []
        self._games: dict[str, dict[str, Any]] = {}
        self._habits: dict[tuple[str, str], Habits] = {}
        self._records: defaultdict[tuple[str, ...], list[int]] = defaultdict(lambda: [0, 0, 0])
        self._meetings: defaultdict[tuple[str, ...], list[int]] = defaultdict(lambda: [0, 0, 0])

    def start(self, first: Entry) -> GameStarted:
        setup = _started(first.body)
        self._games[first.stream] = {
            "id": first.stream,
            "tournament": names.tournament_of(first.stream),
            "rules": ruleset_key(setup.rules),
            "player0": setup.players[0],
            "player1": setup.players[1],
            "started_at": read_stamp(first.body).at,
            **dict.fromkeys(("finished_at", "winner", "loser", "reason", "moves")),
        }
        return setup

    def finish(self, history: Sequence[Entry]) -> None:
        setup, last = self.start(history[0]), history[-2]
        end, stamp, row = _finished(last.body), read_stamp(last.body), self._games[last.stream]
        loser = None if end.winner is None else setup.players[1 - end.winner]
        row.update(finished_at=stamp.at, winner=end.winner, loser=loser, reason=end.reason, moves=stamp.moves)
        if loser is None and end.reason != "accuracy":
            return
        rules, seats = row["rules"], []
        for bot in setup.players:
            if (bot, rules) not in self._habits:
                self._habits[bot, rules] = Habits.blank(setup.rules)
            seats.append(habits := self._habits[bot, rules])
            outcome = 2 if loser is None else int(bot == loser)
            self._records[bot, rules][outcome] += 1
            if bot == loser:
                habits.losses_by_reason[end.reason] = habits.losses_by_reason.get(end.reason, 0) + 1
            if bot == min(setup.players):
                self._meetings[rules, bot, max(setup.players)][outcome] += 1
        observe(b"\n".join([entry.body for entry in history]), seats)

    def save(self, connection: Connection) -> None:
        upsert(connection, tables.games, list(self._games.values()))
        upsert(connection, tables.tournaments, self.tournaments)
        if not self._habits:
            return
        columns = tables.records.c
        known = select(columns.bot, columns.rules, columns.habits)
        for bot, rules, habits in connection.execute(
            known.where(tuple_(columns.bot, columns.rules).in_(self._habits))
        ):
            self._habits[bot, rules].absorb(msgspec.json.decode(habits, type=Habits))
        texts = {key: {"habits": canonical(habits).decode()} for key, habits in self._habits.items()}
        _add_scores(connection, tables.records, self._records, texts)
        _add_scores(connection, tables.meetings, self._meetings, {})


def _add_scores(
    connection: Connection,
    table: Table,
    scores: Mapping[tuple[str, ...], list[int]],
    replaced: Mapping[Any, dict[str, str]],
) -> None:
    fields = [*table.primary_key.columns.keys(), *_SCORE]
    rows = [
        dict(zip(fields, (*key, *score), strict=True)) | replaced.get(key, {})
        for key, score in scores.items()
    ]
    insert = insert_into(connection, table)
    changes: dict[str, Any] = {name: insert.excluded[name] for name in rows[0] if name not in fields}
    changes |= {name: table.c[name] + insert.excluded[name] for name in _SCORE}
    connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes), rows)
