"""The clocks of local bots, which charge a bot for its own time and not for a busy machine."""

from enum import Enum, auto

from seabattle_bus.clock import AttentiveClock
from seabattle_service.timings import BOT_OVERTIME

from ..cpu_usage import CORES, Usage, UsageMeter
from .local_game import OpenPrompt
from .process import Process

# Whatever keeps a bot waiting, it is late after this many times its limit.
BOUND = 8
# Reading the meter takes longer than most moves do, so it is made only for an answer that takes this long.
_FIRST_LOOK = 0.005
_NEXT_LOOK = 0.01
# For a process to deal with one `game_over`, or to end its thinking in a game that is over.
FINISH_SECONDS = 10
_OVERTIME_POLL_SECONDS = 0.05
# For a late process that is asked to give the move up, when its overtime has ended.
_GIVE_UP_SECONDS = 1


def first_look(limit: float) -> float:
    """Give the seconds until an answer needs a clock."""
    return min(_FIRST_LOOK, max(limit, 0) / 10)


class MoveClock:
    """The clock of one move.

    A bot is late once its limit has passed, less the time for which other programs kept it from a core.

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
        """Give the seconds until the next look for an answer, or None if the bot is late."""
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
        """Give the seconds to charge, once the answer has come."""
        wall = self._clock.now() - self._began
        if self._meter is None:
            return min(wall, self._first_look)
        return self._charge(wall, self._meter.read(thorough=False))

    def _charge(self, wall: float, usage: Usage) -> float:
        return min(wall, max(wall - usage.waited, usage.cpu + self._first_look))


class Lapse(Enum):
    UNREAD = auto()  # Its grace has run out, and now its time runs.
    LATE = auto()
    OVERDUE = auto()  # Its overtime is used up too.
    STUCK = auto()  # The process must be stopped.


def poll_seconds(waited: float) -> float:
    """Say how long to wait before looking again.

    A process gives no sign of having read, and usually has within a moment.
    """
    return min(0.01, max(0.001, waited / 4))


class PromptClock:
    """Times one prompt. It is made only for a prompt that is not answered at once."""

    def __init__(self, prompt: OpenPrompt, process: Process, clock: AttentiveClock, began: float) -> None:
        self.is_late = False
        self._prompt = prompt
        self._process = process
        self._clock = clock
        self._began = began
        self._is_needless = False  # Its game is over.
        self._giving_up: MoveClock | None = None
        self._stage = MoveClock(clock, process.pid, prompt.grace or prompt.limit, began)

    def look(self) -> float | Lapse:
        """Give the seconds until the next look for an answer, or what has run out."""
        prompt = self._prompt
        if self.is_late:
            return self._look_in_overtime()
        if prompt.grace:
            is_read = self._process.input.has_read(prompt.start + 1)
            if not is_read and self._stage.look() is not None:
                return poll_seconds(self._clock.now() - self._began)
            prompt.grace = 0
            self._restart(prompt.limit)
            if not is_read:
                return Lapse.UNREAD
        if prompt.game.is_over and not self._is_needless:
            self._is_needless = True
            self._restart(max(FINISH_SECONDS, prompt.limit))
        if (seconds := self._stage.look()) is not None:
            return seconds
        if self._is_needless:
            return Lapse.STUCK
        self.is_late, self._began, self._meter = True, self._clock.now(), UsageMeter(self._process.pid)
        return Lapse.LATE

    def _restart(self, seconds: float) -> None:
        self._stage = MoveClock(self._clock, self._process.pid, seconds)

    def _look_in_overtime(self) -> float | Lapse:
        """Look at a late bot.

        A busy one may use only its limit once more, so that late bots do not crowd the machine.
        """
        if self._giving_up:
            return self._giving_up.look() or Lapse.STUCK
        waited, used = self._clock.now() - self._began, self._meter.read(thorough=False).cpu
        if waited < BOT_OVERTIME.seconds and used < self._prompt.time_ms / 1000:
            return _OVERTIME_POLL_SECONDS
        self._giving_up = MoveClock(self._clock, self._process.pid, _GIVE_UP_SECONDS)
        return Lapse.OVERDUE

    def charged(self) -> float:
        """Give the seconds to charge, once the answer has come."""
        return 0 if self._prompt.grace else self._stage.charged()
