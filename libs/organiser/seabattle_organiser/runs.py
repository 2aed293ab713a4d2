"""Sees a tournament through: starts its bots, asks the director, and follows the stream to its end."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from seabattle_competition.commands import Cancel, Resume, Start
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_protocol.names import BUILT_INS
from seabattle_runner.entrants import Entrant, brain_of
from seabattle_runner.pool import Pool
from seabattle_sdk.brains import Brain
from seabattle_store import leases
from seabattle_store.database import Database, StoreError
from seabattle_store.tournaments import catch_up, load_tournament

from .arena import Arena
from .requests import is_granted, submit_request
from .saved_runs import Run, log_path

_POLL_SECONDS = 0.15
_CANCEL_SECONDS = 3
_GAME_OVER_SECONDS = 10
_AT_ONCE = 8


async def brains_of(run: Run, pool: Pool, home: Path) -> dict[Entrant, Brain]:
    local, brains = [entrant for entrant in run.entrants if entrant.command], list[Brain]()
    for start in range(0, len(local), _AT_ONCE):
        async with asyncio.TaskGroup() as group:
            trials = [
                group.create_task(
                    brain_of(
                        bot, pool, partial(run.seed_for, bot.name), partial(log_path, home, bot=bot.name)
                    )
                )
                for bot in local[start : start + _AT_ONCE]
            ]
        brains += [trial.result() for trial in trials]
    return dict(zip(local, brains, strict=True))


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
    """`brains` is None where another process is running the bots."""

    arena: Arena
    run: Run
    command: Start | Resume
    brains: Mapping[Entrant, Brain] | None
    throwaway: bool = False

    async def play(
        self, stop: asyncio.Event, watch: Callable[[Tournament], None] = lambda _: None
    ) -> Tournament:
        """On `stop` it cancels a `throwaway` tournament, and leaves any other to be resumed."""
        if self.brains is None:
            return await self._follow(stop, watch)
        ours = f"seabattle {version('seabattle')}"
        bots = {
            bot.name: (
                brain,
                Hello(bot.capacity(self.run.capacity), ours if bot.command in BUILT_INS else None),
            )
            for bot, brain in self.brains.items()
        }
        async with self.arena.host.running(self.run.id, bots) as bots_are_idle:
            tournament = await self._follow(stop, watch)
            with suppress(TimeoutError):
                async with asyncio.timeout(_GAME_OVER_SECONDS):
                    while tournament.over and not bots_are_idle():
                        await asyncio.sleep(0.01)
        return tournament

    async def _follow(self, stop: asyncio.Event, watch: Callable[[Tournament], None]) -> Tournament:
        database, stream, give_up_at = self.arena.database, None, None
        submit = partial(submit_request, database, self.run.partition, self.run.id)
        request, settled = await submit(self.command), False
        while True:
            with suppress(StoreError):
                settled = settled or await self._is_settled(request)
                if stream:
                    await catch_up(database, stream)
                elif settled or isinstance(self.command, Resume):
                    stream = await load_tournament(database, self.run.id)
                if stream:
                    watch(stream.tournament)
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
