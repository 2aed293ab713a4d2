"""The clock of one answer, which charges a bot for its own time and not for a busy machine."""

from seabattle_bus.clock import AttentiveClock

from ..cpu_usage import CORES, Usage, UsageMeter

# Whatever keeps a bot waiting, it is late after this many times its limit.
BOUND = 8
# Reading the meter takes longer than most moves do, so it is made only for an answer that takes this long.
_FIRST_LOOK = 0.005
_NEXT_LOOK = 0.01


def first_look(limit: float) -> float:
    """The seconds until an answer needs a clock."""
    return min(_FIRST_LOOK, max(limit, 0) / 10)


class MoveClock:
    """A bot is late once its limit has passed, less the time for which other programs kept it from a core.

    It is never charged less than the CPU time of all its threads and processes, or more than the wall's.
    """

    def __init__(self, clock: AttentiveClock, pid: int, limit: float, began: float | None = None) -> None:
        self._clock = clock
        self._pid = pid
        self._limit = limit
        self._began = clock.now() if began is None else began
        self._first_look = first_look(limit)
        self._meter: UsageMeter | None = None
        self._seemed_late = False

    def look(self) -> float | None:
        """While there is no answer: the seconds until the next look, or None if the bot is late."""
        wall = self._clock.now() - self._began
        if self._meter is None:
            if wall < self._first_look:
                return self._first_look - wall
            self._meter = UsageMeter(self._pid)
            # If we look later than we meant to, that is our own delay.
            wall, self._began = self._first_look, self._clock.now() - self._first_look
        if wall < self._limit:
            return self._limit - wall
        usage = self._meter.read(thorough=True)
        left = self._limit - self._charge(wall, usage)
        has_time = left > 0 or (usage.is_queued and usage.cpu < self._limit)
        if has_time and wall < BOUND * self._limit:
            self._seemed_late = False
            return max(_NEXT_LOOK, left / CORES)
        # A second look finds an answer that was in the pipe already, and a wait that was under way.
        seemed_late, self._seemed_late = self._seemed_late, True
        return None if seemed_late else min(_NEXT_LOOK, self._limit / 5)

    def charged(self) -> float:
        """Once the answer has come."""
        wall = self._clock.now() - self._began
        if self._meter is None:
            return min(wall, self._first_look)
        return self._charge(wall, self._meter.read(thorough=False))

    def _charge(self, wall: float, usage: Usage) -> float:
        return min(wall, max(wall - usage.waited, usage.cpu + self._first_look))
