"""Watches every node of a cluster of brokers, since a bot may be on another than the referee's own."""

import asyncio
import math
from contextlib import suppress

import structlog

from seabattle_bus.broker_url import Node
from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import BusError
from seabattle_bus.rabbitmq import RabbitBus

from . import metrics

_LOOK_SECONDS = 0.2
_LATE_SECONDS = 1
# Until the others have given a silent node up, its bots' inboxes are not passed on.
_GIVING_UP_SECONDS = 12
_HEARTBEAT = 2
_log = structlog.get_logger()


class NodeWatch:
    """Probes each node. No timeout is sent before every node has confirmed a later probe.

    If one falls silent, the clocks start again as they do after a stall of the referee's own.
    """

    def __init__(self, bus: RabbitBus) -> None:
        self._bus = bus
        self._heard: dict[str, float] = {}  # By node: when its latest confirmed probe was sent.

    async def run(self, clock: AttentiveClock) -> None:
        self._heard = {node.address: clock.now() for node in self._bus.nodes}
        async with asyncio.TaskGroup() as tasks:
            for node in self._bus.nodes:
                tasks.create_task(self._probe(node, clock))
            lost = set[str]()
            while True:
                now = clock.now()
                before, lost = (
                    lost,
                    {name for name, at in self._heard.items() if now - at > _GIVING_UP_SECONDS},
                )
                clock.heard_until = min(
                    (self._heard[name] for name in self._heard.keys() - lost), default=math.inf
                )
                clock.stalls += now - clock.heard_until > _LATE_SECONDS
                for name in before ^ lost:
                    _log.warning("broker_node_lost" if name in lost else "broker_node_back", node=name)
                metrics.NODES_LOST.set(len(lost))
                await asyncio.sleep(_LOOK_SECONDS)

    async def _probe(self, node: Node, clock: AttentiveClock) -> None:
        while True:
            with suppress(BusError):
                async with self._bus.connect_to(node, _HEARTBEAT) as link:
                    while True:
                        sent_at = clock.now()
                        await link.probe()
                        self._heard[node.address] = sent_at
                        await asyncio.sleep(_LOOK_SECONDS)
            # Longer than `_LATE_SECONDS`, so that a node which drops its connections is always noticed.
            await asyncio.sleep(1.5)
