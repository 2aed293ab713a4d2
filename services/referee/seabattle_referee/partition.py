"""One partition's loop: take, decide, commit, publish, acknowledge.

It has one way to recover: after any failure it is thrown away, and a new one starts from the log.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from seabattle_accounts import hellos
from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import PREFETCH, Delivery, Link, Message, to_bot, to_referee
from seabattle_protocol import names
from seabattle_protocol.messages import Error, Marker, encode
from seabattle_protocol.signing import Signer
from seabattle_store import leases, log
from seabattle_store.append import commit
from seabattle_store.database import Database

from . import metrics
from .batch import Batch
from .clocks import RECONNECT_SECONDS, Clocks
from .games import GameCache, HostedGame
from .handler import CommandHandler
from .inbound import Inbound, is_game_id, parse_delivery

# While clocks run we publish at least this often, to notice a broker that has stopped.
_PROBE_SECONDS = 0.2
_RESENT_AT_ONCE = 200
_FLOODING = Error("flooding", "you sent too much that moved no game, and are cut off; ask the organiser")


@dataclass(frozen=True)
class RefereeContext:
    """What all of a referee's partitions share."""

    database: Database
    signer: Signer
    clock: AttentiveClock
    services_user: str
    lobby_partition: int
    cut_off: Callable[[str], None]


class PartitionLoop:
    def __init__(self, context: RefereeContext, fence: leases.Fence, link: Link) -> None:
        self._context = context
        self._database = context.database
        self._fence = fence
        self._link = link
        self._route = names.route(fence.partition)
        self._games = GameCache(context.database, fence.partition)
        self._clocks = Clocks(context.clock, self._games)
        hosts_lobby = fence.partition == context.lobby_partition
        self._handler = CommandHandler(self._games, self._clocks, context.signer, hosts_lobby=hosts_lobby)
        self._published_at = -_PROBE_SECONDS

    async def serve(self, on_ready: Callable[[], None]) -> None:
        number, clock = self._fence.partition, self._context.clock
        lag, open_games = metrics.QUEUE_LAG.labels(number), metrics.OPEN_GAMES.labels(number)
        await self._games.load_open()
        self._link.now = clock.now
        await self._link.declare_partition(number)
        await self._link.consume(names.command_queue(number))
        on_ready()
        while True:
            await self._watch_clocks()
            idle = self._clocks.running and not self._games.open and not self._handler.has_deferred
            deliveries = await self._link.take(
                None if idle else min(_PROBE_SECONDS, self._clocks.seconds_to_wait())
            )
            taken_at = clock.now()
            lag.set(taken_at - deliveries[0].at if deliveries else 0)
            if deliveries or self._handler.has_deferred:
                await self._handle(deliveries)
                open_games.set(len(self._games.open))
            if len(deliveries) >= PREFETCH // 2:
                # Answers may have waited in the broker behind this backlog.
                self._clocks.credit_delay(clock.now() - taken_at)

    async def _handle(self, deliveries: list[Delivery]) -> None:
        clock, clocks = self._context.clock, self._clocks
        metrics.MESSAGES.inc(len(deliveries))
        with clock.busy():
            messages = self._open(deliveries)
            unknown = self._unknown_games(messages)
        elsewhere = await self._games.load_missing(unknown) if unknown else {}
        with clock.busy():
            batch = self._handler.handle(messages, elsewhere)
        await self._commit(batch)
        takes_over = batch.marker_is_back and not clocks.running
        if takes_over:
            for hosted in self._games.open.values():
                batch.resend(hosted)
        await self._publish_batch(batch)
        clocks.start(batch.prompted)
        clocks.start(batch.reconnected, RECONNECT_SECONDS)
        if takes_over:
            clocks.running = True
            clocks.start(
                [(game, seat) for game in self._games.open.values() for seat in game.open_seats()],
                RECONNECT_SECONDS,
            )
        if deliveries:
            await self._link.ack(deliveries[-1])
        self._games.trim()

    def _open(self, deliveries: list[Delivery]) -> list[Inbound]:
        messages = []
        for delivery in deliveries:
            account = names.account_of(delivery.sender or "")
            if delivery.sender == self._context.services_user:
                messages.append(parse_delivery(delivery, None))
            elif account and not self._handler.flood_limiter.is_blocked(account):
                messages.append(parse_delivery(delivery, account))
        return messages

    def _unknown_games(self, messages: list[Inbound]) -> set[str]:
        named = {
            header.game for inbound in messages for _, header in inbound.lines if type(header.game) is str
        }
        return {
            game for game in named - self._games.open.keys() if is_game_id(game) and not self._games.get(game)
        }

    async def _commit(self, batch: Batch) -> None:
        # Even with nothing to write: a deposed referee must not acknowledge what it judged by stale games.
        if batch.entries or batch.needs_fence_check:
            await commit(self._database, self._fence, batch.entries, batch.opened)
        if batch.hellos:
            await self._database.write(hellos.record, batch.hellos)
        if batch.entries:
            metrics.MOVES.inc(batch.moves)
            metrics.BATCH.observe(len(batch.entries))
        if batch.hellos or any(entry.type == "receipt" for entry in batch.entries):
            self._database.announce()

    async def _publish_batch(self, batch: Batch) -> None:
        for account in batch.flooders:
            batch.lines[account].append(encode(_FLOODING))
            self._context.cut_off(account)
        metrics.DEAD_LETTERS.inc(len(batch.dead_letters))
        messages = [Message("", names.DEAD_LETTERS, line) for line in batch.dead_letters]
        await self._publish(messages + self._addressed(batch.lines))
        to_resend = [
            (game, seat) for game, seat in batch.to_resend if game.stream.receipt or game.stream.turns[seat]
        ]
        for start in range(0, len(to_resend), _RESENT_AT_ONCE):
            await self._resend(to_resend[start : start + _RESENT_AT_ONCE])

    async def _resend(self, seats: list[tuple[HostedGame, int]]) -> None:
        # Histories come from the log, so that memory does not grow with the length of a game.
        histories = await self._database.read(log.histories, {hosted.stream.id for hosted, _ in seats})
        lines: dict[str, list[bytes]] = {}
        for hosted, seat in seats:
            stream = hosted.stream
            events = [entry.body for entry in histories[stream.id][: stream.seq]]
            line = stream.game_over(seat, events) if stream.receipt else stream.prompt(seat, events)
            lines.setdefault(hosted.accounts[seat], []).append(line)
        await self._publish(self._addressed(lines))

    def _addressed(self, lines: dict[str, list[bytes]]) -> list[Message]:
        return [message for account in lines for message in to_bot(account, lines[account], self._route)]

    async def _publish(self, messages: list[Message]) -> None:
        if messages:
            sent_at = self._context.clock.now()
            await self._link.publish(messages)
            self._published_at = self._context.clock.now()
            self._clocks.credit_delay(self._published_at - sent_at)

    async def _watch_clocks(self) -> None:
        clocks, commands = self._clocks, []
        if late := clocks.late():
            runs = {
                lease for game in late for account in game.accounts if (lease := names.run_lease_of(account))
            }
            read_at = time.time()
            ages = await self._database.read(leases.ages, runs) if runs else {}
            commands = [encode(timeout) for game in late if (timeout := clocks.timeout(game, ages, read_at))]
        quiet = self._context.clock.now() - self._published_at >= _PROBE_SECONDS * 0.9
        if quiet and (self._games.open or not clocks.running):
            commands.append(encode(Marker(clocks.token)))
        # Through our own queue, so that a move which is already in it comes first.
        await self._publish(to_referee(self._route, commands))
