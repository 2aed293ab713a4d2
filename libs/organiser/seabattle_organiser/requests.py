"""Asking the director."""

from sqlalchemy import Connection

from seabattle_protocol.messages import encode
from seabattle_protocol.requests import Request, request_body
from seabattle_runner.entrants import Entrant
from seabattle_store import jobs, requests, versions
from seabattle_store.database import Database

from .saved_runs import Run


def store_request(
    connection: Connection, partition: int, tournament: str, *commands: Request, job: Run | None = None
) -> int:
    """Gives the first one's number. With a `job`, workers host its bots."""
    if job:
        bots = {bot.name: (bot.version, _language_of(connection, bot)) for bot in job.entrants}
        jobs.add(connection, tournament, encode(job), bots, whole=job.whole)
    first, *_ = [requests.submit(connection, partition, tournament, request_body(one)) for one in commands]
    return first


def _language_of(connection: Connection, bot: Entrant) -> str | None:
    """One that has just been deleted has `other`, so that any worker takes it and finds that out."""
    if bot.version is None:
        return None
    kept = versions.of_account(connection, bot.name)
    return next((one.language for one in kept if one.version == bot.version), "other")


async def submit_request(
    database: Database, partition: int, tournament: str, *commands: Request, job: Run | None = None
) -> int:
    request = await database.write(store_request, partition, tournament, *commands, job=job)
    database.announce()
    return request
