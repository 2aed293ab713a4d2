"""Asks the director to start or steer a tournament, and waits for its answer."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta, Raw, Struct
from pydantic import Field
from sqlalchemy import Connection

from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.ids import (
    TournamentId,
)
from seabattle_arena.maintenance import await_services
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.commands import Start
from seabattle_competition.contest.events import DeedNoted
from seabattle_competition.plan import MAX_BOTS
from seabattle_errors import CommandError, ConflictError, InputError
from seabattle_protocol import limits, names
from seabattle_protocol.contest_stream import contest_and_number
from seabattle_protocol.messages import encode
from seabattle_protocol.requests import Request, read_request, request_body
from seabattle_runner.entrants import Entrant
from seabattle_service.tasks import poll
from seabattle_store import draft_runs, jobs, log, requests, versions
from seabattle_store.database import lock

from .in_contests import note_deed
from .saved_runs import Run

ANSWER_SECONDS = 30
NOT_CARRIED_OUT = "the request is stored, but the services have not carried it out yet"


class Submission(Struct, forbid_unknown_fields=True):
    """Commands for the director. With a `job`, workers host its bots."""

    requests: Annotated[list[Raw], Meta(min_length=1, max_length=MAX_BOTS + 1)]
    job: Run | None = None


def store_request(
    connection: Connection,
    partition: int,
    tournament: str,
    *commands: Request,
    job: Run | None = None,
) -> int:
    """Gives the first one's number. With a `job`, workers host its bots."""
    if job:
        bots = {bot.name: (bot.version, _language_of(connection, bot)) for bot in job.entrants}
        owners = {bot.name: bot.owner for bot in job.entrants if bot.owner}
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


def _language_of(connection: Connection, bot: Entrant) -> str | None:
    """One that has just been deleted has `other`, so that any worker takes it and finds that out."""
    if bot.version is None:
        return None
    kept = versions.of_account(connection, bot.account)
    language = next((one.language for one in kept if one.version == bot.version), None)
    return language or draft_runs.language_of(connection, bot.account, bot.version) or "other"


@use_case("GET /api/hosting/director")
async def await_director(arena: LocalArena, partition: int | None = None) -> int:
    """Waits for a referee and a director, and gives the director's partition, which must be `partition`."""
    _check_partition(arena, partition)
    if not arena.embedded:  # Or they are in this very process.
        await await_services(arena.database, "referee", "director")
    return arena.partition


@use_case("POST /api/hosting/{id}/requests")
async def submit(
    arena: LocalArena,
    id: TournamentId,
    partition: int,
    sent: Annotated[Submission, Body(limits.SETUP_BYTES + 512 * 1024)],
) -> int:
    """Asks the director, which takes every command before it pairs anything. It gives the first's number."""
    commands = [read_request(id, bytes(body).decode(errors="replace")) for body in sent.requests]
    if contest := contest_and_number(id)[0]:
        raise ConflictError(f"{id} decides a grade in {contest}, so only the arena runs it, and to its end")
    if arena.caller:  # Only a command on the arena's own machine may bring services of its own.
        stream = (await arena.database.read(log.find, [id])).get(id)
        _check_partition(arena, partition, stream.partition if stream else None)
        if sent.job:
            _check_job(sent.job)
            await await_services(arena.database, "worker")

    def store(connection: Connection) -> int:
        first = commands[0]
        # The organiser's own matches would crowd a contest's history.
        if isinstance(first, Start) and len(first.setup.players) > 2 and not log.find(connection, [id]):
            note_deed(connection, first.setup, arena.actor, DeedNoted("tournament_started", subject=id))
        return store_request(connection, partition, id, *commands, job=sent.job)

    return await arena.database.write(store)


@use_case("GET /api/hosting/requests/{number}")
async def is_granted(arena: LocalArena, number: Annotated[int, Field(ge=0, lt=2**31)]) -> bool:
    """False while a request waits. One that was refused is an error, in the director's words."""
    return await requests.is_granted(arena.database, number)


async def ask_director(
    arena: Arena, partition: int, tournament: str, commands: Sequence[Request], job: Run | None = None
) -> int:
    return await submit(
        arena, tournament, partition, Submission([Raw(request_body(one)) for one in commands], job)
    )


async def await_granted(arena: Arena, request: int) -> None:
    if not await poll(partial(is_granted, arena, request), ANSWER_SECONDS):
        raise CommandError(NOT_CARRIED_OUT)


def _check_partition(arena: LocalArena, *wanted: int | None) -> None:
    if set(wanted) - {None, arena.partition}:
        raise ConflictError(
            "a command on the arena's own machine started this tournament, with services of its own; "
            "run this there, without --arena"
        )


def _check_job(job: Run) -> None:
    if not 0 < len({bot.name for bot in job.entrants}) == len(job.entrants):
        raise InputError("a job has one bot or more, each with its own name")
    for bot in job.entrants:
        names.check_name(bot.name)
        names.check_name(bot.account)
        if bot.version is not None and not (bot.is_handed_in and names.VERSION.fullmatch(bot.version)):
            raise InputError(f"{bot.name} cannot have that version")
        if not (bot.is_handed_in or bot.command in names.BUILT_INS):
            raise InputError(f"the arena runs no command line that it is sent, so it cannot host {bot.name}")
    if not all(
        1 <= most <= limits.CAPACITY for most in (job.capacity, job.games_at_once) if most is not None
    ):
        raise InputError(f"capacity and games_at_once go from 1 to {limits.CAPACITY:,}")
