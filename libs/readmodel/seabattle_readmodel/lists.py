"""Pages of games and tournaments, newest first. A page goes on from a row, so it costs the same anywhere."""

from collections.abc import Collection, Sequence
from operator import gt, lt
from typing import Any

import msgspec
from sqlalchemy import BigInteger, Connection, Row, Select, Table, literal, select, tuple_

from seabattle_engine import GameStarted
from seabattle_engine.placing import FAILURES
from seabattle_protocol import names
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import read_stamp
from seabattle_store import log
from seabattle_store.tables import games, tournaments

from .answers import GamePage, GameRow, TournamentPage, TournamentRow
from .rulings import ruled_rows
from .spellings import key_of, labels_of
from .stopped import stopped_tournaments

_UNFINISHED = ("running", "paused")
_BORROWED = {names.rating_name(name, local=local) for name in names.BUILT_INS for local in (False, True)}
# The games that the projection of records adds up.
_IS_COUNTED = (
    games.c.rated
    & (games.c.player0 != games.c.player1)
    & (games.c.winner.is_not(None) | games.c.reason.is_not_distinct_from("accuracy"))
)


def _page(
    connection: Connection,
    table: Table,
    queries: Sequence[Select[*tuple[Any, ...]]],
    limit: int,
    after: str | None,
    *,
    oldest_first: bool = False,
) -> tuple[list[Row[*tuple[Any, ...]]], str | None]:
    """Merge queries into one page, and give the next page's cursor.

    Each query has an index of its own, which an OR of them would not use.
    """
    rows: list[Row[*tuple[Any, ...]]] = []
    key, is_past = (table.c.started_at, table.c.id), gt if oldest_first else lt
    order = [column.asc() if oldest_first else column.desc() for column in key]
    for query in queries:
        if after:
            at, _, name = after.partition(":")
            query = query.where(is_past(tuple_(*key), tuple_(literal(int(at), BigInteger), literal(name))))
        rows += connection.execute(query.order_by(*order).limit(limit + 1))
    # A game between two bots that are listed under one name fits both queries.
    rows = sorted(set(rows), key=lambda row: (row.started_at, row.id), reverse=not oldest_first)
    return rows[:limit], f"{rows[limit - 1].started_at}:{rows[limit - 1].id}" if len(rows) > limit else None


def list_games(
    connection: Connection,
    /,
    limit: int,
    after: str | None = None,
    bot: str | None = None,
    rival: str | None = None,
    live: bool | None = None,
    stopped: bool | None = None,
    ladder: str | None = None,
    counted: bool | None = None,
    oldest_first: bool = False,
    **equal: str | bool | None,
) -> GamePage:
    if written := equal.get("rules"):
        equal["rules"] = key_of(connection, str(written))
    within = equal.get("tournament") or names.tournament_of(str(equal.get("id") or ""))
    if within and {bot, rival, equal.get("loser")}.intersection(names.BUILT_INS):
        # A tournament's own table has only one bot of that name, whichever it is.
        listed_as = _summaries(connection, [str(within)]).get(str(within), {}).get("rated_as", {})
        bot, rival, equal["loser"] = (listed_as.get(name, name) for name in (bot, rival, equal.get("loser")))
    query = select(games).where(
        *(games.c[name] == value for name, value in equal.items() if value is not None)
    )
    if ladder:
        matches = select(tournaments.c.id).where(tournaments.c.ladder == ladder)
        query = query.where(games.c.tournament.in_(matches))
    if counted is not None:
        query = query.where(_IS_COUNTED if counted else ~_IS_COUNTED)
    if live is not None:
        query = query.where(games.c.reason.is_(None) if live else games.c.reason.is_not(None))
    if live or stopped:
        # It changes no order, but keeps Postgres from walking through every game to find the few.
        query = query.order_by(games.c.reason.desc())
    halted = set() if live is False else stopped_tournaments(connection)
    if stopped is not None:
        is_stopped = games.c.reason.is_(None) & games.c.tournament.in_(halted)
        query = query.where(is_stopped if stopped else ~is_stopped)
    queries = _by_players(query, bot, rival)
    rows, cursor = _page(connection, games, queries, limit, after, oldest_first=oldest_first)
    labels = labels_of(connection, {row.rules for row in rows})
    listed = [GameRow(*row[:2], labels[row.rules], [row.player0, row.player1], *row[5:]) for row in rows]  # type: ignore[call-arg]
    summaries = _summaries(connection, {game.tournament for game in listed})
    for game in listed:
        game.stopped = game.reason is None and game.tournament in halted
        spans = summaries.get(game.tournament, {}).get("tiebreaks", ())
        game.breaks_tie = any(first <= int(game.id.rpartition("-")[2]) <= last for first, last in spans)
    _add_from_log(connection, listed)
    return GamePage(listed, cursor)


