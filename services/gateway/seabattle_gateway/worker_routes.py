"""What a worker does with its token. Each route is one method of `Work`."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from seabattle_competition.plan import MAX_GAMES
from seabattle_protocol import limits, names
from seabattle_service.responses import as_json
from seabattle_store.database import Database
from seabattle_tournaments.jobs.forms import LOGS_AT_ONCE, Policy, Poll, Report
from seabattle_tournaments.jobs.work import DirectWork

from .access import Access
from .bodies import read_body

_BODY_BYTES = 2 * 1024 * 1024
_LOGS_BYTES = LOGS_AT_ONCE * 4 * limits.LOG_END_BYTES

Job = Annotated[str, Path(pattern=r"^[a-z0-9_.-]{1,200}$")]


def worker_routes(database: Database, access: Access, policy: Policy) -> APIRouter:
    routes = APIRouter(
        prefix="/api/arena/workers/{holder}",
        include_in_schema=False,
        dependencies=[Depends(access.require_worker)],
    )

    async def work_of(holder: Annotated[str, Path(pattern=f"^{names.WORKER_NAME.pattern}$")]) -> DirectWork:
        return DirectWork(database, holder, policy)

    Work = Annotated[DirectWork, Depends(work_of)]

    @routes.post("")
    async def poll(work: Work, request: Request) -> Response:
        return as_json(await work.poll(await read_body(request, Poll, _BODY_BYTES)))

    @routes.get("/{job}/files")
    async def files(work: Work, job: Job) -> Response:
        return Response(await work.archive(job), media_type="application/zip")

    @routes.get("/{job}/seeds")
    async def seeds(work: Work, job: Job, first: Annotated[int, Query(ge=0, le=MAX_GAMES)]) -> Response:
        return as_json(await work.seeds(job, first))

    @routes.get("/{job}/rivals")
    async def busy_rivals(work: Work, job: Job) -> Response:
        return as_json([await work.busy_rivals(job)])

    @routes.post("/{job}/logs")
    async def add_logs(work: Work, job: Job, request: Request) -> Response:
        await work.add_logs(job, await read_body(request, dict[str, bytes], _LOGS_BYTES))
        return as_json(None)

    @routes.post("/{job}/report")
    async def report(work: Work, job: Job, request: Request) -> Response:
        await work.report(job, await read_body(request, Report, _BODY_BYTES))
        return as_json(None)

    return routes
