"""What `--arena` does with the organiser's token. Each route is one method of `Arena` or of `Hosting`."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Request, Response

from seabattle_arena.api_forms import BotNames, Submission
from seabattle_arena.direct import DirectArena
from seabattle_arena.maintenance import await_services
from seabattle_contest.finals import Served
from seabattle_contest.roster import Student
from seabattle_errors import InputError
from seabattle_protocol import limits, names
from seabattle_protocol.requests import read_request
from seabattle_service.responses import as_json
from seabattle_store import log
from seabattle_tournaments.hosting import DirectHosting
from seabattle_tournaments.saved_runs import Run

from .access import Access
from .bodies import read_body

_SHORT_BYTES = 64 * 1024
_SUBMISSION_BYTES = limits.SETUP_BYTES + 512 * 1024

Id = Annotated[str, Path(pattern=f"^{names.STREAM_ID.pattern}$")]


def _check_job(job: Run) -> None:
    if not 0 < len({bot.name for bot in job.entrants}) == len(job.entrants):
        raise InputError("a job has one bot or more, each with its own name")
    for bot in job.entrants:
        names.check_name(bot.name)
        if bot.version is not None and not (bot.is_handed_in and names.VERSION.fullmatch(bot.version)):
            raise InputError(f"{bot.name} cannot have that version")
        if not (bot.is_handed_in or bot.command in names.BUILT_INS):
            raise InputError(f"the arena runs no command line that it is sent, so it cannot host {bot.name}")
    if not all(
        1 <= most <= limits.CAPACITY for most in (job.capacity, job.games_at_once) if most is not None
    ):
        raise InputError(f"capacity and games_at_once go from 1 to {limits.CAPACITY:,}")


def organiser_routes(arena: DirectArena, partition: int, access: Access) -> APIRouter:
    """`partition` is the director's."""
    routes = APIRouter(
        prefix="/api/arena", include_in_schema=False, dependencies=[Depends(access.require_organiser)]
    )
    hosting, served = DirectHosting(arena.database), Served(arena, partition)

    @routes.get("/services")
    async def services(adopting: int | None = None) -> Response:
        served.check_partition(adopting)
        await served.await_services()
        return as_json(partition)

    @routes.get("/bots")
    async def bots() -> Response:
        return as_json(await arena.bots())

    @routes.get("/people")
    async def people() -> Response:
        return as_json(await arena.registry.people())

    @routes.post("/bots")
    async def add_bot(request: Request) -> Response:
        student = await read_body(request, Student, _SHORT_BYTES)
        return as_json(await arena.registry.for_request(access.secret_of(request, student)).add(student))

    @routes.post("/bots/{name}/password")
    async def reset_bot(name: Id, request: Request) -> Response:
        return as_json(await arena.registry.for_request(access.secret_of(request)).reset(name))

    @routes.delete("/bots/{name}")
    async def remove_bot(name: Id) -> Response:
        await arena.registry.remove(name)
        return as_json(None)

    @routes.put("/students")
    async def describe(request: Request) -> Response:
        await arena.registry.describe(await read_body(request, list[Student], _SUBMISSION_BYTES))
        return as_json(None)

    @routes.get("/seeding/{ladder}")
    async def ladder_order(ladder: Id) -> Response:
        return as_json(await arena.contest.ladder_order(ladder))

    @routes.post("/playable")
    async def check_workers(request: Request) -> Response:
        await arena.check_workers(await read_body(request, dict[str, str], _SUBMISSION_BYTES))
        return as_json(None)

    @routes.post("/thinking")
    async def thinking(request: Request) -> Response:
        return as_json(await arena.thinking_ms(await read_body(request, BotNames, _SHORT_BYTES)))

    @routes.post("/tournaments/{id}/requests")
    async def submit(id: Id, request: Request) -> Response:
        sent = await read_body(request, Submission, _SUBMISSION_BYTES)
        commands = [read_request(id, bytes(body).decode(errors="replace")) for body in sent.requests]
        if stream := (await arena.database.read(log.find, [id])).get(id):
            served.check_partition(stream.partition)
        if sent.job:
            _check_job(sent.job)
            await await_services(arena.database, "worker")
        return as_json(await arena.submit(partition, id, commands, sent.job))

    @routes.get("/requests/{number}")
    async def outcome(number: Annotated[int, Path(ge=0, lt=2**31)]) -> Response:
        return as_json(await arena.is_granted(number))

    @routes.get("/tournaments/{id}/host")
    async def has_runner(id: Id) -> Response:
        return as_json(await arena.has_runner(id))

    @routes.put("/tournaments/{id}/host/{holder}")
    async def renew(id: Id, holder: Id) -> Response:
        return as_json(await hosting.renew(id, holder))

    @routes.delete("/tournaments/{id}/host/{holder}")
    async def release(id: Id, holder: Id) -> Response:
        await hosting.release(id, holder)
        return as_json(None)

    @routes.put("/tournaments/{id}/accounts")
    async def add_accounts(id: Id, request: Request) -> Response:
        return as_json(await hosting.add_accounts(id, set(await read_body(request, BotNames, _SHORT_BYTES))))

    @routes.delete("/tournaments/{id}/accounts")
    async def drop_accounts(id: Id) -> Response:
        await hosting.drop_accounts(id)
        return as_json(None)

    @routes.get("/tournaments/{id}/rivals")
    async def busy_rivals(id: Id) -> Response:
        return as_json([await hosting.busy_rivals(id)])

    return routes
