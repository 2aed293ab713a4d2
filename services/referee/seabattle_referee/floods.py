"""Keeping one account from slowing others: how often it is answered, and cutting it off if it floods.

Parsing a flood would be the harm itself, so it is counted first. A message without `user_id` names nobody,
and its body cannot be believed. For a flood of those, RabbitMQ's tracer is turned on for a moment, and says
whose connection each came from.
"""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterator
from contextlib import AbstractAsyncContextManager, suppress
from typing import Generic, TypeAlias, TypeVar

import structlog

from seabattle_bus.link import Bus, Delivery, to_bot
from seabattle_errors import UnavailableError
from seabattle_protocol import names
from seabattle_protocol.messages import (
    FORGIVEN_PER_MOVE,
    FORGIVEN_PER_SECOND,
    WASTEFUL,
    allowed_with,
    encode,
    flooding,
    waste_of,
)
from seabattle_service.rates import Bucket, Buckets

from . import metrics

K = TypeVar("K", bound=Hashable)

_HISTORY_EVENTS_A_SECOND = 3000
_HISTORY_EVENTS_FOR_A_GAME = 500


class Throttle(Generic[K]):
    """Lets each account ask once a second.

    A repeat within the second is put off, not dropped: it may come from a bot that has just restarted.
    """

    def __init__(self) -> None:
        self._answered: dict[K, float] = {}
        self.waiting: dict[K, None] = {}

    def ask(self, key: K) -> None:
        self.waiting[key] = None

    def due(self, allows: Callable[[K], bool]) -> Iterator[K]:
        if not self.waiting:
            return
        now = time.monotonic()
        self._answered = {key: at for key, at in self._answered.items() if now - at < 1}
        for key in list(self.waiting):
            if key not in self._answered and allows(key):
                self._answered[key] = now
                del self.waiting[key]
                yield key

    def is_recent(self, key: K) -> bool:
        return key in self.waiting or time.monotonic() - self._answered.get(key, -math.inf) < 1


class HistoryBudget:
    """Paces the events that are read from the log for each account, since one short line asks for hundreds.

    With `open_games`, there is always enough for a bot to restart a few times over, with all its open games.
    """

    def __init__(self, open_games: Callable[[str], int] = lambda _: 0) -> None:
        self._open_games = open_games
        self._paid_by: dict[str, float] = {}

    def allows(self, account: str) -> bool:
        owed = (self._paid_by.get(account, 0) - time.monotonic()) * _HISTORY_EVENTS_A_SECOND
        return owed < _HISTORY_EVENTS_A_SECOND + _HISTORY_EVENTS_FOR_A_GAME * self._open_games(account)

    def spend(self, account: str, events: int) -> None:
        owing_from = max(self._paid_by.get(account, 0), time.monotonic())
        self._paid_by[account] = owing_from + events / _HISTORY_EVENTS_A_SECOND


# While it is open, gives the messages that are published with no `user_id`, each with its true sender.
Trace: TypeAlias = Callable[[], AbstractAsyncContextManager[AsyncIterator[Delivery]]]

_IGNORED_SECONDS = 5
_ALLOWED_WITHOUT_SENDER = 500
_TRACE_SECONDS = 0.5
_TRACE_REST_SECONDS = 2
_NAMELESS = "you sent a flood of messages without the property user_id"
_log = structlog.get_logger()


class FloodGuard:
    """Cuts a referee's flooders off, and finds those whose messages do not name them."""

    def __init__(
        self, bus: Bus, cut_off: Callable[[str], Awaitable[None]] | None, trace: Trace | None
    ) -> None:
        self._bus = bus
        self._cut_off = cut_off
        self._trace = trace
        self._flooders: asyncio.Queue[tuple[str, str]] = asyncio.Queue()
        self._blocked_until: dict[str, float] = {}
        self._without_sender = Bucket(FORGIVEN_PER_SECOND)
        self._wants_trace = asyncio.Event()

    def is_blocked(self, account: str) -> bool:
        """Say whether an account is ignored, as a flooder is until a little after its backlog has drained."""
        return account in self._blocked_until and time.monotonic() < self._blocked_until[account]

    def block(self, account: str, why: str = WASTEFUL) -> None:
        if not self.is_blocked(account):
            self._blocked_until[account] = time.monotonic() + _IGNORED_SECONDS
            self._flooders.put_nowait((account, why))

    def count_without_sender(self, delivery: Delivery) -> None:
        if self._without_sender.add(waste_of(delivery.body, 1)) > _ALLOWED_WITHOUT_SENDER:
            self._without_sender = Bucket(FORGIVEN_PER_SECOND)
            self._wants_trace.set()

    async def cut_off_flooders(self) -> None:
        while True:
            account, why = await self._flooders.get()
            metrics.FLOODS.inc()
            _log.warning("bot_cut_off", bot=account, cause=why, remedy=f"seabattle bot reset {account}")
            error = encode(flooding(why))
            outcomes = await asyncio.gather(
                self._tell(account, error), self._revoke(account), return_exceptions=True
            )
            for failure in filter(None, outcomes):
                if not isinstance(failure, UnavailableError):
                    raise failure
                # If it goes on flooding it comes here again.
                _log.error("cut_off_failed", bot=account, cause=str(failure))

    async def _tell(self, account: str, line: bytes) -> None:
        async with self._bus.connect() as link:
            await link.publish(to_bot(account, [line], names.LOBBY))

    async def _revoke(self, account: str) -> None:
        if self._cut_off:
            await self._cut_off(account)

    async def trace_flooders(self) -> None:
        while self._trace:
            await self._wants_trace.wait()
            try:
                async with self._trace() as deliveries:
                    found = await self._find_in(deliveries)
            except UnavailableError as error:
                found = False
                _log.error("trace_failed", cause=str(error))
            # Tracing slows the broker, and the backlog of a flood that has ended asks for it too.
            await asyncio.sleep(_TRACE_SECONDS if found else _TRACE_REST_SECONDS)
            self._wants_trace.clear()

    async def _find_in(self, deliveries: AsyncIterator[Delivery]) -> bool:
        """Block the first account that wastes more during the trace than would be forgiven."""
        wasted: Counter[str] = Counter()
        with suppress(TimeoutError):
            async with asyncio.timeout(_TRACE_SECONDS):
                async for delivery in deliveries:
                    if account := names.account_of(delivery.sender or ""):
                        wasted[account] += waste_of(delivery.body, 1)
                        if wasted[account] > _TRACE_SECONDS * FORGIVEN_PER_SECOND:
                            self.block(account, _NAMELESS)
                            return True
        return False


class FloodLimiter:
    """Counts what each account sends to one queue.

    Moves earn an allowance, so a bot may send everything twice at any speed.
    """

    def __init__(self, guard: FloodGuard, open_games: Callable[[str], int] = lambda _: 0) -> None:
        self.guard = guard
        self._open_games = open_games
        self._waste = Buckets(FORGIVEN_PER_SECOND)

    def room_of(self, account: str) -> float:
        return allowed_with(self._open_games(account)) - self._waste.add(account, 0)

    def count(self, account: str, waste: int, moves: int = 0) -> None:
        self._waste.add(account, waste, moves * FORGIVEN_PER_MOVE)
        if self.room_of(account) < 0:
            self.block(account)

    def block(self, account: str) -> None:
        self._waste.forget(account)
        self.guard.block(account)