def _add_from_log(connection: Connection, listed: Sequence[GameRow]) -> None:
    """Add what too few games have to be worth a column."""
    rare = {
        game.id: game
        for game in listed
        if _BORROWED.intersection(game.players) or (game.winner is None and game.reason in FAILURES)
    }
    for entry in log.milestones_of(connection, rare) if rare else ():
        game, stamp = rare[entry.stream], read_stamp(entry.body)
        if entry.type == "game_started":
            game.players, game.rated_as = list(GAME_EVENTS.expect(entry, GameStarted).players), stamp.rated_as
            game.loser = None if game.winner is None else game.players[1 - game.winner]
        elif entry.type == "game_finished" and game.reason:
            game.causes = stamp.causes


def _by_players(
    query: Select[*tuple[Any, ...]], bot: str | None, rival: str | None
) -> list[Select[*tuple[Any, ...]]]:
    seats = (games.c.player0, games.c.player1)
    return [
        query.where(*(seat == name for seat, name in zip(seats, order, strict=True) if name))
        for order in {(bot, rival), (rival, bot)}
    ]


def _summaries(connection: Connection, ids: Collection[str]) -> dict[str, dict[str, Any]]:
    query = select(tournaments.c.id, tournaments.c.summary).where(tournaments.c.id.in_(ids))
    return {row.id: msgspec.json.decode(row.summary) for row in connection.execute(query)}


def list_tournaments(
    connection: Connection,
    limit: int,
    after: str | None = None,
    status: str | None = None,
    ladder: str | None = None,
    stopped: bool | None = None,
) -> TournamentPage:
    """Give a page of tournaments.

    People's games are tournaments too, and are left out. So are ladders' matches, unless one is named.
    """
    query = select(tournaments.c.id, tournaments.c.started_at, tournaments.c.summary).where(
        tournaments.c.rated, tournaments.c.ladder == (ladder or "")
    )
    query = query.where(tournaments.c.status == status) if status else query
    halted = stopped_tournaments(connection)
    if stopped is not None:
        is_stopped = tournaments.c.status.in_(_UNFINISHED) & tournaments.c.id.in_(halted)
        query = query.where(is_stopped if stopped else ~is_stopped)
    rows, cursor = _page(connection, tournaments, [query], limit, after)
    ruled = {name: row["summary"] for name, row in ruled_rows(connection, [row.id for row in rows]).items()}
    listed = [
        TournamentRow(**msgspec.json.decode(ruled.get(row.id, row.summary)), started_at=row.started_at)
        for row in rows
    ]
    for row in listed:
        row.stopped = row.status in _UNFINISHED and row.id in halted
    return TournamentPage(listed, cursor)


def reports(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    query = select(tournaments.c.id, tournaments.c.report).where(tournaments.c.id.in_(ids))
    found = {row.id: row.report for row in connection.execute(query)}
    return found | {name: row["report"] for name, row in ruled_rows(connection, found).items()}
