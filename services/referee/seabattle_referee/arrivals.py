"""The lobby's record of each account's newest connection, which replaces the one before it."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from seabattle_accounts import connections
from seabattle_accounts.connections import Route
from seabattle_bus.link import Delivery, Link, Message, to_bot
from seabattle_protocol import names
from seabattle_protocol.messages import REPLACED, Connected, Disconnected, Replaced, encode
from seabattle_store.database import Database

_notice = msgspec.json.Decoder[Connected | Disconnected](Connected | Disconnected).decode


async def record_arrivals(database: Database, link: Link, deliveries: list[Delivery]) -> None:
    """Before the accounts' lines are relayed, so that the partitions answer to the right place."""
    changes = list(_changes_in(deliveries))
    if not changes:
        return
    before = await database.read(connections.routes_of, {account for account, _ in changes})
    after: dict[str, Route | None] = dict(before)
    opened = {(account, route) for account, route in [*before.items(), *changes] if route and route.open}
    for account, route in changes:
        if route is None or await _supersedes(link, route, after.get(account)):
            after[account] = route
    if changed := {account: route for account, route in after.items() if route != before.get(account)}:
        await database.write(connections.record, changed)
        database.announce()
    messages = [
        Message("", names.shared_inbox(route.process), encode(Replaced(account, route.number)))
        for account, route in opened
        if after[account] not in (route, route._replace(open=False))
    ]
    for account in filter(names.BOT_NAME.fullmatch, changed.keys() - before.keys()):
        if await link.is_consumed(names.inbox(account)):
            messages += to_bot(account, [encode(REPLACED)], names.LOBBY)
    if messages:
        await link.publish(messages)


async def _supersedes(link: Link, news: Route, present: Route | None) -> bool:
    if not news.open:
        return present == news._replace(open=True)
    # A broker that was blocked can pass an older connection's news on late. But a gateway that is gone
    # keeps nobody out, whatever its machine's clock said.
    if present and present.open and present.number > news.number:
        return not await link.is_consumed(names.shared_inbox(present.process))
    return True


def greeter_of(delivery: Delivery) -> str | None:
    """The account, if this is a `hello` straight over AMQP."""
    return names.account_of(delivery.sender or "") if b'"hello"' in delivery.body else None


def _changes_in(deliveries: list[Delivery]) -> Iterator[tuple[str, Route | None]]:
    """A gateway tells of its connections. Over AMQP, a `hello` shows a new one."""
    for delivery in deliveries:
        if delivery.sender != names.GATEWAY_USER:
            if account := greeter_of(delivery):
                yield account, None
        elif delivery.account is None:
            for line in delivery.body.split(b"\n"):
                with suppress(msgspec.DecodeError):  # A type from a later release.
                    said = _notice(line)
                    yield (
                        said.account,
                        Route(delivery.reply_to or "", said.number, isinstance(said, Connected)),
                    )
