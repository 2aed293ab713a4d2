"""Sees a tournament through: starts its bots, asks the director, and follows the stream to its end."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias

from seabattle_arena import reading
from seabattle_arena.arena import Arena, LocalArena
from seabattle_competition.commands import Cancel, Resume, Start, Withdraw
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError, UnavailableError
from seabattle_service.tasks import poll
from seabattle_store.news import Listener
from seabattle_store.tournaments import catch_up, load_tournament

from .entries import LookUp
from .lineup import Lineup
from .requests import ask_director, is_granted
from .saved_runs import Run
from .trimming import trimming

_LOOK_SECONDS = 3
_POLL_SECONDS = 0.15
_CANCEL_SECONDS = 3
_GAME_OVER_SECONDS = 10


class Stall(NamedTuple):
    """The connected bots that an idle tournament's next games wait for."""

    absent: list[str]  # Offline, or asking for no games.
    online: list[str]


class StallWatch:
    """Looks only once a tournament has been idle for a while, and then seldom."""

    def __init__(self, arena: Arena, look_up: LookUp) -> None:
        self._arena = arena
        self._look_up = look_up
        self._look_at = time.monotonic() + _LOOK_SECONDS
        self._found: Stall | None = None

    async def of(self, tournament: Tournament) -> Stall | None:
        if tournament.in_play or tournament.paused or self._arena.embedded:
            self._look_at, self._found = time.monotonic() + _LOOK_SECONDS, None
        elif time.monotonic() > self._look_at:
            self._look_at = time.monotonic() + _LOOK_SECONDS
            with suppress(UnavailableError):
                self._found = await self._look(tournament)
        return self._found

    async def _look(self, tournament: Tournament) -> Stall | None:
        needed = {bot for pair in tournament.waiting for bot in pair} - tournament.withdrawn
        remote = [
            player.name for player in tournament.setup.players if not player.local and player.name in needed
        ]
        if not remote:
            return None
        ready = {bot.name for bot in (await self._look_up(remote)).values() if bot.online and bot.capacity}
        return Stall([bot for bot in remote if bot not in ready], [bot for bot in remote if bot in ready])


Watch: TypeAlias = Callable[[Tournament, Stall | None], None]


def _pausing(arena: Arena) -> Callable[[], Awaitable[object]]:
    """Give the pause between looks at a tournament. With the database at hand, its end cuts it short."""
    if isinstance(arena, LocalArena):
        return partial(Listener(arena.database.news, "jobs").wait, _POLL_SECONDS, _POLL_SECONDS)
    return partial(asyncio.sleep, _POLL_SECONDS)


async def follow(arena: Arena, tournament: str, watch: Watch) -> Tournament:
    """Follow a tournament that has begun to its end, as a spectator."""
    stream = await reading.tournament_stream(arena, tournament)
    while not stream.signed:
        watch(stream.tournament, None)
        await asyncio.sleep(_POLL_SECONDS)
        with suppress(UnavailableError):  # It goes on once the arena is back.
            await catch_up(reading.pages_of(arena), stream)
    return stream.tournament


@dataclass
class TournamentRun:
    """A tournament that this process sees through. `lineup` is None if another process runs its bots."""

    arena: Arena
    look_up: LookUp
    run: Run
    command: Start | Resume
    lineup: Lineup | None
    throwaway: bool = False

    @property
    def goes_on_alone(self) -> bool:
        """Whether the arena plays on after this process has stopped."""
        return self.lineup is None or self.lineup.left_to_arena

    async def play(self, stop: asyncio.Event, watch: Watch = lambda *_: None) -> Tournament:
        """Play it to its end. On `stop`, cancel a `throwaway` one, and leave any other to be resumed."""
        async with trimming(self.arena.home, self.arena, self.run):
            return await self._play(stop, watch)

    async def _play(self, stop: asyncio.Event, watch: Watch) -> Tournament:
        if self.lineup is None or self.goes_on_alone:
            return await self._follow(stop, watch)
        bots = {bot.name: (brain, self.run.hello_of(bot, brain)) for bot, brain in self.lineup.brains.items()}
        async with self.arena.host.running(self.run.id, bots) as bots_are_idle:
            tournament = await self._follow(stop, watch)
            if tournament.over:
                await poll(lambda: asyncio.sleep(0, bots_are_idle()), _GAME_OVER_SECONDS, every=0.01)
        return tournament

    async def _follow(self, stop: asyncio.Event, watch: Watch) -> Tournament:
        arena, stream, give_up_at = self.arena, None, None
        submit = partial(ask_director, arena, self.run.partition, self.run.id)
        withdrawals = map(Withdraw, self.lineup.broken if self.lineup else ())
        job = self.run.as_job(whole=self.lineup.left_to_arena) if self.lineup else None
        request, settled = await submit([self.command, *withdrawals], job), False
        stalls, is_reached, pause = StallWatch(arena, self.look_up), True, _pausing(arena)
        while True:
            try:
                settled = settled or await self._is_settled(request)
                if stream:
                    await catch_up(reading.pages_of(arena), stream)
                elif settled or isinstance(self.command, Resume):
                    stream = await load_tournament(reading.pages_of(arena), self.run.id)
                if stream:
                    watch(stream.tournament, await stalls.of(stream.tournament))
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
            await pause()

    async def _is_settled(self, request: int) -> bool:
        try:
            return await is_granted(self.arena, request)
        except ConflictError:
            if isinstance(self.command, Start):
                raise
            return True  # It is not paused, as is usual after a crash, or it is ending. We follow it still.
