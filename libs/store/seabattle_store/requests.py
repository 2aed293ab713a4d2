"""Requests to the director. One gives way to its outcome in the transaction that carries it out."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, insert, select

from seabattle_errors import NotFoundError, error_with
from seabattle_protocol.messages import encode
from seabattle_protocol.requests import Outcome

from .database import Database, notify, now
from .partitions import USER_REQUESTS
from .tables import OPEN, outcomes, requests, streams

_KEPT_MS = 86_400_000
_WAITING = (
    select(requests.c.id, requests.c.tournament, requests.c.body)
    .where(requests.c.partition == bindparam("partition"))
    .order_by(requests.c.id)
)


class Waiting(NamedTuple):
    id: int
    tournament: str
    body: str


def submit(connection: Connection, partition: int, tournament: str, body: bytes) -> int:
    notify(connection, "users" if partition == USER_REQUESTS else "director")
    query = insert(requests).values(partition=partition, tournament=tournament, body=body.decode())
    return int(connection.execute(query.returning(requests.c.id)).scalar_one())


def waiting(connection: Connection, partition: int) -> list[Waiting]:
    return [Waiting(*row) for row in connection.execute(_WAITING, {"partition": partition})]


def settle(connection: Connection, settled: Mapping[int, Outcome]) -> None:
    """Replace requests with their outcomes, which are kept for a day."""
    connection.execute(delete(requests).where(requests.c.id.in_(settled)))
    connection.execute(delete(outcomes).where(outcomes.c.at < now(connection) - _KEPT_MS))
    rows = [{"request": request, "body": encode(outcome).decode()} for request, outcome in settled.items()]
    connection.execute(insert(outcomes).values(at=now(connection)), rows)


def outcome_of(connection: Connection, request: int) -> Outcome | None:
    """Give a request's outcome, or None while it waits."""
    if connection.scalar(select(requests.c.id).where(requests.c.id == request)):
        return None
    body = connection.scalar(select(outcomes.c.body).where(outcomes.c.request == request))
    if body is None:
        raise NotFoundError(f"there is no request {request} of the last day", see="seabattle tournament list")
    return msgspec.json.decode(body, type=Outcome)


async def is_granted(database: Database, request: int) -> bool:
    """Say whether a request has been carried out. One that was refused raises, with the director's words."""
    outcome = await database.read(outcome_of, request)
    if outcome and outcome.refusal:
        error = error_with(outcome.status, outcome.refusal)
        raise error.coded(outcome.code, **outcome.values) if outcome.code else error
    return outcome is not None


def may_go_on(tournament: str | ColumnElement[str]) -> ColumnElement[bool]:
    """Say whether it is unfinished, or has a request waiting."""
    return exists().where(OPEN, streams.c.id == tournament) | exists().where(
        requests.c.tournament == tournament
    )
