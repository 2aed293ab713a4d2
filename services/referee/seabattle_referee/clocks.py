"""The clocks of bots that connect by themselves, which never charge them for the arena's delays.

A hosted seat has no clock here: its host reports its times, and its timeouts. A seat that plays through a
gateway is late only once that gateway has sent the timeout back.

A clock starts when the broker confirms a prompt, and stops when the answer is in the queue. A move may be
waiting there as time runs out, so a timeout is a command that goes through the same queue, behind it.

An outage may have kept a bot from answering. So a timeout carries a token, which changes at a recovery and
after a pause of over a second in the referee, the broker or the database. That voids the timeouts on their
way. The database counts because without it no bot can connect again, or be told its games again.

A lease takes seconds to show that a gateway has frozen. But a frozen gateway sends no timeout back, so its
players' clocks stop at that very moment. Its messages say for how long it has stalled, and they are given
that time.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Iterable
from secrets import token_hex

from seabattle_bus.clock import AttentiveClock
from seabattle_bus.link import Link
from seabattle_protocol import names
from seabattle_protocol.messages import Marker, TimeOut
from seabattle_store import leases
from seabattle_store.database import Database

from .batch import Batch
from .games import GameCache, HeldGame

# For bots to find a restarted broker.
_RECONNECT_SECONDS = 10.0
# For bots to give up a gateway that has frozen, and find another.
_OTHER_GATEWAY_SECONDS = 20.0
_USUAL_DELAY = 0.05
_OUTAGE = 1.0
_LOOK_AGAIN = 0.1
# Also the most for which a bot is charged while its answer waits behind others' messages.
_EVERY_SECONDS = 0.12
_LOOK_SECONDS = 1


class Clocks:
    """The clocks of one partition's remote seats.

    Times are those of the attentive clock, less the delays that this partition has credited.
    """

    def __init__(self, clock: AttentiveClock, games: GameCache, database_wait: Callable[[], float]) -> None:
        """`database_wait` gives the seconds for which the database has not been answering."""
        self.running = False  # Not before our marker has shown that the queue is ours and drained.
        self._token = token_hex(8)
        self._clock = clock
        self._games = games
        self._database_wait = database_wait
        self._credited = self._credited_until = 0.0
        self._stalls = clock.stalls
        self._next_deadline = math.inf
        self._lost_ms: dict[str, int] = {}  # By gateway.

    def _now(self) -> float:
        return self._clock.now() - self._credited

    def start_for(self, batch: Batch) -> None:
        """Start a batch's clocks, once its prompts are published."""
        if batch.takes_over:
            self.running = True
            self.renew()
        elif self.running and self._games.timed:
            self._start(batch.prompted)

    def _start(self, prompted: Iterable[tuple[HeldGame, int]]) -> None:
        now, wall = self._now(), int(time.time() * 1000)
        for held, seat in prompted:
            if not held.hosted[seat]:
                held.started[seat], held.prompted_at[seat] = max(now, held.not_before[seat]), wall
                held.gateways[seat], held.overdue[seat] = self._games.routes.get(held.accounts[seat]), 0
                self._next_deadline = min(self._next_deadline, self._deadline(held, seat))

    def renew(self) -> None:
        """Void the timeouts on their way after an outage, and give every bot time to reconnect."""
        if self.running:
            self._token, back_by = token_hex(8), self._now() + _RECONNECT_SECONDS
            for held in self._games.open.values():
                held.not_before = [back_by, back_by]
            self._start((held, seat) for held in self._games.open.values() for seat in (0, 1))

    def credit_delay(self, since: float) -> None:
        """Give back the time for which the broker has held a message of ours up, from `since` until now."""
        now = self._clock.now()
        if now - since > _OUTAGE:
            self.renew()
        elif now - since > _USUAL_DELAY:
            self._credited += now - max(since, self._credited_until)
            self._credited_until = now

    def renew_without_database(self) -> None:
        if self._database_wait() > _OUTAGE:
            self.renew()

    def credit_gateway(self, gateway: str, lost_ms: int) -> None:
        """Give a gateway's players back the time that it has lost.

        `lost_ms` is for how long it has held its players up, since it started.
        """
        if (more := lost_ms - self._lost_ms.get(gateway, 0)) > 0:
            self._lost_ms[gateway], now = lost_ms, self._now()
            for held, seat in self._seats_through({gateway}):
                if (started := held.started[seat]) is not None and started < now:
                    held.started[seat] = min(now, started + more / 1000)

    def gateways(self) -> set[str]:
        """Give the gateways through which any clock runs."""
        return {
            gateway
            for held in self._games.open.values()
            for seat, gateway in enumerate(held.gateways)
            if gateway and held.started[seat] is not None
        }

    def restart_after(self, gone: set[str], other: str | None) -> None:
        """Restart the clocks that ran through gateways which have died.

        Their players' clocks stay stopped until there is an `other`.
        """
        for held, seat in self._seats_through(gone):
            is_back = self._games.routes.get(held.accounts[seat]) not in gone
            if is_back or other:
                held.not_before[seat] = self._now() + _OTHER_GATEWAY_SECONDS
                self._start([(held, seat)])
                held.gateways[seat] = held.gateways[seat] if is_back else other
        self._lost_ms = {gateway: ms for gateway, ms in self._lost_ms.items() if gateway not in gone}

    def _seats_through(self, gateways: set[str]) -> list[tuple[HeldGame, int]]:
        return [
            (held, seat)
            for held in self._games.open.values()
            for seat in (0, 1)
            if held.gateways[seat] in gateways and held.started[seat] is not None
        ]

    def charge(self, held: HeldGame, seat: int, queued_by: float) -> int:
        """Stop a seat's clock. An answer that got here before the timeout is never over its time."""
        started, held.started[seat], held.not_before[seat] = held.started[seat], None, 0.0
        return 0 if started is None else int((queued_by - self._credited - started) * 1000)

    def left_ms(self, held: HeldGame, seat: int) -> int:
        """Give the time that a seat has left for its open prompt: all of it, if no clock runs here."""
        left = (self._deadline(held, seat) - self._now()) * 1000
        return int(min(held.stream.limits_ms[seat], max(0, left)))

    def _deadline(self, held: HeldGame, seat: int) -> float:
        started = held.started[seat]
        if started is None or not held.is_awaited(seat):
            return math.inf
        return started + held.stream.limits_ms[seat] / 1000

    def seconds_to_wait(self) -> float:
        return max(0.001, self._next_deadline - self._now())

    def timeouts_due(self) -> dict[str | None, list[TimeOut]]:
        """Give the timeouts that are due, by the gateway that they must pass, if any.

        All end in the partition's own queue, so that a move which is already on its way comes first.
        """
        now = self._now()
        if self._stalls != self._clock.stalls:
            self._stalls = self._clock.stalls
            self.renew()
        if now < self._next_deadline:
            return {}
        heard_until = min(now - self._database_wait(), self._clock.heard_until - self._credited)
        due, soonest = dict[str | None, list[TimeOut]](), math.inf
        for game, held in self._games.open.items():
            late: dict[str | None, list[int]] = {}
            for seat in (0, 1):
                if (deadline := self._deadline(held, seat)) <= heard_until:
                    late.setdefault(held.gateways[seat], [0, 0])[seat] = held.stream.turns[seat]
                else:
                    soonest = min(soonest, deadline)
            for gateway, turns in late.items():
                due.setdefault(gateway, []).append(TimeOut(game, (turns[0], turns[1]), self._token))
        self._next_deadline = now + _LOOK_AGAIN if due else max(soonest, now + 0.02)
        return due

    def late_seats(self, timeout: TimeOut, held: HeldGame) -> list[int]:
        """Give the seats for which a timeout still holds, now that it is back."""
        return [
            seat
            for seat in (0, 1)
            if timeout.token == self._token
            and timeout.turns[seat] == held.stream.turns[seat]
            and self._deadline(held, seat) <= self._now()
        ]


