"""The bots that workers host. Each seat is a job of its own, which a worker takes by taking its lease."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, select, update

from .database import insert_into, notify, now
from .requests import may_go_on
from .tables import jobs, seats


class Seat(NamedTuple):
    tournament: str
    bot: str
    version: str | None  # None for a built-in.
    language: str | None
    tries: int
    age_ms: int
    may_go_on: bool


def add(
    connection: Connection,
    tournament: str,
    run: bytes,
    bots: Mapping[str, tuple[str | None, str | None]],
    *,
    whole: bool,
) -> None:
    """`bots` has each one's version and language."""
    job = insert_into(connection, jobs).values(tournament=tournament, run=run.decode(), whole=whole)
    if connection.scalar(job.on_conflict_do_nothing().returning(jobs.c.tournament)):
        rows = [
            {"bot": bot, "version": version, "language": language}
            for bot, (version, language) in bots.items()
        ]
        same = {"tournament": tournament, "at": now(connection), "tries": 0}
        connection.execute(insert_into(connection, seats).values(same), rows)
    notify(connection)


def is_whole(connection: Connection, tournament: str) -> bool:
    """Whether all its hosted bots are left to workers."""
    return bool(connection.scalar(select(jobs.c.whole).where(jobs.c.tournament == tournament)))


def version_of(connection: Connection, tournament: str, bot: str) -> str | None:
    return connection.scalars(select(seats.c.version).filter_by(tournament=tournament, bot=bot)).first()


def run_of(connection: Connection, tournament: str) -> str | None:
    return connection.scalars(select(jobs.c.run).where(jobs.c.tournament == tournament)).first()


def all_seats(connection: Connection) -> list[Seat]:
    named = (seats.c[name] for name in Seat._fields[:5])
    query = select(*named, now(connection) - seats.c.at, may_go_on(seats.c.tournament))
    return [Seat._make(row) for row in connection.execute(query.order_by(seats.c.tournament, seats.c.bot))]


def count_try(connection: Connection, seat: Seat) -> None:
    connection.execute(
        update(seats).filter_by(tournament=seat.tournament, bot=seat.bot).values(tries=seat.tries + 1)
    )


def remove(connection: Connection, seat: Seat) -> None:
    """The job goes with its last seat."""
    connection.execute(delete(seats).filter_by(tournament=seat.tournament, bot=seat.bot))
    connection.execute(delete(jobs).where(~exists().where(seats.c.tournament == jobs.c.tournament)))
