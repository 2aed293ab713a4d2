"""Asking the director, and reading its answer."""

from sqlalchemy import Connection

from seabattle_errors import error_with
from seabattle_protocol.requests import Request, request_body
from seabattle_store import requests
from seabattle_store.database import Database


async def submit_request(
    database: Database, partition: int, tournament: str, command: Request, *following: Request
) -> int:
    """Gives the first one's number. The director takes them all before it pairs anything."""

    def submit(connection: Connection) -> list[int]:
        return [
            requests.submit(connection, partition, tournament, request_body(one))
            for one in (command, *following)
        ]

    request, *_ = await database.write(submit)
    database.announce()
    return request


async def is_granted(database: Database, request: int) -> bool:
    """False while it waits. One that was refused raises, with the director's words."""
    outcome = await database.read(requests.outcome_of, request)
    if outcome and outcome.refusal:
        raise error_with(outcome.status, outcome.refusal)
    return outcome is not None
