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

from .briefing import game_over_line, prompt_line
from .harbour import Harbour
from .logbook import Logbook
from .process import Died, Late, Process
from .program import Program, ProgramError

_START_SECONDS = 10
_LOAD_SECONDS = 60
_TRIAL_SECONDS = 0.4


@dataclass
class _Berth:
    logbook: Logbook
    seed: int
    process: Process | None = None
    told: int = 0


class Bridge:
    keeps_lines = True

    def __init__(
        self,
        harbour: Harbour,
        program: Program,
        seeds: Seeds,
        logs: Callable[[str], Path | None] = lambda _: None,
    ) -> None:
        self.last_logbook = Logbook()
        self._harbour = harbour
        self._program = program
        self._seeds = seeds
        self._logs = logs
        self._idle: list[Process] = []
        self._berths: dict[str, _Berth] = {}

    async def try_out(self) -> None:
        """Start the first process now, so that a bot which cannot start is reported before any game."""
        program = self._program
        process = await self._harbour.launch(program)
        signs = [asyncio.create_task(sign.wait()) for sign in (process.greeted, process.gone)]
        patience = _LOAD_SECONDS if program.greets else _TRIAL_SECONDS
        try:
            await asyncio.wait(signs, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for sign in signs:
                sign.cancel()
        if process.gone.is_set():
            said = process.logbook.last_words().replace("\n", "\n  ")
            raise ProgramError(
                f"cannot start {program.name}: it {process.fate} before its first prompt"
                + (f", and said:\n  {said}" if said else "; a bot must keep reading its standard input")
            )
        self._idle.append(process)

    def ask(self, seat: Seat) -> Answer:
        if seat.game not in self._berths:
            self._berths[seat.game] = _Berth(Logbook(self._logs(seat.game)), self._seeds(seat.game))
        berth = self._berths[seat.game]
        self.last_logbook = berth.logbook
        if isinstance(last := seat.events[-1], CommandRejected) and last.seat == seat.number and last.secret:
            berth.logbook.note(f"the answer was rejected, {last.secret.code}: {last.secret.message}")
        return self._answer(berth, seat, seat.turn)

    async def _answer(self, berth: _Berth, seat: Seat, turn: int) -> bytes | None:
        seconds, veteran = seat.time_ms / 1000, False
        try:
            if berth.process is None:
                berth.process, berth.told = await self._process_for(berth), 0
                veteran = berth.process.answers > 0
                # Placing has time for a start. Any other first prompt is of a game taken up again.
                seconds += _START_SECONDS * (seat.state.wants(seat.number) != "place_fleet")
            if not seat.state.wants(seat.number):
                return None
            line, berth.told = prompt_line(seat, berth.told, berth.seed), seat.seq
            return encode(await berth.process.ask(line, seat.game, turn, self._harbour.clock, seconds))
        except Late:
            assert berth.process
            berth.process.flush()
            berth.logbook.note(f"no answer to turn {turn} in {seat.time_ms:,} ms; the process is stopped")
            berth.process.kill()
            berth.process = None
            return None
        except (Died, ProgramError) as failure:
            berth.process = None
            if veteran:
                return await self._answer(berth, seat, turn)  # It may only play one game and exit.
            berth.logbook.note(f"no answer to turn {turn}: the process {failure}")
            return command_line(CRASHED, seat.game, turn)

    async def _process_for(self, berth: _Berth) -> Process:
        while self._idle and self._idle[-1].fate:
            self._idle.pop().logbook.close()
        process = self._idle.pop() if self._idle else await self._harbour.launch(self._program)
        process.begin_game(berth.logbook)
        return process

    def finish(self, seat: Seat, ending: GameOver) -> None:
        with suppress(KeyError):
            berth = self._berths.pop(seat.game)
            process = berth.process
            if process and not process.is_thinking:
                # Its log stays open until its next game, for what it prints about this one.
                process.tell(game_over_line(seat, berth.told, ending.receipt))
                self._idle.append(process)
                return
            if process:
                berth.logbook.note("the game ended while the bot was thinking; the process is stopped")
                process.kill()
            berth.logbook.close()
