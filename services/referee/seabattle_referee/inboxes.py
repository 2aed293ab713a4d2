"""Replacing an inbox that has died.

RabbitMQ cannot recover a quorum queue if it is killed within a second of declaring it. The queue is still
listed, but takes no consumer and confirms nothing, so one prompt to it would stop its partition for ever.
"""

from collections.abc import Collection

import structlog

from seabattle_bus.link import Link, to_referee
from seabattle_protocol import names
from seabattle_protocol.messages import Marker, encode

_log = structlog.get_logger()


async def replace_dead(link: Link, partition: int, unconfirmed: Collection[str]) -> None:
    """An inbox without a consumer holds nothing that its bot's next `hello` will not bring again."""
    for account in filter(None, map(names.owner_of, unconfirmed)):
        # This fails if the whole broker is at fault.
        await link.publish(to_referee(names.route(partition), [encode(Marker(""))]))
        if not await link.is_consumed(names.inbox(account)):
            _log.warning("inbox_replaced", bot=account)
            await link.delete_inbox(account)
            await link.declare_inbox(account)
