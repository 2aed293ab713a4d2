"""`match` and the `tournament` commands."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from seabattle_competition.commands import OrganiserAction
from seabattle_competition.events import TournamentStarted
from seabattle_competition.report import report_of
from seabattle_competition.tournament import Tournament
from seabattle_errors import InputError
from seabattle_organiser import tournaments
from seabattle_organiser.files import read_rules
from seabattle_organiser.forecast import forecast
from seabattle_organiser.lineup import BrokenBotsError
from seabattle_organiser.plans import read_tournament, setup_of
from seabattle_organiser.runs import TournamentRun
from seabattle_organiser.saved_runs import Run, new_run
from seabattle_readmodel.histories import find_tournament
from seabattle_runner.entrants import entrant_of, with_unique_names

from ..runtime import asked_to_stop
from ..views import forecast as forecast_view
from ..views import reports
from ..views.output import print_csv, print_json
from ..views.progress import progress_bar
from ..wiring import open_arena


async def match(
    bots: tuple[str, str],
    rules: str,
    seed: str | None,
    capacity: int | None,
    *,
    games_at_once: int | None,
    as_json: bool,
    **settings: Any,
) -> None:
    entrants = with_unique_names([entrant_of(bot) for bot in bots])
    setup = setup_of(entrants, [read_rules(rules)], **settings)
    chosen = new_run("match", entrants, seed, capacity, games_at_once)
    await _start(chosen, setup, {}, as_json=as_json, throwaway=True)


async def run(file: Path, seed: str | None, capacity: int | None, *, as_json: bool) -> None:
    entered = read_tournament(file)
    chosen = new_run(
        file.stem,
        entered.entrants,
        entered.seed if seed is None else seed,
        capacity or entered.capacity,
        entered.games_at_once,
    )
    with _suggesting_forfeit(file):
        await _start(chosen, entered.setup, entered.broken, as_json=as_json, forfeit=entered.forfeits_broken)


@contextmanager
def _suggesting_forfeit(file: Path) -> Iterator[None]:
    try:
        yield
    except BrokenBotsError as error:
        raise InputError(
            f'{error}\n\nTo play without broken bots, add on_broken = "forfeit" to {file}.'
        ) from None


async def _start(
    chosen: Run,
    setup: TournamentStarted,
    broken: dict[str, str],
    *,
    as_json: bool,
    forfeit: bool = False,
    throwaway: bool = False,
) -> None:
    async with (
        open_arena() as arena,
        tournaments.start(arena, chosen, setup, broken, forfeit=forfeit, throwaway=throwaway) as running,
    ):
        tournament, stopped = await _play(running, quiet=as_json)
    _conclude(tournament, as_json=as_json, stopped=stopped)


async def resume(name: str, capacity: int | None, *, as_json: bool) -> None:
    async with open_arena() as arena:
        tournament, stopped = (await find_tournament(arena.database, name)).tournament, False
        if not tournament.over:
            async with tournaments.resume(arena, tournament, capacity) as running:
                tournament, stopped = await _play(running, quiet=as_json)
    _conclude(tournament, as_json=as_json, stopped=stopped)


async def _play(running: TournamentRun, *, quiet: bool) -> tuple[Tournament, bool]:
    with asked_to_stop() as stop, progress_bar(running.run.id, quiet=quiet) as watch:
        return await running.play(stop, watch), stop.is_set()


def _conclude(tournament: Tournament, *, as_json: bool, stopped: bool) -> None:
    reports.show(report_of(tournament), as_json=as_json)
    if not tournament.over:
        print(f"Stopped. To go on: seabattle tournament resume {tournament.id}", file=sys.stderr)
    if stopped and tournament.status != "finished":
        raise asyncio.CancelledError


async def check(file: Path, *, as_json: bool) -> None:
    entered = read_tournament(file)
    async with open_arena() as arena:
        with _suggesting_forfeit(file):
            found = await forecast(arena, entered)
    if as_json:
        print_json(found)
    else:
        forecast_view.show(found, entered.setup.wait_ms)


async def status(name: str, *, crosstable: bool, as_csv: bool, as_json: bool) -> None:
    async with open_arena() as arena:
        report = report_of((await find_tournament(arena.database, name)).tournament)
    if as_csv and not as_json:
        print_csv(reports.crosstable_rows(report) if crosstable else reports.standings_rows(report))
    else:
        reports.show(report, as_json=as_json, crosstable=crosstable)


async def apply_action(name: str, action: OrganiserAction, *, as_json: bool) -> None:
    async with open_arena() as arena:
        tournament = await tournaments.apply_action(arena, name, action)
    reports.show(report_of(tournament), as_json=as_json)
