"""The command line's requests to the director. One is deleted with the events that carry it out."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select

from .database import notify
from .tables import requests

_WAITING = (
    select(requests.c.id, requests.c.tournament, requests.c.body)
    .where(requests.c.partition == bindparam("partition"))
    .order_by(requests.c.id)
)


class Request(NamedTuple):
    id: int
    tournament: str
    body: str


def submit(connection: Connection, partition: int, tournament: str, body: bytes) -> int:
    notify(connection)
    query = insert(requests).values(partition=partition, tournament=tournament, body=body.decode())
    return int(connection.execute(query.returning(requests.c.id)).scalar_one())


def waiting(connection: Connection, partition: int) -> list[Request]:
    return [Request(*row) for row in connection.execute(_WAITING, {"partition": partition})]


def remove(connection: Connection, ids: Collection[int]) -> None:
    connection.execute(delete(requests).where(requests.c.id.in_(ids)))
