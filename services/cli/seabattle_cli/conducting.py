"""Sees a tournament through: starts its bots, asks the director, and follows the stream to its end."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from seabattle_accounts.registry import registered
from seabattle_competition.events import Event, TournamentCancelled, TournamentResumed, TournamentStarted
from seabattle_competition.tournament import Tournament
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_protocol.messages import encode
from seabattle_sdk.brains import Brain
from seabattle_store import log, requests
from seabattle_store.database import StoreError
from seabattle_store.tournaments import TournamentReader, load_tournament

from . import crew
from .entrants import Entrant
from .runs import Run
from .wiring import Arena

_LOOK_SECONDS = 0.15
_CANCEL_SECONDS = 3


async def with_titles(arena: Arena, setup: TournamentStarted) -> TournamentStarted:
    """Also refuses a `@NAME` that is not registered."""
    remote = [player.name for player in setup.players if not player.local]
    if remote and arena.embedded:
        raise InputError(
            f"@{remote[0]} needs RabbitMQ, and this arena is embedded; "
            'run `seabattle stack up`, then `eval "$(seabattle stack env)"`'
        )
    accounts = await arena.database.read(registered) if remote else {}
    for name in remote:
        if name not in accounts:
            raise InputError(f"@{name} is not registered; run `seabattle bot add {name}`")
    players = (
        player if player.local else replace(player, title=accounts[player.name].title)
        for player in setup.players
    )
    return replace(setup, players=tuple(players))


async def find_tournament(arena: Arena, tournament: str) -> TournamentReader:
    reader = (
        await load_tournament(arena.database, tournament) if names.STREAM_ID.fullmatch(tournament) else None
    )
    if reader is None:
        raise InputError(f"there is no tournament {tournament[:100]!r}; see `seabattle tournament list`")
    return reader


async def partition_of(arena: Arena, tournament: str) -> int:
    return (await arena.database.read(log.find, [tournament]))[tournament].partition


async def submit_request(arena: Arena, partition: int, tournament: str, event: Event) -> int:
    request = await arena.database.write(requests.submit, partition, tournament, encode(event))
    arena.database.announce()
    return request


@dataclass
class TournamentRun:
    """On `stop` it cancels a `throwaway` tournament, and leaves any other to be resumed."""

    arena: Arena
    run: Run
    stop: asyncio.Event
    watch: Callable[[Tournament], None]
    throwaway: bool = False

    async def join(self) -> Tournament:
        """Resume a tournament whose bots another process is running."""
        await submit_request(self.arena, self.run.partition, self.run.id, TournamentResumed())
        return await self._follow()

    async def play(self, brains: dict[Entrant, Brain], setup: TournamentStarted | None = None) -> Tournament:
        """Without `setup`, resume it."""
        arena, run = self.arena, self.run
        async with crew.holding_lease(arena.database, run.id):
            try:
                async with crew.run_clients(arena, run, brains) as bots_are_idle:
                    await submit_request(arena, run.partition, run.id, setup or TournamentResumed())
                    tournament = await self._follow()
                    for _ in range(200):
                        if bots_are_idle() or not tournament.over:
                            break
                        await asyncio.sleep(0.01)
            finally:
                await crew.delete_accounts(arena, run.id, [entrant.name for entrant in brains])
        return tournament

    async def _follow(self) -> Tournament:
        database, reader, give_up_at = self.arena.database, None, None
        while True:
            with suppress(StoreError):
                reader = reader or await load_tournament(database, self.run.id)
                if reader:
                    await reader.catch_up(database)
                    self.watch(reader.tournament)
                if self.stop.is_set() and self.throwaway and give_up_at is None:
                    await submit_request(self.arena, self.run.partition, self.run.id, TournamentCancelled())
                    give_up_at = time.monotonic() + _CANCEL_SECONDS
            leaving = self.stop.is_set() and time.monotonic() > (give_up_at or 0)
            if reader and (reader.signed or leaving):
                return reader.tournament
            await asyncio.sleep(_LOOK_SECONDS)
