"""All that a partition publishes: lines for bots, dead letters, and commands to itself."""

from collections.abc import Sequence

from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import Link, Message, to_bot, to_referee
from seabattle_protocol import names
from seabattle_protocol.lines import pack
from seabattle_protocol.messages import Marker, TimeOut, encode
from seabattle_store import log
from seabattle_store.database import Database

from . import metrics
from .batch import Batch
from .clocks import Clocks
from .games import HeldGame, Routes

_RESENT_AT_ONCE = 200


class Publisher:
    def __init__(
        self,
        database: Database,
        link: Link,
        clock: AttentiveClock,
        clocks: Clocks,
        routes: Routes,
        partition: int,
    ) -> None:
        self._database = database
        self._link = link
        self._clock = clock
        self._clocks = clocks
        self._routes = routes
        self._route = names.route(partition)

    async def publish_batch(self, batch: Batch) -> None:
        metrics.DEAD_LETTERS.inc(len(batch.dead_letters))
        messages = [Message("", names.DEAD_LETTERS, line) for line in batch.dead_letters]
        await self._publish(messages + await self._addressed(batch.lines))
        to_resend = [
            (game, seat)
            for game, seat in batch.to_resend
            if game.stream.receipt or game.is_awaited(seat) or seat in game.guests
        ]
        for start in range(0, len(to_resend), _RESENT_AT_ONCE):
            await self._resend(to_resend[start : start + _RESENT_AT_ONCE])

    async def publish_marker(self, marker: Marker) -> None:
        await self._publish(to_referee(self._route, [encode(marker)]))

    async def publish_timeouts(self, timeouts: Sequence[TimeOut], gateway: str | None) -> None:
        """Send timeouts to our own queue, by way of the `gateway` if there is one.

        RabbitMQ 4 lets an answer with a priority pass a timeout, and that cannot be turned off. So without a
        gateway a copy goes first with priority. Such an answer keeps its order with that copy, and a plain
        answer is judged by the plain one.
        """
        lines = [encode(timeout) for timeout in timeouts]
        if gateway:
            queue = names.shared_inbox(gateway)
            await self._publish([Message("", queue, body, self._route) for body in pack(lines)])
        else:
            messages = to_referee(self._route, lines)
            await self._publish([message._replace(has_priority=True) for message in messages] + messages)

    async def _resend(self, seats: list[tuple[HeldGame, int]]) -> None:
        # Histories come from the log, so that memory does not grow with the length of a game.
        games = {held.stream.id for held, _ in seats}
        histories = await self._database.read(log.histories, games, skip_damaged=True)
        lines: dict[str, list[bytes]] = {}
        for held, seat in seats:
            if (stream := held.stream).id not in histories:
                continue
            events = [entry.body for entry in histories[stream.id][: stream.seq]]
            if stream.receipt:
                line = stream.game_over(seat, events)
            elif held.is_awaited(seat):
                line = stream.prompt(seat, events, self._clocks.left_ms(held, seat))
            else:
                line = stream.update(seat, events)
            lines.setdefault(held.accounts[seat], []).append(line)
        await self._publish(await self._addressed(lines))

    async def _addressed(self, lines: dict[str, list[bytes]]) -> list[Message]:
        await self._routes.load_missing(lines)
        return [
            message
            for account in lines
            for message in to_bot(account, lines[account], self._route, self._routes.get(account))
        ]

    async def _publish(self, messages: list[Message]) -> None:
        if messages:
            sent_at = self._clock.now()
            await self._link.publish(messages)
            self._clocks.credit_delay(sent_at)
