"""When a process may have its next line, so that it is certain which move each thing that it prints is for.

Standard error keeps no order with the answers, and a bot may print after it has answered. So a process that
prints gets one line at a time, and the next only when it has come to rest and its pipes have been read.
None of that waiting is on its clock. In rated games a silent bot is spared it, and so is one that names the
game of all that it prints, as the SDK does.
"""

from enum import Enum, auto

from seabattle_bus.clock import AttentiveClock

from .process import Process

# For a process to come to rest: after an answer, and after loading or a game's end.
_BRIEF_SECONDS, _LONG_SECONDS = 0.05, 1
# The CPU time that it may use in the brief waits, or it could print in order to think for free.
_SPARE_SECONDS, _SPARE_SECONDS_A_LINE = 0.2, 0.0005
_PATIENCE = 3  # One that does not, so many times in a row, thinks in its rival's time, and is not waited for.
_SILENT_ANSWERS = 3  # In one game. A bot that prints for every move has done so by then.


class Care(Enum):
    NONE = auto()  # Its logs are not divided into moves.
    ONCE_IT_PRINTS = auto()
    ALWAYS = auto()


class Habits:
    """What a program's processes have printed so far."""

    def __init__(self, care: Care) -> None:
        self.care = care
        self.prints = False  # Without naming a game, and after its first prompt.
        self.is_doubted = care is not Care.NONE  # It has not been silent for long enough.

    def answered(self, in_game: int) -> None:
        self.is_doubted = self.care is Care.ALWAYS or in_game < _SILENT_ANSWERS


class PrintOrder:
    def __init__(self, process: Process, habits: Habits, clock: AttentiveClock) -> None:
        self.is_mixed = False  # The process has lines that did not go one at a time.
        self._process = process
        self._habits = habits
        self._clock = clock
        self._wait: tuple[float, float] | None = None  # When it began, and the process's CPU time then.
        self._spare_seconds = _SPARE_SECONDS
        self._restless = 0

    @property
    def is_wanted(self) -> bool:
        return self._habits.prints or self._habits.is_doubted

    def waited(self, *, is_between_games: bool) -> float | None:
        """Give the seconds for which the next line has waited, or None if it may go now."""
        process, now = self._process, self._clock.now()
        if self._wait is None:
            self._spare_seconds = min(self._spare_seconds + _SPARE_SECONDS_A_LINE, _SPARE_SECONDS)
            is_worth_it = is_between_games or (self._habits.prints and self._spare_seconds > 0)
            if self._restless >= _PATIENCE or not is_worth_it:
                return None
            if not process.is_busy():
                self._restless = 0
                return None
            self._wait = now, process.cpu_seconds()
            return 0
        (began, used), is_busy = self._wait, process.is_busy()
        if is_busy and now - began < (_LONG_SECONDS if is_between_games else _BRIEF_SECONDS):
            return now - began
        if not is_between_games:
            self._spare_seconds -= max(0, process.cpu_seconds() - used)
        self._wait, self._restless = None, self._restless + 1 if is_busy else 0
        return None
