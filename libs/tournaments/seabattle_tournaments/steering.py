"""Starting a tournament, taking one up again, and the organiser's actions on the day."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

from seabattle_arena.arena import Arena
from seabattle_competition.commands import Cancel, OrganiserAction, Resume, Start
from seabattle_competition.decisions import decide
from seabattle_competition.events import TournamentStarted
from seabattle_competition.tournament import Tournament
from seabattle_errors import CommandError, ConflictError, InputError
from seabattle_protocol.tournament_stream import TournamentStream
from seabattle_readmodel.histories import find_tournament
from seabattle_runner.processes.pool import open_pool
from seabattle_store.tournaments import catch_up

from .entries import build_all, fix_entries
from .lineup import BrokenBotsError, line_up, problems_in, try_bots
from .plans import name_warnings
from .runs import TournamentRun
from .saved_runs import Run, run_folder, saved_run

_ANSWER_SECONDS = 30


@asynccontextmanager
async def start(
    arena: Arena,
    run: Run,
    setup: TournamentStarted,
    broken: Mapping[str, str],
    *,
    forfeit: bool = False,
    throwaway: bool = False,
    hand_ins_only: bool = False,
) -> AsyncIterator[TournamentRun]:
    """With its bots and the services ready. Nothing is asked of the director before `play`.

    `broken` has the bots that are known not to start, each with why. With `forfeit`, those and any
    that fail a trial are withdrawn.
    """
    folder = run_folder(arena.home, run.id)
    try:
        entries = await fix_entries(
            arena, setup, run.entrants, broken, hand_ins_only=hand_ins_only, copies=folder
        )
        run.entrants, setup, broken = entries.entrants, entries.setup, entries.broken
        for warning in (*name_warnings(setup), *entries.warnings):
            arena.warn(warning)
        if forfeit:
            broken = problems_in(await try_bots(arena, run.entrants, setup, broken))
        async with open_pool(arena.warn) as pool:
            lineup = await line_up(arena, pool, run, broken, forfeit=forfeit)
            async with arena.with_services() as run.partition:
                run.save(arena.home)
                yield TournamentRun(arena, run, Start(setup), lineup, throwaway)
    finally:
        if not (folder / "run.json").exists():
            shutil.rmtree(folder, ignore_errors=True)


@asynccontextmanager
async def resume(arena: Arena, tournament: Tournament, capacity: int | None) -> AsyncIterator[TournamentRun]:
    """The same for one that is not over. If another process is running its bots, it is left to do so."""
    saved, elsewhere = saved_run(arena.home, tournament.id), await arena.has_runner(tournament.id)
    if saved is None and not elsewhere and any(player.local for player in tournament.setup.players):
        raise CommandError(
            f"the commands of its bots are not under {arena.home}; resume it where it was started"
        )
    run = saved or Run(tournament.id, "", [])
    run.partition = (await arena.stream(tournament.id)).partition
    run.capacity = capacity or run.capacity
    if elsewhere:
        yield TournamentRun(arena, run, Resume(), None)
        return
    run.entrants, unbuilt = await build_all(
        arena, run.entrants, tournament.withdrawn, run_folder(arena.home, run.id)
    )
    async with open_pool(arena.warn) as pool:
        try:
            lineup = await line_up(arena, pool, run, unbuilt, tournament.withdrawn)
        except BrokenBotsError as error:
            # They have started before, so the fault may well be this shell's, and nobody is withdrawn for it.
            way_on = f"seabattle tournament withdraw {tournament.id} BOT"
            raise InputError(f"{error}\nTo go on without a bot: {way_on}") from None
        async with arena.with_services(run.partition):
            yield TournamentRun(arena, run, Resume(), lineup)


async def apply_action(arena: Arena, tournament: str, action: OrganiserAction) -> Tournament:
    """Returns once the action is in the tournament's stream, and a cancelled one is signed."""
    cancelling = isinstance(action, Cancel)
    stream = await find_tournament(arena.tournament_page, tournament)
    decide(stream.tournament, action)  # Most refusals need not wait for a director.
    partition = (await arena.stream(tournament)).partition
    orphan = (arena.embedded or cancelling) and not await arena.has_runner(tournament)
    async with AsyncExitStack() as held:
        if orphan or not arena.embedded:
            await held.enter_async_context(arena.with_services(partition))
        await carry_out(arena, partition, stream, action)
        if orphan and stream.signed:
            await arena.host.delete_accounts(tournament)
    return stream.tournament


async def carry_out(arena: Arena, partition: int, stream: TournamentStream, action: OrganiserAction) -> None:
    """With its director at work. `stream` then has the action."""
    request = await arena.submit(partition, stream.tournament.id, [action])
    for _ in range(_ANSWER_SECONDS * 20):
        ended_before, granted = stream.signed, await arena.is_granted(request)
        if ended_before and not granted:
            # An embedded director stops with its tournament, and may never read the request.
            raise ConflictError(f"{stream.tournament.id} is {stream.tournament.status}")
        await catch_up(arena.tournament_page, stream)
        if granted and (stream.signed or not isinstance(action, Cancel)):
            return
        await asyncio.sleep(0.05)
    raise CommandError("the request is stored, but the services have not carried it out yet")
