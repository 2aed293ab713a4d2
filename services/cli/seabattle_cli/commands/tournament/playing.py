"""`tournament`: run one from a file, and steer it."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, aclosing, contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seabattle_arena import reading
from seabattle_arena.arena import Arena
from seabattle_competition.events import TournamentStarted
from seabattle_competition.report import Summary, report_of, summary_of
from seabattle_competition.tournament import Tournament
from seabattle_contest import finals
from seabattle_contest.accounts import accounts_in
from seabattle_contest.finding import player_called
from seabattle_errors import InputError
from seabattle_tournaments import steering
from seabattle_tournaments.entries import seeded
from seabattle_tournaments.forecast import Forecast, forecast
from seabattle_tournaments.lineup import BrokenBotsError
from seabattle_tournaments.plans import TournamentFile, read_tournament
from seabattle_tournaments.runs import Stall, TournamentRun, follow
from seabattle_tournaments.saved_runs import Run, new_run

from ... import reports
from ...arenas import arena_of, chosen_arena, has_own_contest, running_arena
from ...options import (
    ArenaUrl,
    Capacity,
    Commands,
    Id,
    Json,
    Sandboxed,
    Seed,
    tidied,
)
from ...output import count, plain, print_json, print_table, span
from ...progress import progress_bar
from ...reports import print_report
from ...runtime import asked_to_stop
from ...settings import read_settings
from ..contest.asking import NoQuestions, go_ahead, note

SeedFrom = Annotated[
    str | None,
    Option(
        metavar="LADDER", callback=tidied, help="Seed the bots in this ladder's order, and not in the file's."
    ),
]

app = Commands()


@app.command()
async def run(
    file: Path,
    seed: Seed = None,
    capacity: Capacity = None,
    seed_from: SeedFrom = None,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Play the tournament that a TOML file describes."""
    entered = await _entered_in(file, seed_from, sandboxed=sandboxed)
    if has_own_contest():  # The staff may host no bots, so the arena plays it by itself.
        async with chosen_arena() as arena:
            await _follow(
                arena,
                await finals.start_tournament(
                    arena,
                    finals.form_of(
                        entered._replace(seed=seed or entered.seed, capacity=capacity or entered.capacity)
                    ),
                ),
                as_json=as_json,
            )
        return
    chosen = new_run(
        file.stem,
        entered.entrants,
        entered.seed if seed is None else seed,
        capacity or entered.capacity,
        entered.games_at_once,
    )
    with _suggesting_forfeit(file):
        await play_and_report(
            chosen,
            entered.setup,
            entered.broken,
            as_json=as_json,
            forfeit=entered.forfeits_broken,
            hand_ins_only=entered.hand_ins_only,
        )


