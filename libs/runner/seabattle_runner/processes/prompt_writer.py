"""Writes a process's input: many prompts in one call, in an order that lets each be timed."""

import math
from collections import deque

from seabattle_bus.clock import AttentiveClock

from .clocks import FINISH_SECONDS
from .local_game import LocalGame, OpenPrompt
from .pipes import InputPipe
from .program_state import ProgramState

_BACKLOG_BYTES = 256 * 1024
# A bot that answers without reading must not fill our memory.
_UNREAD_BYTES = 4 * 1024 * 1024


class PromptWriter:
    """Writes prompts and endings.

    Nothing answers a `game_over`, and the next prompt must not be charged for it.

    So an ending comes last in a write, and nothing follows until it has been read. When the process then
    reads the next line, it has finished with that ending.
    """

    def __init__(self, pipe: InputPipe, state: ProgramState, clock: AttentiveClock) -> None:
        self.unwritten: deque[OpenPrompt] = deque()
        self.last_endings: list[LocalGame] = []  # Those written, that no prompt follows yet.
        self._pipe = pipe
        self._state = state
        self._clock = clock
        self._endings: deque[tuple[LocalGame, bytes]] = deque()
        self._finish_by = -math.inf
        self._is_ending_unread = False
        self._games = 0  # That it has been told of, and not of their end.

    @property
    def has_work(self) -> bool:
        return bool(self.unwritten or self._endings)

    @property
    def has_ending(self) -> bool:
        return bool(self._endings)

    @property
    def is_backed_up(self) -> bool:
        return self._pipe.backlog > _BACKLOG_BYTES

    def add_ending(self, game: LocalGame, line: bytes) -> None:
        self._endings.append((game, line))

    @property
    def finish_by(self) -> float:
        """The time until which the process may be dealing with an ending."""
        self.awaits_reading()
        return self._finish_by

    def awaits_reading(self) -> bool:
        if self._is_ending_unread and self._pipe.has_read(self._pipe.position):
            self._is_ending_unread = False
            if len(self.last_endings) > 1:  # Until now it may have been at the one before.
                self._finish_by = min(self._clock.now(), self._finish_by) + FINISH_SECONDS
        return self._is_ending_unread

    def restart_finish_time(self) -> None:
        if self.last_endings or self._endings:
            self._finish_by = self._clock.now() + FINISH_SECONDS

    def write_prompts(self, room: int, most: int | None = None) -> list[OpenPrompt]:
        """Write the prompts that may go now, and give them. The process has `room` for so many games."""
        pipe, omit, lines, kept = self._pipe, self._state.hello.omit, [], []
        written: list[OpenPrompt] = []
        position = pipe.position
        while self.unwritten and len(written) != most:
            if written and position - pipe.position + pipe.backlog > _BACKLOG_BYTES:
                break
            prompt = self.unwritten.popleft()
            game, seat = prompt.game, prompt.game.seat
            if not prompt.is_wanted():
                prompt.settle(None)
                continue
            prompt.free, prompt.grace, prompt.endings_before = 0, 0, ()  # Another process may have had it.
            prompt.time_ms = max(prompt.time_ms, seat.time_ms)  # A referee may have given time back.
            if not game.prompter.told:
                if self._games >= room:
                    kept.append(prompt)  # An ending will make room for it.
                    continue
                self._games += 1
                if seat.state.boards[seat.number].placed:
                    prompt.free, game.take_up_seconds = game.take_up_seconds, 0
            lines.append(line := game.prompter.prompt(omit))
            prompt.start, prompt.end = position, (position := position + len(line))
            written.append(prompt)
        self.unwritten.extendleft(reversed(kept))
        if written:
            self._set_grace(written[0])
            if pipe.backlog < _UNREAD_BYTES:
                pipe.write(b"".join(lines))
            now = self._clock.now()
            for prompt in written:
                prompt.written_at = now
        return written

    def _set_grace(self, first: OpenPrompt) -> None:
        if not first.start:
            first.grace = self._state.load_seconds
        elif self.last_endings:
            first.grace = 0 if self.awaits_reading() else FINISH_SECONDS
            first.endings_before, self.last_endings = self.last_endings, []
            self._finish_by, self._is_ending_unread = -math.inf, False

    def write_ending(self) -> None:
        """Write one ending, so that each has its own time, and a process that hangs at one is soon found."""
        if self._endings:
            game, line = self._endings.popleft()
            self._pipe.write(line)
            self._games -= 1
            self.last_endings.append(game)
            self._is_ending_unread = True
            self.restart_finish_time()

    def ended(self) -> list[LocalGame]:
        """Give the games whose endings no prompt follows."""
        return [*self.last_endings, *(game for game, _ in self._endings)]
