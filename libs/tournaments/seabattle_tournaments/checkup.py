"""The doctor's checkup of a whole arena: its own machine and servers, and what its workers have found.

Only a worker can try its own sandbox. It is asked by a lease, which it sees in the answer to its next poll.
"""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from secrets import token_hex
from socket import gethostname
from typing import NamedTuple

from sqlalchemy import Connection

from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.doctor import clock
from seabattle_arena.doctor.database import try_database
from seabattle_arena.doctor.findings import Finding, found, found_in
from seabattle_arena.doctor.home import try_home
from seabattle_arena.doctor.starters import try_starters
from seabattle_arena.doctor.waiting import PATIENCE_SECONDS
from seabattle_arena.use_cases import use_case
from seabattle_errors import InputError, SeabattleError
from seabattle_runner.cpu_usage import CORES
from seabattle_store import leases, migrate
from seabattle_store.database import notify
from seabattle_store.keys import WrongKeyError

from .jobs.dispatch import CHECKUP_LEASE, checkup_asked, live_workers
from .jobs.forms import Capabilities


@dataclass
class WorkerCheckup:
    """`tried_at` is when it last tried its starters, by its own clock."""

    name: str
    host: str
    findings: list[Finding]
    tried_at: int | None


@dataclass
class Checkup:
    """`works` is false if any finding is a failure. While `is_trying`, some worker has more to tell.

    `at` is the arena's time.
    """

    works: bool
    is_trying: bool
    at: int
    findings: list[Finding]
    workers: list[WorkerCheckup]


class _Running(NamedTuple):
    services: set[str]
    workers: dict[str, Capabilities | None]
    asked: str | None

    @property
    def is_trying(self) -> bool:
        reports = (worker and worker.health for worker in self.workers.values())
        return bool(self.asked) and any(not one or one.asked != self.asked for one in reports)


def checkup_of(findings: list[Finding], workers: list[WorkerCheckup], *, is_trying: bool = False) -> Checkup:
    every = [*findings, *(one for worker in workers for one in worker.findings)]
    return Checkup(not _fails(every), is_trying, clock.now_ms(), findings, workers)


def _fails(findings: list[Finding]) -> bool:
    return any(one.level == "failure" for one in findings)


@use_case("GET /api/doctor")
async def show_checkup(arena: LocalArena) -> Checkup:
    """Tries the arena's home, servers and clock, and adds what each worker found when it last tried."""
    own = asyncio.ensure_future(arena.checkups.get(partial(_try_own, arena)))
    running = await _running(arena)
    if arena.caller is None and not (running and (running.workers or running.services)):
        bots, findings = await try_bots_here(arena), await own
        return checkup_of([*findings, found("not_running"), *_news_in(bots, findings)], [])
    findings = await own
    if running is None:  # The database's finding says why.
        return checkup_of(findings, [])
    workers = [_checkup_of_worker(name, said, findings) for name, said in running.workers.items()]
    if not all(_fails(worker.findings) for worker in workers):
        for worker in workers:  # The others take its hand-ins.
            worker.findings = [
                replace(one, level="warning") if one.level == "failure" else one for one in worker.findings
            ]
    needed = () if arena.embedded else ("referee", "director")
    missing = [found("no_service", service=one) for one in needed if one not in running.services]
    missing += [] if workers else [found("no_worker")]
    return checkup_of([*findings, *missing], workers, is_trying=running.is_trying)


@use_case("POST /api/doctor")
async def ask_for_checkup(arena: LocalArena) -> None:
    """Has every worker try its sandbox and starters again, unless they are doing that already."""
    arena.checkups.forget()
    if (running := await _running(arena)) and running.workers and not running.is_trying:
        await arena.database.write(_ask, running.asked)


def _ask(connection: Connection, answered: str | None) -> None:
    if answered:
        leases.drop(connection, CHECKUP_LEASE, answered)
    leases.renew(connection, CHECKUP_LEASE, token_hex(8))  # Of two who ask at once, the first has it.
    notify(connection, "jobs")


async def try_bots_here(arena: Arena) -> list[Finding]:
    """Try what a worker on this machine would need."""
    home = await try_home(arena.home, runs_bots=True)
    return home if _fails(home) else [*home, *await try_starters(arena.home, arena.sandbox, CORES)]


async def _try_own(arena: LocalArena) -> list[Finding]:
    trials = [
        try_home(arena.home, has_database=arena.embedded),
        _try_database(arena),
        _try_certificate(arena),
    ]
    if urls := arena.broker_urls:
        from seabattle_arena.doctor.broker import try_broker  # Slow to import.

        trials.append(try_broker(*urls))
    return [*(one for some in await asyncio.gather(*trials) for one in some), *clock.try_synchronisation()]


async def _try_database(arena: LocalArena) -> list[Finding]:
    findings = await try_database(arena.database, arena.disk_bytes)
    if arena.embedded and any(one.code == "schema" for one in findings):  # On servers, few have the key.
        try:
            await arena.check_key()
        except WrongKeyError as error:
            findings.append(found_in("wrong_key", error))
    return findings


async def _try_certificate(arena: LocalArena) -> list[Finding]:
    try:
        if not (certificate := await asyncio.to_thread(arena.read_certificate)):
            return []
    except InputError as error:
        return [found_in("certificate_unusable", error)]
    return [
        found("certificate_overdue" if certificate.is_overdue else "certificate", until=certificate.until)
    ]


async def _running(arena: LocalArena) -> _Running | None:
    """Give None if the database cannot say."""

    def read(connection: Connection) -> _Running:
        migrate.check(connection)
        # An embedded command has a referee and a director of its own, and is no running arena.
        kinds = ("gateway",) if arena.embedded else ("gateway", "referee", "director")
        services = {kind for kind in kinds if leases.members(connection, kind)}
        return _Running(services, live_workers(connection), checkup_asked(leases.holders(connection)))

    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await arena.database.read(read)
    except (SeabattleError, TimeoutError):
        return None


def _checkup_of_worker(name: str, said: Capabilities | None, arenas: list[Finding]) -> WorkerCheckup:
    if not (said and (health := said.health)):
        return WorkerCheckup(name, "", [found("untried")], None)
    tried = [said.finding] if said.finding else health.starters
    home = _news_in(health.home, arenas) if health.host == gethostname() else health.home
    return WorkerCheckup(
        name, health.host, [*home, *(tried or [found("sandbox"), found("untried")])], health.tried_at
    )


def _news_in(findings: list[Finding], known: list[Finding]) -> list[Finding]:
    """Leave out what has been said of the same home."""
    homes = {one.values["home"] for one in known if "home" in one.values}
    return [one for one in findings if one.values.get("home") not in homes]
