"""The clients of hosted bots, whose clocks the referee leaves to us.

No timeout would end a hosted game, so an answer must never be lost. Each is kept until the next prompt, and
sent again when asked for again. Only lines that the referee will accept are passed on.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from seabattle_bus.link import BotBus
from seabattle_protocol.messages import Hello, OutOfTime, encode
from seabattle_sdk.brains import Brain
from seabattle_sdk.client import Client
from seabattle_sdk.seat import Seat
from seabattle_service.tasks import background, first_to_end
from seabattle_tournaments.jobs.forms import SEEDS_AT_ONCE

from .context import patiently

# Answers wait for the bot's others: so long, and so long for each, up to a bound.
_GATHER_SECONDS, _ANSWER_SECONDS, _LONGEST_SECONDS = 0.002, 0.0003, 0.025
_KEPT = 20_000


class HostedClient(Client):
    """A hosted bot's client.

    A built-in that answers on the spot takes microseconds, so its commands carry no time.
    """

    thinking_ms = 0  # Over all its games.
    _gathering: asyncio.TimerHandle | None = None

    async def run(self, *, patient: bool = False) -> None:
        self._brain_error: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        async with background(super().run(patient=patient)):
            await self._brain_error

    @property
    def _is_holding(self) -> bool:
        return self._gathering is not None

    def _send_answers(self) -> None:
        """Send the answers, after a moment for those on their way, since each message costs a commit."""
        if not self._thinking:
            self._send_now()
        elif self._gathering is None:
            seconds = min(_GATHER_SECONDS + _ANSWER_SECONDS * len(self._thinking), _LONGEST_SECONDS)
            self._gathering = asyncio.get_running_loop().call_later(seconds, self._send_now)

    def _send_now(self) -> None:
        if self._gathering:
            self._gathering.cancel()
            self._gathering = None
        super()._send_answers()

    def _on_brain_error(self, error: Exception) -> None:
        """Stop the host, which can be resumed. The bot must not lose for this, or wait for ever."""
        if not self._brain_error.done():
            self._brain_error.set_exception(error)

    def _line_for(self, seat: Seat, answer: bytes | None) -> bytes:
        if answer is None:
            self.thinking_ms += max(0, seat.time_ms)
            return encode(OutOfTime(seat.game, seat.turn))
        self.thinking_ms += seat.thinking_ms
        return b'%b,"elapsed_ms":%d}' % (answer[:-1], seat.thinking_ms)


class SeededClient(HostedClient):
    """A worker's client. It has no tournament's seed, so it fetches each game's before asking the bot."""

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