class Markers:
    """Sends messages through the referee's own queue, to learn how that queue flows.

    An answer may wait behind a backlog, and its bot must not be charged for that, but the broker does not say
    when it arrived. The queue keeps order, so an answer that comes out before a marker was in the queue
    before that marker was confirmed. A backlog thus adds one interval at most, and no clock has to stop.

    After a takeover, the first marker to come back shows that the queue has drained. One that is confirmed
    late shows that the broker is blocked.
    """

    def __init__(self, clock: AttentiveClock) -> None:
        self._clock = clock
        self._token = token_hex(8)
        self._sent = self._returned = 0
        self._confirmed_at: dict[int, float] = {}  # By number, for those that are not back.

    async def run(self, send: Callable[[Marker], Awaitable[None]], wanted: Callable[[], bool]) -> None:
        """Send markers.

        It runs beside the partition's loop, so that they go on while that waits for the database.
        """
        while True:
            if wanted():
                self._sent += 1
                await send(Marker(self._token, self._sent))
                if self._sent > self._returned:
                    self._confirmed_at[self._sent] = self._clock.now()
            await asyncio.sleep(_EVERY_SECONDS)
            await self._clock.awake.wait()  # It dozes only while none is wanted.

    def take(self, marker: Marker) -> bool:
        """Note that a marker has come out of the queue, or give False if it is another referee's."""
        if marker.token != self._token:
            return False
        while self._returned < marker.number:
            self._returned += 1
            self._confirmed_at.pop(self._returned, None)
        return True

    def queued_by(self, delivered_at: float) -> float:
        """Say by when the message now being handled was in the queue: before our next marker was."""
        return min(delivered_at, self._confirmed_at.get(self._returned + 1, math.inf))


class GatewayWatch:
    """Notices the gateways that have died, so that their players' clocks start afresh."""

    def __init__(self, database: Database, link: Link, clocks: Clocks) -> None:
        self._database = database
        self._link = link
        self._clocks = clocks
        self._looked_at = -float(_LOOK_SECONDS)

    async def look_if_due(self) -> None:
        """Look again if it is time, while timeouts wait for a gateway's word."""
        if time.monotonic() - self._looked_at >= _LOOK_SECONDS:
            await self.look()

    async def look(self) -> None:
        self._looked_at = time.monotonic()
        # A lease outlives its holder by seconds. A shared inbox does not.
        if gone := {gateway for gateway in self._clocks.gateways() if not await self._is_there(gateway)}:
            leased = await self._database.read(leases.members, "gateway")
            others = [gateway for gateway in leased if await self._is_there(gateway)]
            self._clocks.restart_after(gone, others[0] if others else None)

    async def _is_there(self, gateway: str) -> bool:
        return await self._link.is_consumed(names.shared_inbox(gateway))
