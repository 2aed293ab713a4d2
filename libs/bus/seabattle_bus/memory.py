"""A broker inside the process, for embedded runs. It carries the same bytes, under the same rules."""

from collections import deque
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import takewhile
from typing import NamedTuple

from seabattle_protocol import names

from .link import PREFETCH, BusError, Delivery, Link, Message


class _Held(NamedTuple):
    message: Message
    sender: str
    redelivered: bool = False


class _Queue:
    def __init__(self, longest: int | None = None) -> None:
        self.waiting: deque[_Held] = deque(maxlen=longest)
        self.consumers: list[MemoryLink] = []

    def add(self, held: _Held) -> None:
        if held.message.has_priority:
            ahead = takewhile(lambda one: one.message.has_priority, self.waiting)
            self.waiting.insert(sum(1 for _ in ahead), held)
        else:
            self.waiting.append(held)
        self.flow()

    def flow(self) -> None:
        while self.consumers and self.waiting and len(self.consumers[0].unacked) < PREFETCH:
            self.consumers[0].deliver(self.waiting.popleft())


class MemoryBroker:
    def __init__(self) -> None:
        self.queues = {names.DEAD_LETTERS: _Queue(1000)}
        self.routes: dict[str, set[str]] = {}

    def bus(self, user: str) -> "MemoryBus":
        return MemoryBus(self, user)

    def accept(self, message: Message, sender: str) -> None:
        for name in sorted(self.routes.get(message.key, ())) if message.exchange else [message.key]:
            if queue := self.queues.get(name):
                queue.add(_Held(message, sender))


class MemoryBus:
    def __init__(self, broker: MemoryBroker, user: str) -> None:
        self.broker = broker
        self.user = user

    @asynccontextmanager
    async def connect(self, heartbeat: int = 10) -> AsyncIterator[Link]:
        link = MemoryLink(self.broker, self.user)
        try:
            yield link
        finally:
            link.close()


class MemoryLink(Link):
    def __init__(self, broker: MemoryBroker, user: str) -> None:
        super().__init__()
        self._broker = broker
        self._user = user
        self._queue: _Queue | None = None
        self._shared_inbox = ""
        self._tag = 0
        self.unacked: deque[_Held] = deque()

    def deliver(self, held: _Held) -> None:
        self._tag += 1
        self.unacked.append(held)
        _, key, body, reply_to, account, lost_ms, has_priority = held.message
        at, told = self.now(), (account, lost_ms, has_priority)
        self.arrive(Delivery(body, held.sender, key, reply_to, held.redelivered, at, self._tag, *told))

    def close(self) -> None:
        self.fail(BusError("the link is closed"))
        self._broker.queues.pop(self._shared_inbox, None)
        if queue := self._queue:
            self._queue = None
            queue.consumers.remove(self)
            queue.waiting.extendleft(held._replace(redelivered=True) for held in reversed(self.unacked))
            queue.flow()

    async def consume(self, queue: str) -> None:
        self.check()
        if queue not in self._broker.queues:
            raise BusError(f"there is no queue {queue}")
        self._queue = self._broker.queues[queue]
        self._queue.consumers.append(self)
        self._queue.flow()

    async def publish(self, messages: Sequence[Message]) -> None:
        self.check()
        for message in messages:
            self._broker.accept(message, self._user)

    async def ack(self, last: Delivery) -> None:
        self.check()
        while len(self.unacked) > self._tag - last.tag:
            self.unacked.popleft()
        if self._queue:
            self._queue.flow()

    async def declare_partition(self, partition: int) -> None:
        await self.declare_lobby()
        name = names.command_queue(partition)
        self._broker.queues.setdefault(name, _Queue())
        for key in (names.route(partition), names.RELAYED):
            self._broker.routes.setdefault(key, set()).add(name)

    async def declare_lobby(self) -> None:
        self._broker.queues.setdefault(names.LOBBY_QUEUE, _Queue())
        self._broker.routes[names.LOBBY] = {names.LOBBY_QUEUE}

    async def declare_inbox(self, account: str) -> None:
        self._broker.queues.setdefault(names.inbox(account), _Queue())

    async def declare_shared_inbox(self, process: str) -> None:
        self._shared_inbox = names.shared_inbox(process)
        self._broker.queues[self._shared_inbox] = _Queue()

    async def delete_inbox(self, account: str) -> None:
        queue = self._broker.queues.pop(names.inbox(account), None)
        for consumer in queue.consumers if queue else ():
            consumer.fail(BusError("the queue was deleted"))

    async def is_consumed(self, queue: str) -> bool:
        return queue in self._broker.queues and bool(self._broker.queues[queue].consumers)
