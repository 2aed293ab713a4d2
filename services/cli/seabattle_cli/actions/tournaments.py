"""`match` and the `tournament` commands."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from seabattle_arena.arena import Arena
from seabattle_competition.commands import OrganiserAction
from seabattle_competition.events import TournamentStarted
from seabattle_competition.report import report_of
from seabattle_competition.tournament import Tournament
from seabattle_errors import InputError
from seabattle_formats.files import read_rules
from seabattle_readmodel.histories import find_tournament
from seabattle_runner.entrants import entrant_of, with_pseudonyms, with_unique_names
from seabattle_tournaments import steering
from seabattle_tournaments.forecast import forecast
from seabattle_tournaments.lineup import BrokenBotsError
from seabattle_tournaments.plans import TournamentFile, read_tournament, setup_of
from seabattle_tournaments.runs import TournamentRun
from seabattle_tournaments.saved_runs import Run, new_run, saved_run
from seabattle_tournaments.seeding import seeded

from ..arenas import arena_of, chosen_arena
from ..runtime import asked_to_stop
from ..settings import read_settings
from ..views import forecast as forecast_view
from ..views import reports
from ..views.output import print_csv, print_json
from ..views.progress import progress_bar
from .reporting import print_report


def _pseudonym_secret() -> str:
    return read_settings().pseudonym_secret()


async def match(
    bots: tuple[str, str],
    rules: str,
    seed: str | None,
    capacity: int | None,
    *,
    games_at_once: int | None,
    sandboxed: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    named = [entrant_of(bot, sandboxed=sandboxed) for bot in bots]
    reports.show_pseudonyms(entrants := with_unique_names(with_pseudonyms(named, _pseudonym_secret)))
    setup = setup_of(entrants, [read_rules(rules)], **settings)
    chosen = new_run("match", entrants, seed, capacity, games_at_once)
    await _start(chosen, setup, {}, as_json=as_json, throwaway=True)


async def run(
    file: Path, seed: str | None, capacity: int | None, ladder: str | None, *, sandboxed: bool, as_json: bool
) -> None:
    entered = await _entered_in(file, ladder, sandboxed=sandboxed)
    chosen = new_run(
        file.stem,
        entered.entrants,
        entered.seed if seed is None else seed,
        capacity or entered.capacity,
        entered.games_at_once,
    )
    with _suggesting_forfeit(file):
        await _start(
            chosen,
            entered.setup,
            entered.broken,
            as_json=as_json,
            forfeit=entered.forfeits_broken,
            hand_ins_only=entered.hand_ins_only,
        )


async def _entered_in(file: Path, ladder: str | None, *, sandboxed: bool) -> TournamentFile:
    entered = read_tournament(file, _pseudonym_secret, sandboxed=sandboxed)
    reports.show_pseudonyms(entered.entrants)
    if ladder is None:
        return entered
    async with chosen_arena() as arena:
        return await seeded(arena, entered, ladder)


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
    hand_ins_only: bool = False,
) -> None:
    account = next((bot.name for bot in chosen.entrants if bot.command is None), None)
    async with chosen_arena(account) as arena:
        async with steering.start(
            arena, chosen, setup, broken, forfeit=forfeit, throwaway=throwaway, hand_ins_only=hand_ins_only
        ) as running:
            ending = await _play(running, quiet=as_json)
        await _conclude(arena, ending, as_json=as_json)


class _Ending(NamedTuple):
    tournament: Tournament
    stopped: bool = False
    goes_on: bool = False


async def resume(name: str, capacity: int | None, *, as_json: bool) -> None:
    async with arena_of(name, to_play=True) as arena:
        ending = _Ending((await find_tournament(arena.tournament_page, name)).tournament)
        if not ending.tournament.over:
            async with steering.resume(arena, ending.tournament, capacity) as running:
                ending = await _play(running, quiet=as_json)
        await _conclude(arena, ending, as_json=as_json)


async def _play(running: TournamentRun, *, quiet: bool) -> _Ending:
    with asked_to_stop() as stop, progress_bar(running.run.id, quiet=quiet) as watch:
        return _Ending(await running.play(stop, watch), stop.is_set(), running.goes_on_alone)


async def _conclude(arena: Arena, ending: _Ending, *, as_json: bool) -> None:
    tournament = ending.tournament
    if ending.stopped:
        reports.show(report_of(tournament), as_json=as_json)
    else:
        await print_report(arena, tournament, as_json=as_json)
    if not tournament.over:
        news = "It goes on in the arena. To follow it again" if ending.goes_on else "Stopped. To go on"
        same = ", with the same --arena" if read_settings().arena_url else ""
        print(f"{news}{same}: seabattle tournament resume {tournament.id}", file=sys.stderr)
    if ending.stopped and tournament.status != "finished":
        raise asyncio.CancelledError


async def check(file: Path, ladder: str | None, *, sandboxed: bool, as_json: bool) -> None:
    entered = await _entered_in(file, ladder, sandboxed=sandboxed)
    async with chosen_arena() as arena:
        with _suggesting_forfeit(file):
            found = await forecast(arena, entered)
    if as_json:
        print_json(found)
    else:
        forecast_view.show(found, entered.setup.wait_ms)


async def status(name: str, *, crosstable: bool, as_csv: bool, as_json: bool) -> None:
    async with chosen_arena() as arena:
        tournament = (await find_tournament(arena.tournament_page, name)).tournament
        if saved := saved_run(arena.home, tournament.id):
            reports.show_pseudonyms(saved.entrants)
        if as_csv and not as_json:
            print_csv(
                (reports.crosstable_rows if crosstable else reports.standings_rows)(report_of(tournament))
            )
        else:
            await print_report(arena, tournament, as_json=as_json, crosstable=crosstable)


async def apply_action(name: str, action: OrganiserAction, *, as_json: bool) -> None:
    async with arena_of(name, to_play=False) as arena:
        tournament = await steering.apply_action(arena, name, action)
    reports.show(report_of(tournament), as_json=as_json)
