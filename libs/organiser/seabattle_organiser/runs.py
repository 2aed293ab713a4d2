"""Sees a tournament through: starts its bots, asks the director, and follows the stream to its end."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import TypeAlias

from seabattle_competition.commands import Cancel, Resume, Start, Withdraw
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_protocol.names import BUILT_INS
from seabattle_runner.entrants import Entrant
from seabattle_sdk.brains import Brain
from seabattle_store import leases
from seabattle_store.database import Database, StoreError
from seabattle_store.tournaments import catch_up, load_tournament

from .arena import Arena
from .holdups import Holdup, Holdups
from .lineup import Lineup
from .requests import is_granted, submit_request
from .saved_runs import Run

Watch: TypeAlias = Callable[[Tournament, Holdup | None], None]

_POLL_SECONDS = 0.15
_CANCEL_SECONDS = 3
_GAME_OVER_SECONDS = 10


async def has_runner(database: Database, tournament: str) -> bool:
    """Watches the run's lease until it is renewed or has run out."""
    lease, last_ms = names.run_lease(tournament), 0
    while (age := (await database.read(leases.ages, [lease])).get(lease)) is not None:
        if age < last_ms or age > leases.LEASE_MS:
            return age < last_ms
        last_ms = age
        await asyncio.sleep(0.05)
    return False


@dataclass
class TournamentRun:
    """`lineup` is None where another process is running the bots."""

    arena: Arena
    run: Run
    command: Start | Resume
    lineup: Lineup | None
    throwaway: bool = False

    async def play(self, stop: asyncio.Event, watch: Watch = lambda *_: None) -> Tournament:
        """On `stop` it cancels a `throwaway` tournament, and leaves any other to be resumed."""
        if self.lineup is None:
            return await self._follow(stop, watch)
        bots = {bot.name: (brain, self._hello_of(bot, brain)) for bot, brain in self.lineup.brains.items()}
        async with self.arena.host.running(self.run.id, bots) as bots_are_idle:
            tournament = await self._follow(stop, watch)
            with suppress(TimeoutError):
                async with asyncio.timeout(_GAME_OVER_SECONDS):
                    while tournament.over and not bots_are_idle():
                        await asyncio.sleep(0.01)
        return tournament

    def _hello_of(self, bot: Entrant, brain: Brain) -> Callable[[], Hello]:
        ours = f"seabattle {version('seabattle')}" if bot.command in BUILT_INS else None
        return lambda: Hello(bot.capacity(self.run.capacity, brain.games_at_once), ours)

    async def _follow(self, stop: asyncio.Event, watch: Watch) -> Tournament:
        database, stream, give_up_at = self.arena.database, None, None
        submit = partial(submit_request, database, self.run.partition, self.run.id)
        withdrawals = map(Withdraw, self.lineup.broken if self.lineup else ())
        request, settled = await submit(self.command, *withdrawals), False
        holdups = Holdups(self.arena)
        while True:
            with suppress(StoreError):
                settled = settled or await self._is_settled(request)
                if stream:
                    await catch_up(database, stream)
                elif settled or isinstance(self.command, Resume):
                    stream = await load_tournament(database, self.run.id)
                if stream:
                    watch(stream.tournament, await holdups.of(stream.tournament))
                if stop.is_set() and self.throwaway and give_up_at is None:
                    await submit(Cancel())
                    give_up_at = time.monotonic() + _CANCEL_SECONDS
            leaving = stop.is_set() and time.monotonic() > (give_up_at or 0)
            if stream and (stream.signed or leaving):
                return stream.tournament
            await asyncio.sleep(_POLL_SECONDS)

    async def _is_settled(self, request: int) -> bool:
        try:
            return await is_granted(self.arena.database, request)
        except ConflictError:
            if isinstance(self.command, Start):
                raise
            return True  # It is not paused, as is usual after a crash, or it is ending. We follow it still.
