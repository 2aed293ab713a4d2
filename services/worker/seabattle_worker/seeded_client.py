"""A worker's client. It never has a tournament's seed, so it fetches each game's before the bot is asked."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from seabattle_bus.link import BotBus
from seabattle_organiser.work_forms import SEEDS_AT_ONCE
from seabattle_protocol.messages import Hello
from seabattle_sdk.brains import Brain
from seabattle_sdk.seat import Seat
from seabattle_service.tasks import first_to_end

from .client import HostedClient
from .context import patiently

_KEPT = 20_000


class SeededClient(HostedClient):
    def __init__(
        self,
        bus: BotBus,
        brain: Brain,
        hello: Callable[[], Hello],
        seeds: dict[str, int],
        fetch: Callable[[int], Awaitable[list[int]]],
    ) -> None:
        """It fills `seeds`, by game. `fetch` takes a game's number."""
        super().__init__(bus, brain, hello)
        self._seeds = seeds
        self._fetch = fetch
        self._unseeded: asyncio.Queue[Seat] = asyncio.Queue()

    def is_playing(self, game: str) -> bool:
        return game in self._seats

    async def run(self, *, patient: bool = False) -> None:
        await first_to_end(super().run(patient=patient), self._fetch_seeds())

    def _ask(self, seat: Seat) -> None:
        if seat.game in self._seeds:
            super()._ask(seat)
        else:
            self._unseeded.put_nowait(seat)

    async def _fetch_seeds(self) -> None:
        while True:
            seat = await self._unseeded.get()
            if seat.game not in self._seeds:
                await self._fetch_around(seat.game)
            if self.is_playing(seat.game):
                self._ask(seat)
                self._send_answers()

    async def _fetch_around(self, game: str) -> None:
        if len(self._seeds) > _KEPT:
            for old in self._seeds.keys() - self._seats.keys():
                del self._seeds[old]
        tournament, _, number = game.rpartition("-")
        first = int(number) - int(number) % SEEDS_AT_ONCE
        for at, seed in enumerate(await patiently(partial(self._fetch, first)), first):
            self._seeds[f"{tournament}-{at}"] = seed
