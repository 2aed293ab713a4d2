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


class UnansweredError(BusError):
    """The connection is open, and the broker does not answer, or will not take a message."""


class Message(NamedTuple):
    exchange: str
    key: str
    body: bytes
    reply_to: str | None = None


class Delivery(NamedTuple):
    body: bytes
    sender: str | None  # Vouched for by the broker.
    key: str
    reply_to: str | None
    redelivered: bool
    at: float
    tag: int


def to_referee(key: str, lines: Sequence[bytes]) -> list[Message]:
    return [Message(names.EXCHANGE, key, body) for body in pack(lines)]


def to_bot(account: str, lines: Sequence[bytes], reply_to: str) -> list[Message]:
    return [Message("", names.inbox(account), body, reply_to) for body in pack(lines)]


class Link(ABC):
    """One connection, which consumes at most one queue. Once it fails, it stays failed."""

    def __init__(self) -> None:
        self.now: Callable[[], float] = time.monotonic
        self.unconfirmed: set[str] = set()  # The routing keys of messages that await the broker's word.
        self._arrived: list[Delivery] = []
        self._woken = asyncio.Event()
        self._failure: BusError | None = None

    async def take(self, timeout: float | None = None) -> list[Delivery]:
        """All that is waiting. If nothing is, wait for a delivery, `wake` or the timeout."""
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
        """Of a queue's consumers only the first gets messages, at most PREFETCH unacknowledged."""

    @abstractmethod
    async def publish(self, messages: Sequence[Message]) -> None:
        """Return once the broker has made them durable."""

    @abstractmethod
    async def ack(self, last: Delivery) -> None:
        """Acknowledge this delivery and all before it."""

    @abstractmethod
    async def declare_partition(self, partition: int, *, serving: bool = False) -> None:
        """Its queue, and the lobby's. `serving` is for the referee that is about to consume it."""

    @abstractmethod
    async def declare_lobby(self) -> None: ...

    @abstractmethod
    async def declare_inbox(self, account: str) -> None: ...

    @abstractmethod
    async def delete_inbox(self, account: str) -> None: ...

    @abstractmethod
    async def is_consumed(self, queue: str) -> bool: ...


class Bus(Protocol):
    """A broker as one user reaches it."""

    user: str

    def connect(self, heartbeat: int = 10) -> AbstractAsyncContextManager[Link]: ...
