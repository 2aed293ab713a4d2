"""Starting a tournament, taking one up again, and the organiser's actions on the day."""

import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from functools import partial

from seabattle_arena import reading
from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.ids import (
    TournamentId,
)
from seabattle_arena.use_cases import use_case
from seabattle_competition.commands import Cancel, OrganiserAction, Pause, Resume, Start, Withdraw
from seabattle_competition.contest.events import Deed, DeedNoted
from seabattle_competition.decisions import decide
from seabattle_competition.events import TournamentStarted
from seabattle_competition.report import Summary, summary_of
from seabattle_competition.tournament import Tournament
from seabattle_errors import CommandError, ConflictError, InputError
from seabattle_protocol.names import typed_account
from seabattle_protocol.tournament_stream import TournamentStream
from seabattle_runner.processes.pool import open_pool
from seabattle_service.tasks import poll
from seabattle_store.tournaments import catch_up

from .entries import LookUp, build_all, fix_entries
from .hosting import drop_accounts, has_host
from .in_contests import note_deed
from .lineup import BrokenBotsError, line_up, problems_in, try_bots
from .plans import name_warnings
from .requests import ANSWER_SECONDS, NOT_CARRIED_OUT, ask_director, is_granted
from .runs import TournamentRun
from .saved_runs import Run, run_folder, saved_run

_DEEDS: dict[type[OrganiserAction], Deed] = {
    Pause: "tournament_paused",
    Resume: "tournament_resumed",
    Cancel: "tournament_cancelled",
    Withdraw: "bot_withdrawn",
}


@asynccontextmanager
async def start(
    arena: Arena,
    look_up: LookUp,
    run: Run,
    setup: TournamentStarted,
    broken: Mapping[str, str],
    *,
    forfeit: bool = False,
    throwaway: bool = False,
    hand_ins_only: bool = False,
) -> AsyncIterator[TournamentRun]:
    """Make its bots and the services ready. Nothing is asked of the director before `play`.

    `broken` has the bots that are known not to start, each with why. With `forfeit`, those and any
    that fail a trial are withdrawn.
    """
    folder = run_folder(arena.home, run.id)
    try:
        entries = await fix_entries(
            arena, look_up, setup, run.entrants, broken, hand_ins_only=hand_ins_only, copies=folder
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
                yield TournamentRun(arena, look_up, run, Start(setup), lineup, throwaway)
    finally:
        if not (folder / "run.json").exists():
            shutil.rmtree(folder, ignore_errors=True)


@asynccontextmanager
async def take_up(
    arena: Arena, look_up: LookUp, tournament: Tournament, capacity: int | None
) -> AsyncIterator[TournamentRun]:
    """Do the same for one that has begun. If another process is running its bots, it is left to do so."""
    saved, elsewhere = saved_run(arena.home, tournament.id), await has_host(arena, tournament.id)
    if saved is None and not elsewhere and any(player.local for player in tournament.setup.players):
        raise CommandError(
            f"the commands of its bots are not under {arena.home}; resume it where it was started"
        )
    run = saved or Run(tournament.id, "", [])
    run.partition = (await reading.stream_status(arena, tournament.id)).partition
    run.capacity = capacity or run.capacity
    if elsewhere:
        yield TournamentRun(arena, look_up, run, Resume(), None)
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
            yield TournamentRun(arena, look_up, run, Resume(), lineup)


@dataclass
class Withdrawal:
    bot: str


@use_case("POST /api/contest/tournaments/{id}/pause")
async def pause(arena: LocalArena, id: TournamentId) -> Summary:
    """Starts no more games. Those in play go on to their end."""
    return await _steer(arena, id, Pause())


@use_case("POST /api/contest/tournaments/{id}/resume")
async def resume(arena: LocalArena, id: TournamentId) -> Summary:
    """Goes on after a pause."""
    return await _steer(arena, id, Resume())


@use_case("POST /api/contest/tournaments/{id}/cancel")
async def cancel(arena: LocalArena, id: TournamentId) -> Summary:
    """Ends it now. Finished games stand, and those in play are aborted."""
    return await _steer(arena, id, Cancel())


@use_case("POST /api/contest/tournaments/{id}/withdraw")
async def withdraw(arena: LocalArena, id: TournamentId, wanted: Withdrawal) -> Summary:
    """Takes a bot out. It forfeits the games that it has not finished."""
    return await _steer(arena, id, Withdraw(typed_account(wanted.bot)))


async def _steer(arena: LocalArena, tournament: str, action: OrganiserAction) -> Summary:
    """Return once the action is in the tournament's stream, and a cancelled one is signed."""
    stream = await reading.tournament_stream(arena, tournament)
    decide(stream.tournament, action)  # Most refusals need not wait for a director.
    partition = (await reading.stream_status(arena, tournament)).partition
    # An embedded tournament's director is inside the command that plays it. If that has gone, we bring one.
    has_own_director = arena.embedded and not arena.caller and await has_host(arena, tournament)
    async with nullcontext() if has_own_director else arena.with_services(partition):
        request = await ask_director(arena, partition, tournament, [action])
        if not await poll(partial(_is_carried_out, arena, stream, action, request), ANSWER_SECONDS):
            raise CommandError(NOT_CARRIED_OUT)
        if stream.signed and not (has_own_director or await has_host(arena, tournament)):
            await drop_accounts(arena, tournament)
    bot = action.bot if isinstance(action, Withdraw) else None
    deed = DeedNoted(_DEEDS[type(action)], bot, tournament)
    await arena.database.write(note_deed, stream.tournament.setup, arena.actor, deed)
    return summary_of(stream.tournament, await reading.tournament_rulings(arena, tournament))


async def _is_carried_out(
    arena: LocalArena, stream: TournamentStream, action: OrganiserAction, request: int
) -> bool:
    ended_before, granted = stream.signed, await is_granted(arena, request)
    if ended_before and not granted:
        # An embedded director stops with its tournament, and may never read the request.
        raise ConflictError(f"{stream.tournament.id} is {stream.tournament.status}")
    await catch_up(reading.pages_of(arena), stream)
    return granted and (stream.signed or not isinstance(action, Cancel))
