"""Asking the director."""

from sqlalchemy import Connection

from seabattle_protocol.messages import encode
from seabattle_protocol.requests import Request, request_body
from seabattle_store import jobs, requests
from seabattle_store.database import Database

from .saved_runs import Run


def store_request(
    connection: Connection, partition: int, tournament: str, *commands: Request, job: Run | None = None
) -> int:
    """Gives the first one's number. With a `job`, a worker hosts the tournament's built-ins."""
    if job:
        jobs.add(connection, tournament, encode(job))
    first, *_ = [requests.submit(connection, partition, tournament, request_body(one)) for one in commands]
    return first


async def submit_request(
    database: Database, partition: int, tournament: str, *commands: Request, job: Run | None = None
) -> int:
    request = await database.write(store_request, partition, tournament, *commands, job=job)
    database.announce()
    return request
