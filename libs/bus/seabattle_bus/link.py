"""The one interface to a broker."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol

from seabattle_errors import UnavailableError
from seabattle_protocol import names
from seabattle_protocol.lines import pack

PREFETCH = 256


class BusError(UnavailableError):
    """The broker cannot be reached, or the link is broken. What was not acknowledged comes again."""


class RefusedError(BusError):
    """The broker refuses this account."""


class DismissedError(RefusedError):
    """The arena has ended this connection for good. A new one would be refused, or oust another."""


class UnansweredError(BusError):
    """The connection is open, and the broker does not answer, or will not take a message."""


class Message(NamedTuple):
    exchange: str
    key: str
    body: bytes
    reply_to: str | None = None
    account: str | None = None  # Whose it is, in a message from a gateway or to one.
    lost_ms: int = 0  # From a gateway: for how long, in all, it has held its players up.
    has_priority: bool = False  # RabbitMQ 4 lets such a message pass those that wait in a queue.


class Delivery(NamedTuple):
    body: bytes
    sender: str | None  # Vouched for by the broker.
    key: str
    reply_to: str | None
    redelivered: bool
    at: float
    tag: int
    account: str | None = None
    lost_ms: int = 0
    has_priority: bool = False


def to_referee(key: str, lines: Sequence[bytes]) -> list[Message]:
    return [Message(names.EXCHANGE, key, body) for body in pack(lines)]


def to_bot(account: str, lines: Sequence[bytes], reply_to: str, process: str | None = None) -> list[Message]:
    """Make the messages that take lines to a bot.

    `process` is the gateway or worker that it plays through, if any.
    """
    if process:
        return [Message("", names.shared_inbox(process), body, reply_to, account) for body in pack(lines)]
    return [Message("", names.inbox(account), body, reply_to) for body in pack(lines)]


def sender_of(delivery: Delivery) -> str | None:
    """Give the account that a message to the referee is from."""
    if delivery.sender == names.GATEWAY_USER:
        return delivery.account
    return names.account_of(delivery.sender or "")


class BotLink(ABC):
    """One connection, which consumes at most one queue. Once it fails, it stays failed."""

    def __init__(self) -> None:
        self.now: Callable[[], float] = time.monotonic
        self.unconfirmed: set[str] = set()  # The routing keys of messages that await the broker's word.
        self._arrived: list[Delivery] = []
        self._woken = asyncio.Event()
        self._failure: BusError | None = None

    async def take(self, timeout: float | None = None) -> list[Delivery]:
        """Give all that is waiting. If nothing is, wait for a delivery, `wake` or the timeout."""
        if not self._woken.is_set():
            timer = None if timeout is None else asyncio.get_running_loop().call_later(timeout, self.wake)
            try:
                await self._woken.wait()
            finally:
                if timer:
                    timer.cancel()
        self.check()
        self._woken.clear()
        arrived, self._arrived = self._arrived, []
        return arrived

    def wake(self) -> None:
        self._woken.set()

    @property
    def has_failed(self) -> bool:
        return self._failure is not None

    def check(self) -> None:
        if self._failure:
            raise self._failure

    def arrive(self, delivery: Delivery) -> None:
        self._arrived.append(delivery)
        self.wake()

    def fail(self, error: BusError) -> None:
        self._failure = self._failure or error
        self.wake()

    @abstractmethod
    async def consume(self, queue: str) -> None:
        """Start to consume a queue.

        Of a queue's consumers only the first gets messages, at most PREFETCH unacknowledged.
        """

    @abstractmethod
    async def publish(self, messages: Sequence[Message]) -> None:
        """Send messages. On a broker's own link, it returns once they are durable."""

    @abstractmethod
    async def ack(self, last: Delivery) -> None:
        """Acknowledge this delivery and all before it."""


class Link(BotLink):
    """A connection to the broker itself, as a service needs it."""

    @abstractmethod
    async def declare_partition(self, partition: int) -> None:
        """Declare a partition's queue, and the lobby's."""

    @abstractmethod
    async def declare_lobby(self) -> None: ...

    @abstractmethod
    async def declare_inbox(self, account: str) -> None: ...

    @abstractmethod
    async def declare_shared_inbox(self, process: str) -> None:
        """Declare a gateway's or a worker's inbox.

        It lasts as long as this link, so while it is there, its process is too.
        """

    @abstractmethod
    async def delete_inbox(self, account: str) -> None: ...

    @abstractmethod
    async def is_consumed(self, queue: str) -> bool: ...


class BotBus(Protocol):
    """The arena as one account reaches it."""

    user: str

    def connect(self) -> AbstractAsyncContextManager[BotLink]: ...


class Bus(Protocol):
    """A broker as one user reaches it."""

    user: str

    def connect(self, heartbeat: int = 10) -> AbstractAsyncContextManager[Link]: ...
