"""The tournaments whose built-ins a worker hosts. A worker takes one by taking its run's lease."""

from sqlalchemy import Connection, delete, exists, select

from seabattle_protocol import names

from .database import insert_into, notify, now
from .leases import LEASE_MS
from .requests import may_go_on
from .tables import jobs, leases

_MAY_GO_ON = may_go_on(jobs.c.tournament)


def add(connection: Connection, tournament: str, run: bytes) -> None:
    query = insert_into(connection, jobs).values(tournament=tournament, run=run.decode())
    connection.execute(query.on_conflict_do_nothing())
    notify(connection)


def has_job(connection: Connection, tournament: str) -> bool:
    return bool(connection.scalar(select(exists().where(jobs.c.tournament == tournament))))


def untaken(connection: Connection, limit: int) -> dict[str, str]:
    """Each one's run, by its tournament."""
    taken = exists().where(
        leases.c.name == names.run_lease("") + jobs.c.tournament,
        leases.c.renewed >= now(connection) - LEASE_MS,
    )
    query = select(jobs.c.tournament, jobs.c.run).where(~taken, _MAY_GO_ON).limit(limit)
    return {row.tournament: row.run for row in connection.execute(query)}


def going_on(connection: Connection) -> dict[str, bool]:
    """For each job, whether its tournament may go on."""
    return dict(connection.execute(select(jobs.c.tournament, _MAY_GO_ON)).all())


def remove(connection: Connection, tournament: str) -> None:
    connection.execute(delete(jobs).where(jobs.c.tournament == tournament))
