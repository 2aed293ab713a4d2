"""Many accounts over one link to the broker, as a gateway or a host has them.

An account's connection costs no queue and no broker user, and all the lines that are waiting go out together.

The link has a broker user of its own, and names each account in a header that the referee believes from that
user alone. RabbitMQ's `impersonator` tag would have let it forge the director's orders too.
"""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from itertools import chain

import msgspec

from seabattle_protocol import limits, names
from seabattle_protocol.lines import pack
from seabattle_protocol.messages import REPLACED, Connected, Disconnected, Replaced, TimeOut, encode

from .clock import AttentiveClock
from .link import BotLink, BusError, Delivery, DismissedError, Link, Message

_USUAL_SECONDS = 0.05
_notice = msgspec.json.Decoder[Replaced | TimeOut](Replaced | TimeOut).decode


class ReplacedError(DismissedError):
    def __init__(self) -> None:
        super().__init__(REPLACED.message)


class SlowError(BusError):
    """The client does not keep up its side."""


class SharedLink:
    def __init__(self, link: Link, process: str, clock: AttentiveClock | None = None) -> None:
        """With a `clock`, the referee is told for how long this process has held its players up."""
        self.link = link
        self.process = process
        self.accounts: dict[str, AccountLink] = {}
        self._silent: dict[str, list[AccountLink]] = {}  # By account: those that have sent nothing yet.
        self._clock = clock
        self._waited = -clock.lost if clock else 0.0
        self._number = 0
        # By account and routing key. This process's own lines have no account.
        self._outbox: defaultdict[tuple[str | None, str], list[bytes]] = defaultdict(list)
        self._has_mail = asyncio.Event()

    async def open(self) -> None:
        await self.link.declare_shared_inbox(self.process)
        await self.link.consume(names.shared_inbox(self.process))

    async def run(self) -> None:
        """Carry lines both ways until the link fails, and with it every account's."""
        sending = asyncio.create_task(self._send_all())
        try:
            while True:
                deliveries = await self.link.take()
                for delivery in deliveries:
                    self._hand_out(delivery)
                if deliveries:
                    await self.link.ack(deliveries[-1])
        finally:
            sending.cancel()
            self.link.fail(BusError("the link is closed"))
            for one in chain(self.accounts.values(), *self._silent.values()):
                one.fail(BusError("the link to the broker is lost"))

    @asynccontextmanager
    async def connect(self, account: str, most_unread: float) -> AsyncIterator["AccountLink"]:
        """Open an account's connection. It fails once `most_unread` bytes are waiting to be taken."""
        self.link.check()
        self._number = max(self._number + 1, int(time.time() * 1_000_000))
        one = AccountLink(self, account, self._number, most_unread)
        (silent := self._silent.setdefault(account, [])).append(one)
        if len(silent) > limits.SILENT_SOCKETS:
            silent.pop(0).fail(SlowError("this account has newer connections, and this one has said nothing"))
        try:
            yield one
        finally:
            one.fail(BusError("the link is closed"))
            self._end_silence(one)
            if self.accounts.get(account) is one:
                del self.accounts[account]
            if one.has_spoken:
                self.send(None, names.LOBBY, encode(Disconnected(account, one.number)))

    def take_over(self, one: "AccountLink") -> None:
        """Make a connection its account's own, at its first line.

        A handshake is not enough: one that its client gave up may arrive late.
        """
        self._end_silence(one)
        for other in (self.accounts.get(one.account), *self._silent.get(one.account, ())):
            if other and other.number < one.number:
                other.fail(ReplacedError())
        self.accounts[one.account] = one
        self.send(None, names.LOBBY, encode(Connected(one.account, one.number)))

    def _end_silence(self, one: "AccountLink") -> None:
        if one in (silent := self._silent.get(one.account, [])):
            silent.remove(one)
        if not silent:
            self._silent.pop(one.account, None)

    def send(self, account: str | None, key: str, lines: bytes) -> None:
        self._outbox[account, key].append(lines)
        self._has_mail.set()

    def _hand_out(self, delivery: Delivery) -> None:
        if delivery.account:
            if one := self.accounts.get(delivery.account):
                one.arrive(delivery)
            return
        for line in delivery.body.split(b"\n"):
            try:
                notice = _notice(line)
            except msgspec.DecodeError:
                continue  # A type from a later release.
            if isinstance(notice, TimeOut):
                # It goes back behind every answer that we have, so a bot is late only if we could hear it.
                self.send(None, delivery.reply_to or "", line)
            elif (one := self.accounts.get(notice.account)) and one.number == notice.number:
                one.fail(ReplacedError())

    async def _send_all(self) -> None:
        try:
            while True:
                await self._has_mail.wait()
                self._has_mail.clear()
                began = time.monotonic()
                await self.link.publish(self._packed())
                self._waited += max(0, time.monotonic() - began - _USUAL_SECONDS)
        except BusError as error:
            self.link.fail(error)

    def _packed(self) -> list[Message]:
        outbox, self._outbox = self._outbox, defaultdict(list)
        lost_ms = 0
        if self._clock:
            self._clock.now()
            lost_ms = int((self._clock.lost + self._waited) * 1000)
        # The lobby must hear of a connection before its lines, and a partition of answers before timeouts.
        order = sorted(outbox, key=lambda to: 1 if to[0] else 0 if to[1] == names.LOBBY else 2)
        return [
            Message(names.EXCHANGE, key, body, self.process, account, lost_ms)
            for account, key in order
            for body in pack(outbox[account, key])
        ]


class AccountBus:
    def __init__(self, shared: Callable[[], SharedLink], account: str) -> None:
        """`shared` gives the latest link."""
        self.user = names.broker_user(account)
        self._shared = shared
        self._account = account

    def connect(self) -> AbstractAsyncContextManager[BotLink]:
        return self._shared().connect(self._account, math.inf)


class AccountLink(BotLink):
    """One account's connection, over a shared link.

    Nothing is kept for an account that is away: its next `hello` or `sync` brings all again.
    """

    def __init__(self, shared: SharedLink, account: str, number: int, most_unread: float) -> None:
        super().__init__()
        self.number = number
        self.has_spoken = False
        self.account = account
        self._shared = shared
        self._most_unread = most_unread
        self._unread = 0

    def arrive(self, delivery: Delivery) -> None:
        self._unread += len(delivery.body)
        if self._unread > self._most_unread:
            self._arrived.clear()
            self.fail(SlowError(f"over {self._most_unread:,} bytes were waiting to be read"))
        else:
            super().arrive(delivery)

    async def take(self, timeout: float | None = None) -> list[Delivery]:
        deliveries = await super().take(timeout)
        self._unread = 0
        return deliveries

    async def publish(self, messages: Sequence[Message]) -> None:
        self.check()
        if not self.has_spoken:
            self.has_spoken = True
            self._shared.take_over(self)
        for message in messages:
            self._shared.send(self.account, message.key, message.body)

    async def consume(self, queue: str) -> None:
        pass

    async def ack(self, last: Delivery) -> None:
        pass
