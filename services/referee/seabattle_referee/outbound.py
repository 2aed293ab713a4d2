"""All that a partition publishes: lines for bots, dead letters, and commands to itself."""

import math
from collections.abc import Callable

from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import Link, Message, to_bot, to_referee
from seabattle_protocol import names
from seabattle_protocol.messages import Error, ServiceCommand, encode
from seabattle_store import log
from seabattle_store.database import Database

from . import metrics
from .batch import Batch
from .clocks import Clocks
from .games import HeldGame

_RESENT_AT_ONCE = 200
_FLOODING = Error("flooding", "you sent too much that moved no game, and are cut off; ask the organiser")


class Publisher:
    def __init__(
        self,
        database: Database,
        link: Link,
        clock: AttentiveClock,
        clocks: Clocks,
        partition: int,
        cut_off: Callable[[str], None],
    ) -> None:
        self._database = database
        self._link = link
        self._clock = clock
        self._clocks = clocks
        self._route = names.route(partition)
        self._cut_off = cut_off
        self._published_at = -math.inf

    @property
    def quiet_seconds(self) -> float:
        return self._clock.now() - self._published_at

    async def publish_batch(self, batch: Batch) -> None:
        for account in batch.flooders:
            batch.lines[account].append(encode(_FLOODING))
            self._cut_off(account)
        metrics.DEAD_LETTERS.inc(len(batch.dead_letters))
        messages = [Message("", names.DEAD_LETTERS, line) for line in batch.dead_letters]
        await self._publish(messages + self._addressed(batch.lines))
        to_resend = [
            (game, seat) for game, seat in batch.to_resend if game.stream.receipt or game.stream.turns[seat]
        ]
        for start in range(0, len(to_resend), _RESENT_AT_ONCE):
            await self._resend(to_resend[start : start + _RESENT_AT_ONCE])

    async def publish_to_self(self, commands: list[ServiceCommand]) -> None:
        await self._publish(to_referee(self._route, [encode(command) for command in commands]))

    async def _resend(self, seats: list[tuple[HeldGame, int]]) -> None:
        # Histories come from the log, so that memory does not grow with the length of a game.
        histories = await self._database.read(log.histories, {held.stream.id for held, _ in seats})
        lines: dict[str, list[bytes]] = {}
        for held, seat in seats:
            stream = held.stream
            events = [entry.body for entry in histories[stream.id][: stream.seq]]
            line = stream.game_over(seat, events) if stream.receipt else stream.prompt(seat, events)
            lines.setdefault(held.accounts[seat], []).append(line)
        await self._publish(self._addressed(lines))

    def _addressed(self, lines: dict[str, list[bytes]]) -> list[Message]:
        return [message for account in lines for message in to_bot(account, lines[account], self._route)]

    async def _publish(self, messages: list[Message]) -> None:
        if messages:
            sent_at = self._clock.now()
            await self._link.publish(messages)
            self._published_at = self._clock.now()
            self._clocks.credit_delay(self._published_at - sent_at)
