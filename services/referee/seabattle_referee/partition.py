"""One partition's loop. `_handle` is the path of a move, from the queue to the log and back.

It has one way to recover: after any failure it is thrown away, and a new one starts from the log.
"""

from collections.abc import Callable
from dataclasses import dataclass

from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import PREFETCH, Delivery, Link
from seabattle_protocol import names
from seabattle_protocol.signing import Signer
from seabattle_store import leases
from seabattle_store.database import Database

from . import metrics
from .clocks import Clocks
from .commit import commit_batch
from .games import GameCache
from .handler import CommandHandler
from .inbound import Reader
from .outbound import Publisher
from .rate_limits import FloodLimiter
from .run_accounts import RunAccounts
from .timeouts import PROBE_SECONDS, Timeouts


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
        database, clock, number = context.database, context.clock, fence.partition
        games, runs, floods = GameCache(database, number), RunAccounts(database), FloodLimiter()
        self._database = database
        self._clock = clock
        self._fence = fence
        self._link = link
        self._games = games
        self._clocks = clocks = Clocks(clock, games, runs)
        self._reader = Reader(clock, games, runs, floods, context.services_user)
        self._handler = CommandHandler(
            games, clocks, runs, floods, context.signer, hosts_lobby=number == context.lobby_partition
        )
        self._publisher = Publisher(database, link, clock, clocks, number, context.cut_off)
        self._timeouts = Timeouts(database, games, runs, clocks, self._publisher)

    async def _handle(self, deliveries: list[Delivery]) -> None:
        """Read, decide, commit, publish, start the clocks, acknowledge."""
        messages, elsewhere = await self._reader.read(deliveries)  # inbound.py: who sent what.
        with self._clock.busy():
            batch = self._handler.handle(messages, elsewhere)  # handler.py: the engine decides.
        await commit_batch(self._database, self._fence, batch)  # commit.py: from here on it has happened.
        await self._publisher.publish_batch(batch)  # outbound.py: only now does a bot hear of it.
        self._clocks.start_for(batch)  # clocks.py: the broker has the prompts, so time runs.
        if deliveries:
            await self._link.ack(deliveries[-1])  # Until here, a crash brings the same commands again.

    async def serve(self, on_ready: Callable[[], None]) -> None:
        number, clock, clocks = self._fence.partition, self._clock, self._clocks
        lag, open_games = metrics.QUEUE_LAG.labels(number), metrics.OPEN_GAMES.labels(number)
        await self._games.load_open()
        self._link.now = clock.now
        await self._link.declare_partition(number)
        await self._link.consume(names.command_queue(number))
        on_ready()
        while True:
            await self._timeouts.send_due()
            idle = clocks.running and not self._games.open and not self._handler.has_deferred
            deliveries = await self._link.take(None if idle else min(PROBE_SECONDS, clocks.seconds_to_wait()))
            taken_at = clock.now()
            lag.set(taken_at - deliveries[0].at if deliveries else 0)
            if deliveries or self._handler.has_deferred:
                await self._handle(deliveries)
                self._games.trim()
                open_games.set(len(self._games.open))
            if len(deliveries) >= PREFETCH // 2:
                # Answers may have waited in the broker behind this backlog.
                clocks.credit_delay(clock.now() - taken_at)
