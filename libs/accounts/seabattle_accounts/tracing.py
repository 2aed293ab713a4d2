"""Who sends the messages that name no sender.

A queue's consumer learns a sender only from `user_id`. RabbitMQ's tracer knows whose connection it was.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from seabattle_bus.link import Delivery, Link
from seabattle_bus.rabbitmq import RabbitBus

from .management import Management


@asynccontextmanager
async def trace(bus: RabbitBus, management: Management) -> AsyncIterator[AsyncIterator[Delivery]]:
    """It slows the broker, so keep it short."""
    async with bus.connect() as link:
        await link.consume_trace()
        try:
            await management.set_tracing(on=True)
            yield _deliveries(link)
        finally:
            await management.set_tracing(on=False)


async def _deliveries(link: Link) -> AsyncIterator[Delivery]:
    while True:
        for delivery in await link.take():
            yield delivery
            await link.ack(delivery)
