"""What `match` and the `tournament` commands do."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack
from secrets import token_hex
from typing import Any

import msgspec

from seabattle_competition.events import OrganiserAction, Player, TournamentCancelled, TournamentStarted
from seabattle_competition.plan import check_plan
from seabattle_competition.report import Report, report_of
from seabattle_competition.tournament import Tournament
from seabattle_engine import Ruleset
from seabattle_errors import CommandError, InputError
from seabattle_runner.launcher import open_launcher
from seabattle_store import requests

from . import crew, results
from .conducting import TournamentRun, find_tournament, partition_of, submit_request, with_titles
from .entrants import Entrant
from .progress import progress_bar
from .runs import Run, fresh_id, saved_run
from .runtime import asked_to_stop
from .wiring import open_arena

DEFAULTS: dict[str, Any] = {
    "format": "round-robin",
    "games": 10,
    "move_ms": 5000,
    "strikes": 3,
    "wait_ms": 60_000,
}
_ANSWER_SECONDS = 30


def setup_of(entrants: Sequence[Entrant], rules: Sequence[Ruleset], **given: Any) -> TournamentStarted:
    setup = TournamentStarted(
        players=tuple(Player(entrant.name, entrant.command is not None) for entrant in entrants),
        rules=tuple(msgspec.to_builtins(rules)),
        **DEFAULTS | {key: value for key, value in given.items() if value is not None},
    )
    check_plan(setup)
    return setup


def new_run(label: str, entrants: list[Entrant], seed: str | None, capacity: int | None) -> Run:
    text = token_hex(16) if seed is None else seed.encode(errors="backslashreplace").decode()
    return Run(fresh_id(label), text, entrants, capacity)


async def start(run: Run, setup: TournamentStarted, *, as_json: bool, throwaway: bool) -> None:
    async with open_arena() as arena, open_launcher() as launcher:
        setup = await with_titles(arena, setup)
        brains = await crew.brains_of(run, launcher, arena.settings.folder)
        async with arena.with_services() as run.partition:
            run.save(arena.settings.folder)
            with asked_to_stop() as stop, progress_bar(run.id, quiet=as_json) as watch:
                tournament = await TournamentRun(arena, run, stop, watch, throwaway).play(brains, setup)
    _conclude(tournament, as_json=as_json, stopped=stop.is_set())


async def resume(tournament_id: str, capacity: int | None, *, as_json: bool) -> None:
    async with open_arena() as arena, open_launcher() as launcher:
        tournament, stop = (await find_tournament(arena, tournament_id)).tournament, asyncio.Event()
        if not tournament.over:
            run = saved_run(arena.settings.folder, tournament_id)
            elsewhere = await crew.has_runner(arena.database, tournament_id)
            if run is None and not elsewhere and any(player.local for player in tournament.setup.players):
                raise CommandError(
                    f"the commands of its bots are not under {arena.settings.folder}; "
                    "resume it where it was started"
                )
            run = run or Run(tournament_id, "", [])
            run.partition, run.capacity = await partition_of(arena, tournament_id), capacity or run.capacity
            brains = {} if elsewhere else await crew.brains_of(run, launcher, arena.settings.folder)
            async with AsyncExitStack() as held:
                if not elsewhere:
                    await held.enter_async_context(arena.with_services(run.partition))
                with asked_to_stop() as stop, progress_bar(run.id, quiet=as_json) as watch:
                    running = TournamentRun(arena, run, stop, watch)
                    tournament = await (running.join() if elsewhere else running.play(brains))
    _conclude(tournament, as_json=as_json, stopped=stop.is_set())


def _conclude(tournament: Tournament, *, as_json: bool, stopped: bool) -> None:
    results.show(report_of(tournament), as_json=as_json)
    if not tournament.over:
        print(f"Stopped. To go on: seabattle tournament resume {tournament.id}", file=sys.stderr)
    if stopped and tournament.status != "finished":
        raise asyncio.CancelledError


async def current_report(tournament_id: str) -> Report:
    async with open_arena() as arena:
        return report_of((await find_tournament(arena, tournament_id)).tournament)


async def apply_action(tournament_id: str, action: OrganiserAction, *, as_json: bool) -> None:
    """Return once the action is in the tournament's stream, and a cancelled one is signed."""
    async with open_arena() as arena, AsyncExitStack() as held:
        reader, database = await find_tournament(arena, tournament_id), arena.database
        if refusal := reader.tournament.refusal(action):
            raise InputError(refusal)
        partition, cancelling = (
            await partition_of(arena, tournament_id),
            isinstance(action, TournamentCancelled),
        )
        orphan = (arena.embedded or cancelling) and not await crew.has_runner(database, tournament_id)
        if orphan or not arena.embedded:
            await held.enter_async_context(arena.with_services(partition))
        request = await submit_request(arena, partition, tournament_id, action)
        for _ in range(_ANSWER_SECONDS * 20):
            granted = all(other.id != request for other in await database.read(requests.waiting, partition))
            await reader.catch_up(database)
            if reader.signed or (granted and not cancelling):
                break
            await asyncio.sleep(0.05)
        else:
            raise CommandError("the request is stored, but the services have not carried it out yet")
        if orphan and reader.signed:
            local = [player.name for player in reader.tournament.setup.players if player.local]
            await crew.delete_accounts(arena, tournament_id, local)
    results.show(report_of(reader.tournament), as_json=as_json)
