"""The stdio bridge: a process for each game in play, replaced when it dies or runs out of time."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from seabattle_engine import CommandRejected
from seabattle_protocol.messages import GameOver, command_line, encode
from seabattle_sdk.brains import CRASHED, Answer, Seeds
from seabattle_sdk.seat import Seat

from .bot_log import BotLog
from .launcher import Launcher
from .process import Died, Late, Process
from .program import Program, ProgramError
from .stdio_prompts import game_over_line, prompt_line

_START_SECONDS = 10
_LOAD_SECONDS = 60
_TRIAL_SECONDS = 0.4


@dataclass
class _GameSlot:
    log: BotLog
    seed: int
    process: Process | None = None
    told: int = 0


class StdioBrain:
    keeps_lines = True

    def __init__(
        self,
        launcher: Launcher,
        program: Program,
        seeds: Seeds,
        logs: Callable[[str], Path | None] = lambda _: None,
    ) -> None:
        self.last_log = BotLog()
        self._launcher = launcher
        self._program = program
        self._seeds = seeds
        self._logs = logs
        self._idle: list[Process] = []
        self._slots: dict[str, _GameSlot] = {}

    async def start(self) -> None:
        """Start the first process now, so that a bot which cannot start is reported before any game."""
        program = self._program
        process = await self._launcher.launch(program)
        signs = [asyncio.create_task(sign.wait()) for sign in (process.greeted, process.gone)]
        timeout = _LOAD_SECONDS if program.greets else _TRIAL_SECONDS
        try:
            await asyncio.wait(signs, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for sign in signs:
                sign.cancel()
        if process.gone.is_set():
            said = process.log.tail().replace("\n", "\n  ")
            raise ProgramError(
                f"cannot start {program.name}: it {process.fate} before its first prompt"
                + (f", and said:\n  {said}" if said else "; a bot must keep reading its standard input")
            )
        self._idle.append(process)

    def ask(self, seat: Seat) -> Answer:
        if seat.game not in self._slots:
            self._slots[seat.game] = _GameSlot(BotLog(self._logs(seat.game)), self._seeds(seat.game))
        slot = self._slots[seat.game]
        self.last_log = slot.log
        if isinstance(last := seat.events[-1], CommandRejected) and last.seat == seat.number and last.secret:
            slot.log.note(f"the answer was rejected, {last.secret.code}: {last.secret.message}")
        return self._answer(slot, seat, seat.turn)

    async def _answer(self, slot: _GameSlot, seat: Seat, turn: int) -> bytes | None:
        seconds, veteran = seat.time_ms / 1000, False
        try:
            if slot.process is None:
                slot.process, slot.told = await self._process_for(slot), 0
                veteran = slot.process.answers > 0
                # Placing has time for a start. Any other first prompt is of a game taken up again.
                seconds += _START_SECONDS * (seat.state.wants(seat.number) != "place_fleet")
            if not seat.state.wants(seat.number):
                return None
            line, slot.told = prompt_line(seat, slot.told, slot.seed), seat.seq
            return encode(await slot.process.ask(line, seat.game, turn, self._launcher.clock, seconds))
        except Late:
            assert slot.process
            slot.process.flush()
            slot.log.note(f"no answer to turn {turn} in {seat.time_ms:,} ms; the process is stopped")
            slot.process.kill()
            slot.process = None
            return None
        except (Died, ProgramError) as failure:
            slot.process = None
            if veteran:
                return await self._answer(slot, seat, turn)  # It may only play one game and exit.
            slot.log.note(f"no answer to turn {turn}: the process {failure}")
            return command_line(CRASHED, seat.game, turn)

    async def _process_for(self, slot: _GameSlot) -> Process:
        while self._idle and self._idle[-1].fate:
            self._idle.pop().log.close()
        process = self._idle.pop() if self._idle else await self._launcher.launch(self._program)
        process.begin_game(slot.log)
        return process

    def finish(self, seat: Seat, ending: GameOver) -> None:
        with suppress(KeyError):
            slot = self._slots.pop(seat.game)
            process = slot.process
            if process and not process.is_thinking:
                # Its log stays open until its next game, for what it prints about this one.
                process.tell(game_over_line(seat, slot.told, ending.receipt))
                self._idle.append(process)
                return
            if process:
                slot.log.note("the game ended while the bot was thinking; the process is stopped")
                process.kill()
            slot.log.close()
