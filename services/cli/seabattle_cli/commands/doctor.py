"""`doctor`, which tries an arena and changes nothing in it."""

import asyncio
import sys
import tempfile
import textwrap
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from secrets import token_hex

from typer import Exit

from seabattle_arena.arena import Arena, RemoteArena
from seabattle_arena.doctor import clock
from seabattle_arena.doctor.findings import Finding, found
from seabattle_arena.doctor.home import try_home
from seabattle_arena.doctor.waiting import PATIENCE_SECONDS, SILENT
from seabattle_bus.address import ArenaAddress
from seabattle_errors import CommandError, UnavailableError
from seabattle_protocol import names
from seabattle_store.database import Sqlite
from seabattle_tournaments.checkup import Checkup, ask_for_checkup, checkup_of, show_checkup, try_bots_here
from seabattle_tournaments.jobs import work
from seabattle_tournaments.jobs.forms import Heard

from ..arenas import workers_address
from ..home_lock import served_tls
from ..options import ArenaUrl, Commands, Json
from ..output import count, plain, print_json, warn
from ..remote import open_remote
from ..settings import Settings, read_settings
from ..wiring import STACK_PASSED_BY, WiredArena, database_of, passes_stack_by

_MARKS = {"ok": "ok", "note": "note", "warning": "warn", "failure": "FAIL"}
_LOOK_SECONDS = 0.2

app = Commands()


class _Unchanging(Settings):
    @property
    def folder(self) -> Path:
        """The home, which is neither made nor made private."""
        return self.home.expanduser().absolute()


@app.command()
async def doctor(as_json: Json = False, _: ArenaUrl = None) -> None:
    """It exits with 1 only if the arena cannot work. The workers of a running arena try their own machines.

    With a worker's settings, it tries this machine as that worker.
    """
    checkup = await _checkup(_Unchanging.model_construct(**dict(read_settings())))
    (print_json if as_json else _show)(checkup)
    raise Exit(0 if checkup.works else 1)


async def _checkup(settings: Settings) -> Checkup:
    address = ArenaAddress(settings.arena_url.get_secret_value()) if settings.arena_url else None
    name = address.name if address else ""
    if name == names.WORKER or (settings.worker_token and not name and not settings.database_url):
        async with open_remote(settings, workers_address(settings)) as arena:
            way_in, bots = await asyncio.gather(_try_as_worker(arena), try_bots_here(arena))
        return checkup_of([way_in, *bots], [])
    if address:
        async with open_remote(settings, address) as arena:
            try:
                return await _whole(arena)
            except (UnavailableError, CommandError, TimeoutError) as error:
                return checkup_of([found("arena_unusable", cause=str(error) or SILENT)], [])
    # Merely to look for the database would hang on a dead disk.
    if (home := await try_home(settings.folder))[0].code in ("home_silent", "home_unwritable"):
        return checkup_of(home, [])
    if passes_stack_by(settings):
        warn(STACK_PASSED_BY)
    if not (settings.tls_cert or settings.tls_key):
        settings = settings.model_copy(update=served_tls(settings.folder))
    async with _as_it_is(settings) as local:
        return await _whole(local)


@asynccontextmanager
async def _as_it_is(settings: Settings) -> AsyncIterator[WiredArena]:
    """Open the arena with no migration. An empty database elsewhere stands in for one not yet made."""
    with tempfile.TemporaryDirectory() as spare:
        is_there = settings.database_url or settings.broker_url or (settings.folder / "arena.db").exists()
        database = database_of(settings, PATIENCE_SECONDS) if is_there else Sqlite(Path(spare, "arena.db"))
        arena = WiredArena(settings, database)
        try:
            yield arena
        finally:
            await arena.close()


async def _whole(arena: Arena) -> Checkup:
    """Give a checkup for which every worker has tried its starters anew."""
    checkup = await _look(arena)
    if checkup.workers:
        with suppress(UnavailableError):  # As on a full disk, which the checkup names.
            await ask_for_checkup(arena)
        if sys.stderr.isatty():
            print("The workers are trying their starters…", file=sys.stderr)
        while (checkup := await _look(arena)).is_trying:
            await asyncio.sleep(_LOOK_SECONDS)
    return checkup


async def _look(arena: Arena) -> Checkup:
    if not isinstance(arena, RemoteArena):
        return await show_checkup(arena)
    asked_ms = clock.now_ms()
    async with asyncio.timeout(2 * PATIENCE_SECONDS):  # The arena may be waiting for a server of its own.
        checkup = await show_checkup(arena)
    checkup.findings += clock.compared("clock_off_arena", asked_ms, checkup.at)
    return checkup


async def _try_as_worker(arena: RemoteArena) -> Finding:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await work.await_news(arena, f"worker-{token_hex(8)}", Heard(), renew=False)
    except (UnavailableError, CommandError, TimeoutError) as error:
        return found("arena_unusable", cause=str(error) or SILENT)
    return found("arena", url=arena.web_address)


def _show(checkup: Checkup) -> None:
    _print_findings(checkup.findings)
    for worker in checkup.workers:
        print("\n" + plain(f"{worker.name}, on {worker.host}:" if worker.host else f"{worker.name}:"))
        _print_findings(worker.findings)
    every = [*checkup.findings, *(one for worker in checkup.workers for one in worker.findings)]
    warnings = sum(one.level == "warning" for one in every)
    works = f"The arena can work, with {count(warnings, 'warning')}." if warnings else "The arena can work."
    print(f"\n{works if checkup.works else 'The arena cannot work until each FAIL is mended.'}")


def _print_findings(findings: list[Finding]) -> None:
    for one in findings:
        lines = "\n".join(map(plain, [*one.text.splitlines(), *one.cure.splitlines()]))
        print(f"{_MARKS[one.level]:6}{textwrap.indent(lines, ' ' * 6).lstrip()}")