@app.command()
async def check(
    file: Path,
    seed_from: SeedFrom = None,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Check a file and its bots, and say how long it would take."""
    entered = await _entered_in(file, seed_from, sandboxed=sandboxed)
    async with chosen_arena() as arena:
        with _suggesting_forfeit(file):
            if has_own_contest():
                found = await finals.forecast_tournament(arena, finals.form_of(entered))
            else:
                found = await forecast(arena, accounts_in(arena), entered)
    if as_json:
        print_json(found)
    else:
        _show_forecast(found, entered.setup.wait_ms)


@app.command()
async def resume(name: Id, capacity: Capacity = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Go on after a pause or a crash, and end as `run` would."""
    async with arena_of(name, to_play=True) as arena:
        tournament = (await reading.tournament_stream(arena, name)).tournament
        if tournament.over:
            await print_report(arena, tournament, as_json=as_json)
        elif has_own_contest():
            begun = await steering.resume(arena, name) if tournament.paused else summary_of(tournament)
            await _follow(arena, begun, as_json=as_json)
        else:
            taken_up = steering.take_up(arena, accounts_in(arena), tournament, capacity)
            await _see_through(arena, taken_up, as_json=as_json)


@app.command()
async def again(name: Id, yes: NoQuestions = False, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Play a tournament of accounts again, as a new one with the same settings and the same versions."""
    async with running_arena() as arena:
        await reading.stream_status(arena, name)
        rulings = await reading.tournament_rulings(arena, name)
        said = [f"{name} is not annulled, so it stands beside the new one."] * (not rulings.annulled)
        go_ahead(said + [f"{bot} is disqualified, and so is left out." for bot in rulings.struck], yes=yes)
        await _follow(arena, await finals.play_again(arena, name), as_json=as_json)


async def _follow(arena: Arena, begun: Summary, *, as_json: bool) -> None:
    note(f"{begun.id} is being played. It goes on in the arena even if you stop this.")
    with progress_bar(begun.id, quiet=as_json) as watch:
        played = await follow(arena, begun.id, watch)
    await print_report(arena, played, as_json=as_json)


@app.command()
async def pause(name: Id, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Start no more games. Those in play go on to their end."""
    await _steer(steering.pause, name, as_json=as_json)


@app.command()
async def withdraw(
    name: Id, bot: Annotated[str, Argument(metavar="BOT")], as_json: Json = False, _: ArenaUrl = None
) -> None:
    """Take a bot out. It forfeits the games that it has not finished."""

    async def take_out(arena: Arena, tournament: str) -> None:
        players = (await reading.tournament_stream(arena, tournament)).tournament.setup.players
        found = await player_called(arena, bot, [one.name for one in players])
        await steering.withdraw(arena, tournament, steering.Withdrawal(found))

    await _steer(take_out, name, as_json=as_json)


@app.command()
async def cancel(name: Id, as_json: Json = False, _: ArenaUrl = None) -> None:
    """End it now. Finished games stand, those in play are aborted, and nobody gets a place."""
    await _steer(steering.cancel, name, as_json=as_json)


async def _steer(action: Callable[..., Awaitable[object]], name: str, *, as_json: bool) -> None:
    async with arena_of(name, to_play=False) as arena:
        await action(arena, name)
        report = await reading.ruled_report(arena, (await reading.tournament_stream(arena, name)).tournament)
    reports.show(report, as_json=as_json)


def pseudonym_secret() -> str:
    return read_settings().pseudonym_secret()


async def _entered_in(file: Path, ladder: str | None, *, sandboxed: bool) -> TournamentFile:
    entered = read_tournament(file, pseudonym_secret, sandboxed=sandboxed)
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


async def play_and_report(
    chosen: Run,
    setup: TournamentStarted,
    broken: dict[str, str],
    *,
    as_json: bool,
    forfeit: bool = False,
    throwaway: bool = False,
    hand_ins_only: bool = False,
) -> None:
    account = next((bot.account for bot in chosen.entrants if bot.command is None), None)
    async with chosen_arena(account) as arena:
        started = steering.start(
            arena,
            accounts_in(arena),
            chosen,
            setup,
            broken,
            forfeit=forfeit,
            throwaway=throwaway,
            hand_ins_only=hand_ins_only,
        )
        await _see_through(arena, started, as_json=as_json)


async def _see_through(
    arena: Arena, played: AbstractAsyncContextManager[TournamentRun], *, as_json: bool
) -> None:
    async with aclosing(reports.EarlySplit(arena)) as early:
        async with played as running:
            with asked_to_stop() as stop, progress_bar(running.run.id, quiet=as_json) as show_progress:

                def watch(tournament: Tournament, stall: Stall | None) -> None:
                    show_progress(tournament, stall)
                    if not as_json:
                        early.watch(tournament)

                tournament = await running.play(stop, watch)
                stopped, goes_on = stop.is_set(), running.goes_on_alone
        if stopped:
            reports.show(report_of(tournament), as_json=as_json)
        else:
            await print_report(arena, tournament, as_json=as_json, early=early)
    if not tournament.over:
        news = "It goes on in the arena. To follow it again" if goes_on else "Stopped. To go on"
        same = ", with the same --arena" if read_settings().arena_url else ""
        print(f"{news}{same}: seabattle tournament resume {tournament.id}", file=sys.stderr)
    if stopped and tournament.status != "finished":
        raise asyncio.CancelledError


def _show_forecast(forecast: Forecast, wait_ms: int) -> None:
    states = {(True, True): "starts", (False, True): "online", (False, False): "OFFLINE"}
    rows = (
        [bot.bot, "BROKEN" if bot.problem else states[bot.local, bot.online], bot.capacity, bot.thinking_ms]
        for bot in forecast.bots
    )
    print_table(["bot", "state", ">capacity", ">ms a move so far"], rows)
    kind = reports.kind_of(forecast.format, len(forecast.bots))
    print(f"\nA {kind} of {count(forecast.games, 'game')} in {count(forecast.rounds, 'round')}.")
    likely, longest = span(forecast.seconds), span(forecast.longest_seconds)
    print(f"About {likely}, or {longest} if every bot uses all its time.")
    if absent := [bot.bot for bot in forecast.bots if not (bot.online or bot.problem)]:
        print(f"{', '.join(absent)} would be awaited for {span(wait_ms / 1000)}, and then forfeit.")
    for bot in forecast.bots:
        if bot.problem:
            print("", *map(plain, bot.problem.splitlines()), f"  So {bot.bot} would be withdrawn.", sep="\n")
    for warning in forecast.warnings:
        print(f"Warning: {warning}.")
