"""The clocks of bots that connect by themselves, which never charge them for the arena's delays.

A hosted seat has no clock here: its host reports its times, and its timeouts.
"""

import math
import time
from collections.abc import Iterable
from secrets import token_hex

from seabattle_bus.clock import AttentiveClock
from seabattle_protocol.messages import TimeOut

from .batch import Batch
from .games import GameCache, HeldGame

# For bots to find a restarted broker.
_RECONNECT_SECONDS = 10.0
_USUAL_DELAY = 0.05
_OUTAGE = 1.0
_LOOK_AGAIN = 0.1


class Clocks:
    """Times are those of the attentive clock, less the delays that this partition has credited."""

    def __init__(self, clock: AttentiveClock, games: GameCache) -> None:
        self.running = False  # Not before our marker has shown that the queue is ours and drained.
        self._token = token_hex(8)
        self._clock = clock
        self._games = games
        self._credited = self._credited_until = 0.0
        self._stalls = clock.stalls
        self._next_deadline = math.inf

    def _now(self) -> float:
        return self._clock.now() - self._credited

    def start_for(self, batch: Batch) -> None:
        """Once its prompts are published."""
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
                self._next_deadline = min(self._next_deadline, self._deadline(held, seat))

    def renew(self) -> None:
        """After an outage: void the timeouts on their way, and give every bot time to reconnect."""
        if self.running:
            self._token, back_by = token_hex(8), self._now() + _RECONNECT_SECONDS
            for held in self._games.open.values():
                held.not_before = [back_by, back_by]
            self._start((held, seat) for held in self._games.open.values() for seat in (0, 1))

    def credit_delay(self, since: float) -> None:
        """The broker has held a message of ours up from then until now."""
        now = self._clock.now()
        if now - since > _OUTAGE:
            self.renew()
        elif now - since > _USUAL_DELAY:
            self._credited += now - max(since, self._credited_until)
            self._credited_until = now

    def charge(self, held: HeldGame, seat: int, queued_by: float) -> int:
        """Stop a seat's clock. An answer that got here before the timeout is never over its time."""
        started, held.started[seat], held.not_before[seat] = held.started[seat], None, 0.0
        return 0 if started is None else int((queued_by - self._credited - started) * 1000)

    def _deadline(self, held: HeldGame, seat: int) -> float:
        started = held.started[seat]
        if started is None or not held.is_awaited(seat):
            return math.inf
        return started + held.stream.limits_ms[seat] / 1000

    def seconds_to_wait(self) -> float:
        return max(0.001, self._next_deadline - self._now())

    def timeouts_due(self) -> list[TimeOut]:
        """They go through the partition's own queue, so that a move which is already in it comes first."""
        now = self._now()
        if self._stalls != self._clock.stalls:
            self._stalls = self._clock.stalls
            self.renew()
        if now < self._next_deadline:
            return []
        due, soonest = [], math.inf
        for game, held in self._games.open.items():
            turns = [0, 0]
            for seat in (0, 1):
                if (deadline := self._deadline(held, seat)) <= now:
                    turns[seat] = held.stream.turns[seat]
                else:
                    soonest = min(soonest, deadline)
            if any(turns):
                due.append(TimeOut(game, (turns[0], turns[1]), self._token))
        self._next_deadline = now + _LOOK_AGAIN if due else max(soonest, now + 0.02)
        return due

    def late_seats(self, timeout: TimeOut, held: HeldGame) -> list[int]:
        """Those for which the timeout still holds, now that it is back."""
        return [
            seat
            for seat in (0, 1)
            if timeout.token == self._token
            and timeout.turns[seat] == held.stream.turns[seat]
            and self._deadline(held, seat) <= self._now()
        ]
