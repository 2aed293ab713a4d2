"""The stdio bridge: a process for each game in play, and the clock of each of its answers."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from seabattle_engine import CommandRejected
from seabattle_protocol.messages import GameOver, command_line
from seabattle_sdk.brains import CRASHED, Answer, Seeds
from seabattle_sdk.seat import Seat

from .bot_log import BotLog
from .cpu_usage import UsageMeter
from .move_clock import MoveClock
from .pool import FINISH_SECONDS, Pool
from .process import Died, Process
from .program import Program, ProgramError
from .stdio_prompts import game_over_line, prompt_line

_LOAD_SECONDS = 60
# For a program that gives no sign of having loaded but to read its input, which it may never do.
_SILENT_LOAD_SECONDS = 30
# For a process that takes a game up in the middle, and so must read its whole history.
_TAKE_UP_SECONDS = 10
# A late process has so long to end its thinking, so that it can hear `game_over`.
_OVERTIME_SECONDS = 3
_TRIAL_SECONDS = 0.4
_POLL_SECONDS = 0.01


@dataclass
class _GameSlot:
    log: BotLog
    seed: int
    process: Process | None = None
    told: int = 0
    is_late: bool = False


class StdioBrain:
    keeps_lines = True

    def __init__(
        self, pool: Pool, program: Program, seeds: Seeds, logs: Callable[[str], Path | None] = lambda _: None
    ) -> None:
        self.last_log = BotLog()
        self.last_hint: str | None = None
        self._pool = pool
        self._program = program
        self._seeds = seeds
        self._logs = logs
        self._slots: dict[str, _GameSlot] = {}
        self._most_games = self._still_thinking = 0
        self._never_reads = False
        pool.add(program)

    def _clock(self, process: Process, seconds: float) -> MoveClock:
        return MoveClock(self._pool.clock, process.pid, seconds)

    async def start(self) -> None:
        """Start the first process now, so that a bot which cannot start is reported before any game."""
        program, process = self._program, await self._pool.take_first(self._program.name)
        try:
            seconds = _LOAD_SECONDS if program.greets else _TRIAL_SECONDS
            await process.wait(lambda: process.greeted, self._clock(process, seconds))
        except Died:
            raise ProgramError(
                program.explain(f"it {process.fate} before its first prompt", process.log.tail())
            ) from None
        if program.remark:
            self._pool.warn(f"{program.name}: {program.remark}")
        self._pool.put_back(program.name, process)

    def ask(self, seat: Seat) -> Answer:
        if seat.game not in self._slots:
            self._slots[seat.game] = _GameSlot(BotLog(self._logs(seat.game)), self._seeds(seat.game))
            self._most_games = max(self._most_games, len(self._slots))
        slot = self._slots[seat.game]
        self.last_log, self.last_hint = slot.log, None
        if isinstance(last := seat.events[-1], CommandRejected) and last.seat == seat.number and last.secret:
            slot.log.note(f"the answer was rejected, {last.secret.code}: {last.secret.message}")
        return self._answer(slot, seat, seat.turn)

    async def _answer(self, slot: _GameSlot, seat: Seat, turn: int) -> bytes | None:
        if slot.is_late and slot.process:  # An earlier host had answered that prompt in time.
            slot.process.kill()
            slot.process, slot.is_late = None, False
        if seat.time_ms <= 0:
            slot.log.note(f"no time is left for turn {turn}")
            return None
        veteran = False
        try:
            if slot.process is None:
                rival = seat.state.setup.players[1 - seat.number]
                slot.process, slot.told = await self._pool.take(self._program.name, seat.game, rival), 0
                veteran = slot.process.answers > 0
                await self._await_ready(slot.process, slot.log)
            if seat.turn != turn or not seat.state.wants(seat.number):
                return None
            return await self._time_answer(slot, slot.process, seat)
        except (Died, ProgramError) as failure:
            slot.process = None
            if veteran:
                return await self._answer(slot, seat, turn)  # It may only play one game and exit.
            slot.log.note(f"no answer to turn {turn}: the process {failure}")
            return command_line(CRASHED, seat.game, turn)

    def _seconds_to_get_ready(self, process: Process) -> float:
        if process.answers:
            return process.finish_by - self._pool.clock.now()
        return 0 if self._never_reads else _LOAD_SECONDS if self._program.greets else _SILENT_LOAD_SECONDS

    async def _await_ready(self, process: Process, log: BotLog) -> None:
        """Until it has loaded its class, or has read the end of its last game."""

        def is_ready() -> bool:
            return process.has_read_all() and (process.greeted or not self._program.greets)

        clock = self._clock(process, self._seconds_to_get_ready(process))
        try:
            if not await process.wait(is_ready, clock, _POLL_SECONDS):
                self._never_reads = not process.answers
        finally:
            process.begin_game(log)  # Even if it has died, for what it said.

    async def _time_answer(self, slot: _GameSlot, process: Process, seat: Seat) -> bytes | None:
        is_first, turn, time_ms = not slot.told, seat.turn, seat.time_ms
        free = _TAKE_UP_SECONDS * (is_first and seat.state.wants(seat.number) != "place_fleet")
        process.prompt(prompt_line(seat, slot.told, slot.seed), seat.game, turn)
        slot.told = seat.seq
        if is_first:  # The clock starts once it has the prompt in hand.
            has_read = await process.wait(
                lambda: process.has_answered() or process.has_read_all(),
                self._clock(process, self._seconds_to_get_ready(process)),
                _POLL_SECONDS,
            )
            self._never_reads, process.finish_by = not (has_read or process.answers), -math.inf
        clock = self._clock(process, time_ms / 1000 + free)
        if await process.wait(process.has_answered, clock):
            seat.thinking_ms = int(max(0, clock.charged() - free) * 1000)
            self._never_reads = False
            return process.take_answer()
        process.flush()
        self.last_hint = hint = process.hint()
        slot.log.note(f"no answer to turn {turn} in {time_ms:,} ms" + (f": {hint}" if hint else ""))
        if hint:
            self._pool.warn(f"{self._program.name} ran out of time, and {hint}")
        slot.is_late = True
        self._pool.supervise(self._allow_overtime(process, time_ms / 1000))
        return None

    async def _allow_overtime(self, process: Process, cpu_seconds: float) -> None:
        """A busy one may use only its limit once more, so that late bots do not crowd the machine."""
        meter, clock = UsageMeter(process.pid), self._pool.clock
        ends_at = clock.now() + _OVERTIME_SECONDS
        while process.is_thinking and not process.fate:
            if clock.now() > ends_at or meter.read(thorough=False).cpu > cpu_seconds:
                process.log.note("the process is stopped")
                process.kill()
                return
            await asyncio.sleep(5 * _POLL_SECONDS)

    def finish(self, seat: Seat, ending: GameOver) -> None:
        self._pool.end_game(seat.game)
        slot = self._slots.pop(seat.game, None)
        if slot is None or (process := slot.process) is None:
            if slot:
                slot.log.close()
            return
        if slot.told:
            # Its log stays open until its next game, for what it prints about this one.
            process.tell(game_over_line(seat, slot.told, ending))
            process.finish_by = self._pool.clock.now() + FINISH_SECONDS
        if slot.is_late:
            self._pool.retire(process)
        elif process.is_thinking:
            self._pool.supervise(self._await_needless_answer(process))
        else:
            self._put_back(process)

    async def _await_needless_answer(self, process: Process) -> None:
        """The game has ended while it thinks. A rival that keeps resigning must not pile these up."""
        self._still_thinking += 1
        seconds = FINISH_SECONDS * (self._still_thinking <= 2 * self._most_games)
        try:
            with suppress(Died):
                if await process.wait(process.has_answered, self._clock(process, seconds)):
                    self._put_back(process)
                    return
            process.log.note("the game ended while the bot was thinking; the process is stopped")
            self._discard(process)
        finally:
            self._still_thinking -= 1

    def _put_back(self, process: Process) -> None:
        if process.has_answered():
            process.take_answer()
        self._pool.put_back(self._program.name, process)

    def _discard(self, process: Process) -> None:
        process.kill()
        self._pool.retire(process)

    def abandon(self, game: str) -> None:
        """Stop a game's process, with no `game_over`."""
        self._pool.end_game(game)
        if (slot := self._slots.pop(game, None)) and slot.process:
            self._discard(slot.process)
