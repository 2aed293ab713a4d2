"""Asking the director."""

import asyncio
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from seabattle_errors import CommandError
from seabattle_protocol.messages import encode
from seabattle_protocol.requests import Request, request_body
from seabattle_runner.entrants import Entrant
from seabattle_store import jobs, log, requests, versions
from seabattle_store.database import Database, lock

from .saved_runs import Run

_ANSWER_SECONDS = 30


def store_request(
    connection: Connection,
    partition: int,
    tournament: str,
    *commands: Request,
    job: Run | None = None,
    owners: Mapping[str, str] | None = None,
) -> int:
    """Gives the first one's number. With a `job`, workers host its bots.

    `owners` has the account of any hand-in that plays under another name.
    """
    if job:
        bots = {bot.name: (bot.version, _language_of(connection, bot, owners or {})) for bot in job.entrants}
        jobs.add(connection, tournament, encode(job), bots, whole=job.whole, owners=owners)
    first, *_ = [requests.submit(connection, partition, tournament, request_body(one)) for one in commands]
    return first


def store_start(
    connection: Connection, partition: int, tournament: str, commands: Sequence[Request], job: Run | None
) -> int | None:
    """Ask for a tournament, unless that has been done. Give its request's number, if it has not begun."""
    lock(connection, tournament)
    waiting = next(
        (one.id for one in requests.waiting(connection, partition) if one.tournament == tournament), None
    )
    if log.find(connection, [tournament]):
        return None
    return waiting or store_request(connection, partition, tournament, *commands, job=job)


def _language_of(connection: Connection, bot: Entrant, owners: Mapping[str, str]) -> str | None:
    """One that has just been deleted has `other`, so that any worker takes it and finds that out."""
    if bot.version is None:
        return None
    kept = versions.of_account(connection, owners.get(bot.name, bot.name))
    return next((one.language for one in kept if one.version == bot.version), "other")


async def submit_request(
    database: Database, partition: int, tournament: str, *commands: Request, job: Run | None = None
) -> int:
    request = await database.write(store_request, partition, tournament, *commands, job=job)
    database.announce()
    return request


async def await_granted(database: Database, request: int) -> None:
    """One that is refused raises, with the director's words."""
    for _ in range(_ANSWER_SECONDS * 20):
        if await requests.is_granted(database, request):
            return
        await asyncio.sleep(0.05)
    raise CommandError("the request is stored, but the services have not carried it out yet")
