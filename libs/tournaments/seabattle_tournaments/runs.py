"""Sees a tournament through: starts its bots, asks the director, and follows the stream to its end."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from seabattle_arena.arena import Arena
from seabattle_competition.commands import Cancel, Resume, Start, Withdraw
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError, UnavailableError
from seabattle_readmodel.histories import find_tournament
from seabattle_store.tournaments import catch_up, load_tournament

from .lineup import Lineup
from .saved_runs import Run
from .stalls import Holdup, Holdups

Watch: TypeAlias = Callable[[Tournament, Holdup | None], None]

_POLL_SECONDS = 0.15
_CANCEL_SECONDS = 3
_GAME_OVER_SECONDS = 10


async def follow(arena: Arena, tournament: str, watch: Watch) -> Tournament:
    """To its end, as a spectator. It must have begun."""
    stream = await find_tournament(arena.tournament_page, tournament)
    while not stream.signed:
        watch(stream.tournament, None)
        await asyncio.sleep(_POLL_SECONDS)
        with suppress(UnavailableError):  # It goes on once the arena is back.
            await catch_up(arena.tournament_page, stream)
    return stream.tournament


@dataclass
class TournamentRun:
    """`lineup` is None where another process is running the bots."""

    arena: Arena
    run: Run
    command: Start | Resume
    lineup: Lineup | None
    throwaway: bool = False

    @property
    def goes_on_alone(self) -> bool:
        """Whether the arena plays on after this process has stopped."""
        return self.lineup is None or self.lineup.left_to_arena

    async def play(self, stop: asyncio.Event, watch: Watch = lambda *_: None) -> Tournament:
        """On `stop` it cancels a `throwaway` tournament, and leaves any other to be resumed."""
        if self.lineup is None or self.goes_on_alone:
            return await self._follow(stop, watch)
        bots = {bot.name: (brain, self.run.hello_of(bot, brain)) for bot, brain in self.lineup.brains.items()}
        async with self.arena.host.running(self.run.id, bots) as bots_are_idle:
            tournament = await self._follow(stop, watch)
            with suppress(TimeoutError):
                async with asyncio.timeout(_GAME_OVER_SECONDS):
                    while tournament.over and not bots_are_idle():
                        await asyncio.sleep(0.01)
        return tournament

    async def _follow(self, stop: asyncio.Event, watch: Watch) -> Tournament:
        arena, stream, give_up_at = self.arena, None, None
        submit = partial(arena.submit, self.run.partition, self.run.id)
        withdrawals = map(Withdraw, self.lineup.broken if self.lineup else ())
        job = self.run.as_job(whole=self.lineup.left_to_arena) if self.lineup else None
        request, settled = await submit([self.command, *withdrawals], job), False
        holdups, is_reached = Holdups(self.arena), True
        while True:
            try:
                settled = settled or await self._is_settled(request)
                if stream:
                    await catch_up(arena.tournament_page, stream)
                elif settled or isinstance(self.command, Resume):
                    stream = await load_tournament(arena.tournament_page, self.run.id)
                if stream:
                    watch(stream.tournament, await holdups.of(stream.tournament))
                if stop.is_set() and self.throwaway and give_up_at is None:
                    await submit([Cancel()])
                    give_up_at = time.monotonic() + _CANCEL_SECONDS
                is_reached = True
            except UnavailableError as error:
                if is_reached:
                    arena.warn(f"{error}; trying again")
                is_reached = False
            leaving = stop.is_set() and time.monotonic() > (give_up_at or 0)
            if stream and (stream.signed or leaving):
                return stream.tournament
            await asyncio.sleep(_POLL_SECONDS)

    async def _is_settled(self, request: int) -> bool:
        try:
            return await self.arena.is_granted(request)
        except ConflictError:
            if isinstance(self.command, Start):
                raise
            return True  # It is not paused, as is usual after a crash, or it is ending. We follow it still.
