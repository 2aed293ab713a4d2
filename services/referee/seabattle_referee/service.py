"""The referee: serves its share of the partitions, and starts each again after a failure."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Coroutine
from typing import Any

import structlog

from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import Bus, BusError, Link, UnansweredError, to_bot, to_referee
from seabattle_errors import UnavailableError
from seabattle_protocol import names
from seabattle_protocol.messages import Marker, encode
from seabattle_protocol.signing import Signer
from seabattle_service.base import Service
from seabattle_service.tasks import Retry, to_next_beat
from seabattle_store import keys, leases
from seabattle_store.database import Database
from seabattle_store.partition_keeper import PartitionKeeper

from . import metrics
from .floods import FloodGuard, Trace
from .lobby import CloseReplaced, Lobby, Takeovers
from .partition import PartitionLoop, RefereeContext

# With a short heartbeat the broker soon passes a frozen referee's queue to its successor.
_HEARTBEAT = 2
_RETRY_SECONDS = 0.25
_NO_BROKER_SECONDS = 5
_INBOX_SECONDS = 5
_log = structlog.get_logger()


class Referee(Service):
    def __init__(
        self,
        database: Database,
        bus: Bus,
        signer: Signer,
        keeper: PartitionKeeper,
        *,
        lobby_partition: int = 0,
        cut_off: Callable[[str], Awaitable[None]] | None = None,
        trace: Trace | None = None,
        close_replaced: CloseReplaced | None = None,
        watch_nodes: Callable[[AttentiveClock], Coroutine[Any, Any, None]] | None = None,
    ) -> None:
        self._takeovers = Takeovers(close_replaced) if close_replaced else None
        self._watch_nodes = watch_nodes
        self._bus = bus
        self._keeper = keeper
        guard = FloodGuard(bus, cut_off, trace)
        self._context = RefereeContext(
            database, signer, AttentiveClock(), bus.user, lobby_partition, guard, keeper.unanswered_seconds
        )
        self._retries: dict[int, Retry] = {}
        self._loops: dict[int, PartitionLoop] = {}
        self._broker_lost_at: float | None = None

    def not_ready_reason(self) -> str | None:
        causes = (retry.waiting_for for retry in self._retries.values())
        return self._keeper.not_ready_reason() or next(filter(None, causes), None)

    async def run(self) -> None:
        metrics.LEASES.set_function(lambda: len(self._keeper.tasks))
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._context.clock.run(self._is_timing))
            tasks.create_task(self._context.guard.cut_off_flooders())
            tasks.create_task(self._context.guard.trace_flooders())
            tasks.create_task(Retry("lobby_waiting", _RETRY_SECONDS).run(self._serve_lobby))
            tasks.create_task(self._seek_broker())
            tasks.create_task(self._report_partitions())
            if self._takeovers:
                tasks.create_task(self._takeovers.run())
            if self._watch_nodes:
                tasks.create_task(self._watch_nodes(self._context.clock))
            await self._keeper.run(self._serve_partition, self._has_broker)

    def _is_timing(self) -> bool:
        return bool(self._watch_nodes) or any(loop.is_timing() for loop in self._loops.values())

    async def _report_partitions(self) -> None:
        """Report which partitions we serve.

        Others count as 0, so that one that nobody holds still has a series.
        """
        while True:
            for partition in self._keeper.partitions:
                retry = self._retries.get(partition)
                is_connected = retry is not None and retry.waiting_for is None
                metrics.SERVED.labels(partition).set(is_connected and self._keeper.holds(partition))
            await asyncio.sleep(to_next_beat(1))

    def _has_broker(self) -> bool:
        return self._broker_lost_at is None or time.monotonic() - self._broker_lost_at < _NO_BROKER_SECONDS

    async def _seek_broker(self) -> None:
        """Find out when the broker is back, since without it a referee gives up its share."""
        while True:
            await asyncio.sleep(to_next_beat(1))
            if self._broker_lost_at is not None:
                try:
                    async with self._bus.connect():
                        self._broker_lost_at = None
                except BusError:
                    continue

    async def _serve_partition(self, partition: int) -> None:
        loading = f"loading partition {partition}"
        retry = self._retries[partition] = Retry(
            "partition_waiting", _RETRY_SECONDS, loading, partition=partition
        )
        database, unconfirmed = self._context.database, set[str]()

        def ready() -> None:
            retry.recovered()
            _log.info("partition_served", partition=partition)

        async def attempt() -> None:
            nonlocal unconfirmed
            try:
                await database.write(keys.claim, self._context.signer.key)
                async with self._bus.connect(_HEARTBEAT) as link:
                    # In a cluster an inbox outlives a node's crash, and a silent one is electing a leader.
                    if not self._watch_nodes:
                        await replace_dead(self._bus, link, partition, unconfirmed)
                    unconfirmed = link.unconfirmed
                    fence = await database.write_autocommit(leases.fence, self._keeper.holder, partition)
                    loop = self._loops[partition] = PartitionLoop(self._context, fence, link)
                    await loop.serve(ready)
            except UnavailableError as error:
                unconfirmed = unconfirmed if isinstance(error, UnansweredError) else set()
                if retry.waiting_for is None:
                    metrics.RECOVERIES.inc()
                if isinstance(error, BusError) and self._broker_lost_at is None:
                    self._broker_lost_at = time.monotonic()
                raise

        try:
            await retry.run(attempt)
        finally:
            del self._retries[partition]
            self._loops.pop(partition, None)
            for gauge in (metrics.OPEN_GAMES, metrics.QUEUE_LAG):
                gauge.labels(partition).set(0)

    async def _serve_lobby(self) -> None:
        async with self._bus.connect(_HEARTBEAT) as link:
            await Lobby(self._context.database, link, self._context.guard, self._takeovers).serve()


async def replace_dead(bus: Bus, link: Link, partition: int, unconfirmed: Collection[str]) -> None:
    """Replace the inboxes that have died.

    RabbitMQ cannot recover a quorum queue if it is killed within a second of declaring it. The queue is still
    listed, but takes no consumer and confirms nothing, so one prompt to it would stop its partition for ever.
    An inbox without a consumer holds nothing that its bot's next `hello` will not bring again.

    After an outage of the whole broker, sound inboxes are unconfirmed too, while their bots come back.
    A bot that begins to consume an inbox as it is deleted may never be told, so each is tried first.
    """
    for account in filter(None, map(names.owner_of, unconfirmed)):
        # This fails if the whole broker is at fault.
        await link.publish(to_referee(names.route(partition), [encode(Marker(""))]))
        if not (await link.is_consumed(names.inbox(account)) or await _takes_messages(bus, account)):
            _log.warning("inbox_replaced", bot=account)
            await link.delete_inbox(account)
            await link.declare_inbox(account)


async def _takes_messages(bus: Bus, account: str) -> bool:
    """Send an inbox a line that its bot will pass over. A refusal ends a link, so it has one of its own."""
    async with bus.connect() as link:
        try:
            async with asyncio.timeout(_INBOX_SECONDS):
                await link.publish(to_bot(account, [encode(Marker(""))], names.LOBBY))
        except (TimeoutError, UnansweredError):
            return False
    return True
