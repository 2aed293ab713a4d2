"""When a process may have its next line, so that it is certain which move each thing that it prints is for.

Standard error keeps no order with the answers, and a bot may print after it has answered. So a process that
prints gets one line at a time, and the next only when it has come to rest and its pipes have been read.
None of that waiting is on its clock. In rated games a silent bot is spared it, and so is one that names the
game of all that it prints, as the SDK does.
"""

import os
from enum import Enum, auto

from seabattle_bus.clock import AttentiveClock

from .process import Process

# For a process to come to rest: after an answer, and after loading or a game's end.
_BRIEF_SECONDS, _LONG_SECONDS = 0.05, 1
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
        self._waits_since: float | None = None
        self._restless = 0

    @property
    def is_wanted(self) -> bool:
        return self._habits.prints or self._habits.is_doubted

    def waited(self, *, is_between_games: bool) -> float | None:
        """Give the seconds for which the next line has waited, or None if it may go now."""
        if self._restless >= _PATIENCE or not (is_between_games or self._habits.prints):
            return None
        if self._waits_since is None:
            os.sched_yield()  # Its answer woke us, often on the core that it needs to finish.
            self._waits_since = self._clock.now()
        waited, is_busy = self._clock.now() - self._waits_since, self._process.is_busy()
        if is_busy and waited < (_LONG_SECONDS if is_between_games else _BRIEF_SECONDS):
            return waited
        self._waits_since, self._restless = None, self._restless + 1 if is_busy else 0
        return None
