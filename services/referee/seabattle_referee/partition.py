"""One partition's loop. `_handle` is the path of a move, from the queue to the log and back.

It has one way to recover: after any failure it is thrown away, and a new one starts from the log.

To hold a failed batch for another try would be a second path to get right. Commands that were not
acknowledged come back by themselves.
"""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

from seabattle_accounts import hellos
from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import BusError, Delivery, Link
from seabattle_protocol import names
from seabattle_protocol.messages import Marker
from seabattle_protocol.signing import Signer
from seabattle_store import leases
from seabattle_store.append import commit
from seabattle_store.database import Database
from seabattle_store.leases import Fence

from . import metrics
from .batch import Batch
from .catch_up import CatchUp
from .clocks import Clocks, GatewayWatch, Markers
from .floods import FloodGuard, FloodLimiter, HistoryBudget
from .games import GameCache
from .gathering import Gatherer
from .handler import CommandHandler
from .inbound import Inbound, Reader
from .outbound import Publisher

_DEFERRED_SECONDS = 0.05


@dataclass(frozen=True)
class RefereeContext:
    """What all of a referee's partitions share."""

    database: Database
    signer: Signer
    clock: AttentiveClock
    services_user: str
    lobby_partition: int
    guard: FloodGuard
    database_wait: Callable[[], float]


class PartitionLoop:
    def __init__(self, context: RefereeContext, fence: leases.Fence, link: Link) -> None:
        database, clock, number = context.database, context.clock, fence.partition
        games, serves_lobby = GameCache(database, number), number == context.lobby_partition
        floods, old_games = FloodLimiter(context.guard, games.count_of), HistoryBudget()
        self._database = database
        self._clock = clock
        self._fence = fence
        self._link = link
        self._gatherer = Gatherer(link)
        self._games = games
        self._clocks = clocks = Clocks(clock, games, context.database_wait)
        self._markers = markers = Markers(clock)
        self._catch_up = catch_up = CatchUp(games, old_games, welcomes=serves_lobby)
        self._reader = Reader(clock, games, floods, old_games, context.services_user)
        self._handler = CommandHandler(
            games, clocks, markers, catch_up, floods, context.signer, serves_lobby=serves_lobby
        )
        self._publisher = Publisher(database, link, clock, clocks, games.routes, number)
        self._gateways = GatewayWatch(database, link, clocks)

    async def _handle(self, deliveries: list[Delivery]) -> None:
        """Read, decide, commit, publish, start the clocks, acknowledge."""
        await self._decide(deliveries, batch := Batch())
        while deliveries := await self._gatherer.more():  # gathering.py: answers that are about to come.
            await self._decide(deliveries, batch)
        await commit_batch(self._database, self._fence, batch)  # From here on it has happened.
        await self._publisher.publish_batch(batch)  # outbound.py: only now does a bot hear of it.
        self._clocks.start_for(batch)  # clocks.py: the broker has the prompts, so time runs.
        await self._gatherer.finish(len(batch.prompted))  # Until here, a crash brings the commands again.

    async def _decide(self, deliveries: list[Delivery], batch: Batch) -> None:
        messages, elsewhere = await self._reader.read(deliveries)  # inbound.py: who sent what.
        await self._follow_reconnections(messages)
        with self._clock.busy():
            self._handler.handle(batch, messages, elsewhere)  # handler.py: the engine decides.

    async def _follow_reconnections(self, messages: list[Inbound]) -> None:
        relayed = {one.account for one in messages if one.account and one.delivery.key == names.LOBBY}
        if relayed and await self._games.routes.reload(relayed):
            await self._gateways.look()

    async def serve(self, on_ready: Callable[[], None]) -> None:
        number = self._fence.partition
        await self._games.load_open()
        self._link.now = self._clock.now
        await self._link.declare_partition(number)
        await self._link.consume(names.command_queue(number))
        on_ready()
        marking = asyncio.create_task(self._send_markers())
        try:
            await self._take_batches()
        finally:
            marking.cancel()

    def is_timing(self) -> bool:
        """Say whether it has remote seats' clocks to keep, or has yet to take them over."""
        return self._games.timed > 0 or not self._clocks.running

    async def _send_markers(self) -> None:
        try:
            await self._markers.run(self._send_marker, self.is_timing)
        except BusError as error:
            self._link.fail(error)

    async def _send_marker(self, marker: Marker) -> None:
        self._clocks.renew_without_database()  # Here, since the loop itself may be waiting for it.
        await self._publisher.publish_marker(marker)

    async def _take_batches(self) -> None:
        number, clocks = self._fence.partition, self._clocks
        lag, open_games = metrics.QUEUE_LAG.labels(number), metrics.OPEN_GAMES.labels(number)
        while True:
            for gateway, timeouts in clocks.timeouts_due().items():
                await self._publisher.publish_timeouts(timeouts, gateway)
                if gateway:
                    await self._gateways.look_if_due()
            deferred = self._catch_up.has_deferred or bool(self._reader.put_off)
            seconds = min(clocks.seconds_to_wait(), _DEFERRED_SECONDS if deferred else math.inf)
            deliveries = await self._gatherer.take(None if seconds == math.inf else seconds)
            lag.set(self._clock.now() - deliveries[0].at if deliveries else 0)
            if deliveries or deferred:
                await self._handle(deliveries)
                self._games.trim()
                open_games.set(len(self._games.open))


async def commit_batch(database: Database, fence: Fence, batch: Batch) -> None:
    # Even with nothing to write: a deposed referee must not acknowledge what it judged by stale games.
    """Make a batch durable."""
    if batch.entries or batch.needs_fence_check:
        await commit(database, fence, batch.entries, batch.opened)
    if batch.hellos:
        await database.write(hellos.record, batch.hellos)
    if batch.entries:
        metrics.MOVES.inc(batch.moves)
        metrics.BATCH.observe(len(batch.entries))
