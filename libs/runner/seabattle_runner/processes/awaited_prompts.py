"""The prompts that a process has been given and has not answered, and the timer that watches the first.

Only the first has a clock, since the others are waiting for it. A busy host may not read an answer for some
milliseconds, so a bot is charged only for as long as we saw it still thinking.
"""

import asyncio
from collections import deque
from collections.abc import Callable

from seabattle_bus.clock import AttentiveClock

from .clocks import Lapse, PromptClock, first_look
from .local_game import OpenPrompt
from .process import Process

# Just short of the millisecond that would be charged.
_FIRST_STEP = 0.00099


class AwaitedPrompts(deque[OpenPrompt]):
    """A process's open prompts. Each is charged from the later of its writing and the answer before it.

    One timer serves them all. It is not set again for each quick answer, so it may find nothing to do.
    """

    def __init__(self, process: Process, clock: AttentiveClock, on_timer: Callable[[], None]) -> None:
        """`on_timer` must read the process's output, and then `look`."""
        super().__init__()
        self.answered_at = 0.0
        self.usual_seconds = 0.0  # From one answer to the next, lately.
        self._process = process
        self._clock = clock
        self._on_timer = on_timer
        self._timer: asyncio.TimerHandle | None = None
        self._first_clock: PromptClock | None = None
        self._unanswered_for = 0.0  # The age of the first prompt at the latest look.

    @property
    def is_first_late(self) -> bool:
        return self._first_clock is not None and self._first_clock.is_late

    def answered_by(self, game: object) -> OpenPrompt | None:
        """Find the prompt that an answer is for.

        It names no game, or any: a bot may skip a prompt by mistake.
        """
        for prompt in self:
            if game is None or game == prompt.game.seat.game:
                return prompt
        return None

    def take(self, prompt: OpenPrompt, at: float) -> float:
        """Take a prompt that was answered at this time, and give the seconds to charge."""
        age = 0 if prompt.grace else at - self._began(prompt)
        # If we are late for a look, we were busy, and the answer may have been waiting for us.
        seconds = min(age, self._next_look())
        if prompt is not self[0]:
            self.remove(prompt)  # The clock of the first runs on.
            return seconds
        self.popleft()
        if self._first_clock:
            seconds, self._first_clock = min(seconds, self._first_clock.charged()), None
            self.stop_timer()
        self.answered_at, self._unanswered_for = at, 0
        self.usual_seconds += (age - self.usual_seconds) / 16
        self.watch_first()
        return seconds

    def watch_first(self) -> None:
        if self and self._timer is None:
            self.set_timer(_FIRST_STEP)

    def set_timer(self, seconds: float) -> None:
        self.stop_timer()
        self._timer = asyncio.get_running_loop().call_later(max(seconds, 0.001), self._ring)

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _ring(self) -> None:
        self._timer = None
        self._on_timer()

    def _began(self, prompt: OpenPrompt) -> float:
        return max(prompt.written_at, self.answered_at)

    def _next_look(self) -> float:
        """Give the age at which the first prompt is looked at again."""
        return self._unanswered_for + max(_FIRST_STEP, self._unanswered_for / 4)

    def look(self, read_at: float) -> Lapse | None:
        """Say what has run out for the first prompt, if anything has.

        The output had no answer at `read_at`.
        """
        if not self:
            return None
        first = self[0]
        self._unanswered_for = age = max(0, read_at - self._began(first))
        if self._first_clock is None and age >= first_look(first.limit):
            self._first_clock = PromptClock(first, self._process, self._clock, self._began(first))
        found = self._first_clock.look() if self._first_clock else _FIRST_STEP
        self.set_timer(0 if isinstance(found, Lapse) else min(found, self._next_look() - age))
        return found if isinstance(found, Lapse) else None
