"""A run plays an account's draft, as a trial plays a version. It waits in a queue, and makes no version."""

import math
import time
from dataclasses import dataclass
from secrets import token_hex

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, TournamentId
from seabattle_arena.use_cases import use_case
from seabattle_errors import ConflictError, NotFoundError, TooManyError
from seabattle_protocol import limits
from seabattle_runner.hand_ins.tidying import Received
from seabattle_store import contests, draft_runs, versions
from seabattle_store.database import time_now
from seabattle_store.draft_runs import DraftRun, Private, Status
from seabattle_store.news import Listener
from seabattle_tournaments.jobs.draft_runs import cancel, start_of
from seabattle_tournaments.jobs.forms import Capabilities
from seabattle_tournaments.jobs.toolchains import await_workers, missing_toolchain
from seabattle_tournaments.saved_runs import Run

from .daily import charge_trial
from .drafts import files_of
from .intake import tidied
from .trials import check_games, match_against, rivals_of

_MINUTE_MS = 60_000
_HOUR_MS = 60 * _MINUTE_MS
_WAIT_SECONDS = 3


@dataclass
class NewDraftRun:
    """`revision` is the draft's, as she sees it. `rival` and `rules` are as a trial's.

    `again` is an earlier run of hers. Its seed is used, so the fleets and the bots' luck are the same.
    """

    revision: int
    rival: str
    rules: str | None = None
    games: int = 1
    again: str | None = None


@dataclass
class DraftRuns:
    """The latest first. `left` says how many more she may start now, and `rivals` is as for trials."""

    runs: list[DraftRun]
    left: int
    an_hour: int
    rivals: list[str]


@use_case("GET /api/bots/{name}/draft/runs")
async def list_runs(arena: LocalArena, name: BotName) -> DraftRuns:
    """The latest runs of an account's draft. A started one's score is at `/api/tournaments/{id}`."""
    return await arena.database.read(_of_account, name)


@use_case("GET /api/bots/{name}/draft/runs/{run}")
async def show_run(
    arena: LocalArena, name: BotName, run: TournamentId, after: Status | None = None
) -> DraftRun:
    """One run. While its status is `after`, the answer waits for up to 3 s."""
    news, until = Listener(arena.database.news, "runs"), time.monotonic() + _WAIT_SECONDS
    while (found := await arena.database.read(_find, name, run)).status == after and time.monotonic() < until:
        await news.wait(1, until - time.monotonic())
    return found


@use_case("POST /api/bots/{name}/draft/runs", once=True)
async def start_run(arena: LocalArena, name: BotName, wanted: NewDraftRun) -> DraftRun:
    """Puts the draft in the queue, to be built and to play unrated games. It cancels her last run."""
    database, run = arena.database, f"draft-t{(arena.secret or token_hex(8))[:16]}"
    check_games(wanted.games)
    if begun := await database.read(_begun, name, run):
        return begun
    received = await tidied(await database.read(files_of, name, wanted.revision))
    workers = await await_workers(database)
    return await database.write(_store, arena.partition, name, run, wanted, received, workers)


def _of_account(connection: Connection, bot: str) -> DraftRuns:
    registry.find(connection, bot)
    left = limits.RUNS_AN_HOUR - len(draft_runs.times_since(connection, bot, time_now(connection) - _HOUR_MS))
    return DraftRuns(
        draft_runs.latest(connection, bot), left, limits.RUNS_AN_HOUR, rivals_of(connection, bot)
    )


def _find(connection: Connection, bot: str, run: str) -> DraftRun:
    if found := draft_runs.find(connection, bot, run):
        return found
    raise _no_run(bot, run)


def _no_run(bot: str, run: str) -> NotFoundError:
    return NotFoundError(f"{bot} has no run {run[:80]!r}, or no longer").coded("no_run")


def _begun(connection: Connection, bot: str, run: str) -> DraftRun | None:
    """Give the run if this request has made it before. Otherwise, raise unless she may have another."""
    if begun := draft_runs.find(connection, bot, run):
        return begun
    at = time_now(connection)
    if len(recent := draft_runs.times_since(connection, bot, at - _HOUR_MS)) >= limits.RUNS_AN_HOUR:
        minutes = math.ceil((recent[0] + _HOUR_MS - at) / _MINUTE_MS)
        raise TooManyError(
            f"a draft may be run {limits.RUNS_AN_HOUR} times an hour; {bot} may again in {minutes} min"
        ).coded("too_many_runs", most=limits.RUNS_AN_HOUR, minutes=minutes)
    return None


def _store(
    connection: Connection,
    partition: int,
    bot: str,
    name: str,
    wanted: NewDraftRun,
    received: Received,
    workers: list[Capabilities],
) -> DraftRun:
    versions.lock_account(connection, bot)  # So the rate holds, whichever gateways are asked.
    registry.find(connection, bot)
    if begun := _begun(connection, bot, name):
        return begun
    if not received.problem and (missing := missing_toolchain(workers, received.language)):
        raise ConflictError(missing)
    seed, contest = _seed(connection, bot, wanted.again), contests.of_account(connection, bot)
    match = match_against(
        connection, bot, received.version, wanted.rival, wanted.rules, wanted.games, workers
    )
    charge_trial(connection, contest, bot, 0 if received.problem else match.most_bytes)
    for last in draft_runs.unfinished(connection):
        if last.account == bot:
            cancel(connection, last)
    # For one game, the admiral is not worth a process of its own.
    job = Run(name, seed, match.entrants, rated=wanted.games > 1, built_ins=match.built_ins).as_job()
    run = DraftRun(
        *(name, time_now(connection), wanted.revision, match.rival, match.rules.name, wanted.games),
        "failed" if received.problem else "waiting",
        received.problem or "",
    )
    start = "" if received.problem else start_of(match.command, job)
    own = Private(received.version, received.language, match.built_ins, seed, partition, start)
    draft_runs.add(connection, bot, run, own, received.archive)
    return _find(connection, bot, name)


def _seed(connection: Connection, bot: str, again: str | None) -> str:
    """She never sees a seed, since it would tell her the rival's fleet."""
    if again is None:
        return token_hex(16)
    if again.isprintable() and (earlier := draft_runs.private(connection, bot, again)):
        return earlier.seed
    raise _no_run(bot, again)
