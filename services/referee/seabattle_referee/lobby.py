"""The lobby's own queue. What bots send there is sifted, and then relayed to every partition.

A client that is broken floods the lobby first, so no move must wait behind what is sent there.

An account may connect through several gateways, and only the lobby sees them all in one order. So it decides
which connection is the newest. It stores the account's gateway, tells the one before, and only then relays
the lines, on which a partition reads the route again.

Over AMQP the broker holds an inbox for the old connection until that has missed three heartbeats. So after a
`hello` we ask the management API to close it, if another waits.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeAlias

import msgspec
import structlog

from seabattle_accounts import connections
from seabattle_accounts.connections import Route
from seabattle_bus.link import Delivery, Link, Message, sender_of, to_bot
from seabattle_errors import UnavailableError
from seabattle_protocol import limits, names
from seabattle_protocol.lines import pack, split_lines
from seabattle_protocol.messages import REPLACED, Connected, Disconnected, Replaced, encode, waste_of
from seabattle_store.database import Database

from .floods import FloodGuard, FloodLimiter

# A bot that keeps talking has its lines gathered for so long, since each message goes to every partition.
_GATHER_SECONDS = 0.1

# Closes an account's connection with a reason, if a newer one waits for its inbox. False if it has only one.
CloseReplaced: TypeAlias = Callable[[str, str], Awaitable[bool]]

_LOOK_SECONDS = 0.5
_LOOKS = 40  # A bot may rightly have two connections, of which only one consumes.
_log = structlog.get_logger()


class Takeovers:
    """Lets a bot's new AMQP connection take its inbox from one that has vanished without closing.

    The broker would wait for three missed heartbeats. Shorter ones are no cure: they drop bots that think.
    """

    def __init__(self, close_replaced: CloseReplaced) -> None:
        self._close_replaced = close_replaced
        self._looks_left: dict[str, int] = {}
        self._greeted = asyncio.Event()

    def note_hellos(self, accounts: Iterable[str]) -> None:
        """Note the registered bots that have said hello.

        A host has its lease to say which connection is right.
        """
        for account in filter(names.BOT_NAME.fullmatch, accounts):
            self._looks_left[account] = _LOOKS
            self._greeted.set()

    async def run(self) -> None:
        while True:
            if not self._looks_left:
                self._greeted.clear()
                await self._greeted.wait()
            await asyncio.sleep(_LOOK_SECONDS)
            for account in list(self._looks_left):
                if (left := self._looks_left.pop(account) - 1) and await self._has_several(account):
                    self._looks_left.setdefault(account, left)

    async def _has_several(self, account: str) -> bool:
        try:
            return await self._close_replaced(account, REPLACED.message)
        except UnavailableError as error:
            _log.warning("connections_not_checked", bot=account, cause=str(error))
            return False


_notice = msgspec.json.Decoder[Connected | Disconnected](Connected | Disconnected).decode


async def record_arrivals(database: Database, link: Link, deliveries: list[Delivery]) -> None:
    """Store new connections before their lines are relayed, so that answers go to the right place."""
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
    """Give the account, if this is a `hello` straight over AMQP."""
    return names.account_of(delivery.sender or "") if b'"hello"' in delivery.body else None


def _changes_in(deliveries: list[Delivery]) -> Iterator[tuple[str, Route | None]]:
    """Yield each account's change of route.

    A gateway tells of its connections. Over AMQP, a `hello` shows a new one.
    """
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


class Lobby:
    def __init__(
        self, database: Database, link: Link, guard: FloodGuard, takeovers: Takeovers | None
    ) -> None:
        self._takeovers = takeovers
        self._database = database
        self._link = link
        self._guard = guard
        self._floods = FloodLimiter(guard)
        self._heard_at: dict[str, float] = {}

    async def serve(self) -> None:
        """Consume the lobby's queue. Every referee does, and the broker delivers to one of them."""
        await self._link.declare_lobby()
        await self._link.consume(names.LOBBY_QUEUE)
        while True:
            deliveries = await self._link.take()
            messages = self._sifted(deliveries)
            await record_arrivals(self._database, self._link, deliveries)
            if self._takeovers:
                self._takeovers.note_hellos(filter(None, map(greeter_of, deliveries)))
            if messages:
                await self._link.publish(messages)
            if deliveries:
                await self._link.ack(deliveries[-1])
            if self._has_repeats({message.reply_to or "" for message in messages}):
                await asyncio.sleep(_GATHER_SECONDS)

    def _sifted(self, deliveries: list[Delivery]) -> list[Message]:
        """Give each account's lines once each, in as few messages as may be. `reply_to` names the account."""
        lines: defaultdict[str, dict[bytes, None]] = defaultdict(dict)
        bodies = []
        for delivery in deliveries:
            account = sender_of(delivery)
            if account is None:
                if delivery.sender != names.GATEWAY_USER:
                    self._guard.count_without_sender(delivery)
            elif not self._guard.is_blocked(account):
                given = split_lines(delivery.body)
                if len(delivery.body) >= limits.MESSAGE_BYTES or len(given) > limits.MESSAGE_LINES:
                    bodies.append((account, delivery.body))  # A partition says what is wrong with it.
                    given = []
                # Only a partition knows how many games a bot may rightly ask for, so it judges a new sync.
                is_new_sync = len(given) == 1 and b'"sync"' in given[0] and given[0] not in lines[account]
                self._floods.count(
                    account, 1 + len(given[0]) // 1024 if is_new_sync else waste_of(delivery.body, len(given))
                )
                for line in given:
                    line = line.replace(b"\n", b" ")
                    lines[account].pop(line, None)  # Of two hellos, the later one holds.
                    lines[account][line] = None
        bodies += [(account, body) for account in lines for body in pack(list(lines[account]))]
        return [
            Message(names.EXCHANGE, names.RELAYED, body, account)
            for account, body in bodies
            if not self._guard.is_blocked(account)
        ]

    def _has_repeats(self, accounts: set[str]) -> bool:
        now = time.monotonic()
        recent = {account: at for account, at in self._heard_at.items() if now - at < 2 * _GATHER_SECONDS}
        self._heard_at = recent | dict.fromkeys(accounts, now)
        return not accounts.isdisjoint(recent)
