"""All that a worker may do in an arena. Beyond asking for jobs, it reaches only those that it holds.

A job is named by its lease, and `holder` is the worker's name.
"""

from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from seabattle_arena.arena import LocalArena
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.plan import MAX_GAMES
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol import limits, names
from seabattle_service.tasks import to_next_beat
from seabattle_service.timings import renewal_seconds
from seabattle_store import bot_logs, challenges, draft_runs, jobs, leases, previews, trials, versions

from .. import hosting
from .dispatch import answer_poll, run_of
from .draft_runs import settle
from .forms import LOGS_AT_ONCE, SEEDS_AT_ONCE, Heard, Orders, Poll, Report

_BODY = Body(2 * 1024 * 1024)

Holder = Annotated[str, Field(pattern=f"^{names.WORKER_NAME.pattern}$")]
Lease = Annotated[str, Field(pattern=r"^[a-z0-9_.-]{1,200}$")]
Logs = Annotated[
    dict[str, bot_logs.GameLog], Body(LOGS_AT_ONCE * (4 * limits.LOG_END_BYTES + limits.LOG_INDEX_BYTES))
]


@use_case("POST /api/arena/workers/{holder}")
async def poll(arena: LocalArena, holder: Holder, said: Annotated[Poll, _BODY]) -> Orders:
    """Says which jobs the worker is to keep, take and end."""
    return await answer_poll(arena.database, holder, said, arena.policy)


@use_case("POST /api/arena/workers/{holder}/news")
async def await_news(arena: LocalArena, holder: Holder, heard: Heard, renew: bool) -> Heard:
    """Answers once there is news of jobs, or after about a second. An idle worker renews its lease here."""
    news = arena.database.news
    if renew:  # Before the wait, since the worker may die during it.
        await arena.database.write_autocommit(leases.renew_held, holder)
    # If gateways that take turns answered each other's counts at once, the worker would never rest.
    count = heard.of_jobs if heard.source == news.source else news.counts["jobs"]
    await news.beyond("jobs", count, to_next_beat(renewal_seconds()) if heard.source else 0)
    return Heard(news.source, news.counts["jobs"], news.counts["any"])


@use_case("GET /api/arena/workers/{holder}/{job}/files")
async def archive(arena: LocalArena, holder: Holder, job: Lease) -> bytes:
    """The files of the job's version, as a zip."""

    def read(connection: Connection) -> bytes | None:
        whose = _version(connection, holder, job)
        return versions.archive_of(connection, *whose) or draft_runs.archive_of(connection, *whose)

    if (data := await arena.database.read(read)) is None:
        raise NotFoundError("its files have been deleted, with its account", see="seabattle bot list")
    return data


@use_case("GET /api/arena/workers/{holder}/{job}/seeds")
async def seeds(
    arena: LocalArena, holder: Holder, job: Lease, first: Annotated[int, Field(ge=0, le=MAX_GAMES)]
) -> list[int]:
    """The bot's seeds for `SEEDS_AT_ONCE` games, from that number."""
    _, tournament, bot = await arena.database.read(_parts, holder, job)
    if (run := await arena.database.read(run_of, tournament)) is None:
        raise ConflictError("this job is over")
    return [run.seed_for(bot, f"-{number}") for number in range(first, first + SEEDS_AT_ONCE)]


@use_case("GET /api/arena/workers/{holder}/{job}/rivals")
async def busy_rivals(arena: LocalArena, holder: Holder, job: Lease) -> list[str] | None:
    """The connected bots that have no room for the job's waiting games, if any waits."""
    _, tournament, _ = await arena.database.read(_parts, holder, job)
    return await hosting.busy_rivals(arena, tournament)


@use_case("POST /api/arena/workers/{holder}/{job}/logs")
async def add_logs(arena: LocalArena, holder: Holder, job: Lease, by_game: Logs) -> None:
    """Keeps what the bot printed in some games."""

    def write(connection: Connection) -> None:
        _, tournament, bot = _parts(connection, holder, job)
        # A trial keeps only its author's log, or strangers' trials would push a rival's own logs out.
        versions.lock_account(connection, bot)
        drafter = draft_runs.account_of(connection, tournament)
        if (drafter or trials.account_of(connection, tournament)) not in (None, bot):
            return
        if challenges.find(connection, tournament):  # Nor may people's games push them out.
            return
        _, version = _version(connection, holder, job)
        own = {
            game: one.bounded()
            for game, one in by_game.items()
            if names.STREAM_ID.fullmatch(game) and names.run_account(names.tournament_of(game), bot) == job
        }
        if own and (drafter or versions.is_kept(connection, bot, version)):  # Or it has just been erased.
            bot_logs.add(connection, bot, own)

    await arena.database.write(write)


@use_case("POST /api/arena/workers/{holder}/{job}/report")
async def report(arena: LocalArena, holder: Holder, job: Lease, said: Annotated[Report, _BODY]) -> None:
    """Keeps how far a version's build and check have got, how it did in a preview, or a draft's build."""

    def write(connection: Connection) -> None:
        account, version = _version(connection, holder, job)
        if job.startswith(f"{names.DRAFT}."):
            settle(connection, account, job.rpartition(".")[2], said)
        elif said.previews:
            previews.add(connection, account, version, said.previews, said.log)
        else:
            versions.report(connection, account, version, said.status, said.log, said.checks)

    await arena.database.write(write)


def _parts(connection: Connection, holder: str, job: str) -> list[str]:
    """Split a held lease into `run`, a tournament and a bot; or a kind, a bot, and a version or run."""
    if leases.holder_of(connection, job) != holder or job.count(".") != 2:
        raise ConflictError("another worker has taken over this job")
    return job.split(".")


def _version(connection: Connection, holder: str, job: str) -> tuple[str, str]:
    kind, first, second = _parts(connection, holder, job)
    if kind == names.DRAFT:
        own = draft_runs.private(connection, first, second)
        return first, own.version if own else ""
    is_of_version = kind in (names.BUILD, names.PREVIEW)
    return (first, second) if is_of_version else jobs.hand_in_of(connection, first, second)
