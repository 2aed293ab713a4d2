"""A partition's clocks, which never charge a bot for the arena's delays."""

import math
import time
from collections.abc import Iterable, Mapping
from secrets import token_hex

from seabattle_bus.clock import AttentiveClock
from seabattle_protocol.messages import TimeOut
from seabattle_store.leases import LeaseAge

from .batch import Batch
from .games import GameCache, HeldGame
from .run_accounts import RunAccounts

# For bots to find a restarted broker, or to start again.
RECONNECT_SECONDS = 10.0
_USUAL_DELAY = 0.05
_OUTAGE = 1.0
_LOOK_AGAIN = 0.1


class Clocks:
    """Times are those of the attentive clock, less the delays that this partition has credited."""

    def __init__(self, clock: AttentiveClock, games: GameCache, runs: RunAccounts) -> None:
        self.token = token_hex(8)
        self.running = False  # Not before our marker has shown that the queue is ours and drained.
        self._clock = clock
        self._games = games
        self._runs = runs
        self._credited = 0.0
        self._stalls = clock.stalls
        self._next_deadline = math.inf

    def _now(self) -> float:
        return self._clock.now() - self._credited

    def start_for(self, batch: Batch) -> None:
        """Once its prompts are published."""
        self.start(batch.prompted)
        self.start(batch.reconnected, RECONNECT_SECONDS)
        if batch.takes_over:
            self.running = True
            self._start_all(RECONNECT_SECONDS)

    def _start_all(self, grace: float) -> None:
        self.start(((game, seat) for game in self._games.open.values() for seat in game.open_seats()), grace)

    def start(self, prompted: Iterable[tuple[HeldGame, int]], grace: float = 0.0) -> None:
        """Give these seats the full time of their open prompts."""
        if not self.running:
            return
        start, wall, shortest_ms = self._now() + grace, int(time.time() * 1000), math.inf
        for held, seat in prompted:
            held.started[seat], held.prompted_at, held.late_since = start, wall, None
            if (limit_ms := held.stream.limits_ms[seat]) < shortest_ms:
                shortest_ms = limit_ms
        self._next_deadline = min(self._next_deadline, start + shortest_ms / 1000)

    def renew(self, grace: float) -> None:
        """Void the timeouts on their way, and give every open prompt its full time again."""
        if self.running:
            self.token = token_hex(8)
            self._start_all(grace)

    def credit_delay(self, delay: float) -> None:
        """The broker, or a backlog of our own, has held messages up for so long."""
        if delay > _OUTAGE:
            self.renew(RECONNECT_SECONDS)
        elif delay > _USUAL_DELAY:
            self._credited += delay

    def charge(self, held: HeldGame, seat: int, arrived: float) -> int:
        """Stop a seat's clock. An answer that got here before the timeout is never over its time."""
        started, held.started[seat] = held.started[seat], None
        if started is None:
            return 0
        return max(0, min(int((arrived - self._credited - started) * 1000), held.stream.limits_ms[seat]))

    def _deadline(self, held: HeldGame) -> float:
        # The later of two, so that two bots that both fail to place lose together.
        deadlines = []
        for seat in held.open_seats():
            started = held.started[seat]
            deadlines.append(math.inf if started is None else started + held.stream.limits_ms[seat] / 1000)
        return max(deadlines, default=math.inf)

    def seconds_to_wait(self) -> float:
        return max(0.001, self._next_deadline - self._now())

    def late(self) -> list[HeldGame]:
        """The games whose time is up. It looks through them only when one can be."""
        now = self._now()
        if self._stalls != self._clock.stalls:
            self._stalls = self._clock.stalls
            self.renew(RECONNECT_SECONDS)
        if now < self._next_deadline:
            return []
        late, soonest = [], math.inf
        for held in self._games.open.values():
            if (deadline := self._deadline(held)) <= now:
                late.append(held)
                held.late_since = held.late_since or time.time()
            else:
                soonest = min(soonest, deadline)
        self._next_deadline = now + _LOOK_AGAIN if late else max(soonest, now + 0.02)
        return late

    def timeout(self, held: HeldGame, ages: Mapping[str, LeaseAge], read_at: float) -> TimeOut | None:
        """The timeout of a late game, unless the run that hosts the late bot may be to blame."""
        for seat in held.open_seats():
            if lease := self._runs.lease_of(held.accounts[seat]):
                age = ages.get(lease)
                if age is None or read_at - age.renewed_ms_ago / 1000 <= (held.late_since or read_at):
                    return None
                if time.time() * 1000 - age.held_ms > held.prompted_at:
                    self.start([(held, seat)], RECONNECT_SECONDS)
                    return None
        first, second = held.stream.turns
        return TimeOut(held.stream.id, (first, second), self.token)

    def is_timeout_valid(self, timeout: TimeOut, held: HeldGame) -> bool:
        unanswered = list(timeout.turns) == held.stream.turns
        return timeout.token == self.token and unanswered and self._deadline(held) <= self._now()
