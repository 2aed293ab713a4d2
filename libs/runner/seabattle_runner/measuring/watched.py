"""Has a class clear boards inside its own process, and keeps its clock from outside."""

import asyncio
from collections.abc import Sequence

import msgspec

from seabattle_engine import GameStarted, Reason
from seabattle_protocol.game_stream import GameStream
from seabattle_sdk.brains import Seeds

from ..processes.clocks import FINISH_SECONDS, MoveClock
from ..processes.launcher import Launcher
from ..processes.logs import BotLog
from ..processes.process import Process
from ..processes.program import Program, ProgramError
from ..processes.program_state import ProgramState
from .clearing import BoardResult, Target
from .inside import MOVING, PLACING, Job

# Being woken for each mark would cost more than the move. A bot may gain the time between two looks.
_LOOK_SECONDS, _LOOKS_A_MOVE = 0.005, 50
_LOADING, _ENDING = b"", b"\n"
# With sorted keys, so that the bot finds a ruleset's zones in the order that a prompt has.
_lines_of = msgspec.json.Encoder(order="deterministic").encode_lines
_read_result = msgspec.json.Decoder(BoardResult).decode


class WatchedShooter:
    """A process that is late or dies costs the board in hand, and a new one takes the rest."""

    def __init__(self, program: Program, launcher: Launcher, seeds: Seeds, setup: GameStarted) -> None:
        """`program` runs `inside`."""
        self._program = program
        self._launcher = launcher
        self._seeds = seeds
        self._setup = setup
        self._placing_ms = _placing_ms(setup)
        # By the last byte that the process has written.
        self._limits = {
            _LOADING: ProgramState(program, None, print).load_seconds,
            PLACING: self._placing_ms / 1000,
            MOVING: setup.move_ms / 1000,
            _ENDING: FINISH_SECONDS,
        }
        self._process: Process | None = None
        self._log = BotLog()
        self._step, self._unread = _LOADING, b""
        self._has_loaded = False

    async def clear(self, targets: Sequence[Target]) -> list[BoardResult]:
        results: list[BoardResult] = []
        while left := targets[len(results) :]:
            process = self._process = self._process or await self._launch()
            jobs = [Job(self._setup, self._placing_ms, one, self._seeds(one.game)) for one in left]
            process.input.write(_lines_of(jobs))
            if failure := await self._watch(process, results, len(targets)):
                self._drop(process)
                if self._step != _ENDING:  # What it does once a board is over costs it none.
                    results.append(self._failed(targets[len(results)], failure))
        return results

    async def close(self) -> None:
        """Give it the time to finish that it would have after a match."""
        if process := self._process:
            process.input.end()
            await self._watch(process, [], 1)
            process.close()

    async def _launch(self) -> Process:
        process = await self._launcher.launch(self._program)
        self._step, self._unread = _LOADING, b""
        process.errors.watch(lambda: self._log.write(process.errors.read()))
        return process

    async def _watch(self, process: Process, results: list[BoardResult], wanted: int) -> Reason | None:
        """Add to the results until there are as many as are wanted, or say how the process has failed."""
        clock, began = self._launcher.clock, self._launcher.clock.now()
        move_clock: MoveClock | None = None
        while len(results) < wanted:
            await asyncio.sleep(min(_LOOK_SECONDS, self._limits[MOVING] / _LOOKS_A_MOVE))
            if news := process.output.read():
                *lines, self._unread = (self._unread + news.translate(None, PLACING + MOVING)).split(b"\n")
                results += map(_read_result, lines)
                self._step, self._has_loaded, began, move_clock = news[-1:], True, clock.now(), None
            elif process.fate:
                return "crashed"
            else:
                limit = self._limits.get(self._step, FINISH_SECONDS)
                move_clock = move_clock or MoveClock(clock, process.pid, limit, began)
                if move_clock.look() is None:
                    return "timeout"
        return None

    def _drop(self, process: Process) -> None:
        self._log.write(process.errors.read())
        process.close()
        self._process = None
        if process.fate and not self._has_loaded:
            trouble = f"it {process.fate} before its first prompt"
            raise ProgramError(self._program.explain(trouble, self._log.tail()))

    def _failed(self, target: Target, failure: Reason) -> BoardResult:
        """Give a lost board's result. Of its times, only that of a late move is known."""
        assert target.fleet
        rules, is_late = self._setup.rules, failure == "timeout" and self._step == MOVING
        seconds = self._limits[MOVING] * is_late
        return BoardResult(rules.width * rules.height, failure, int(is_late), seconds, seconds, target.fleet)


def _placing_ms(setup: GameStarted) -> int:
    stream = GameStream("", setup)
    stream.append(setup, 0)
    stream.open_prompts()
    return stream.limits_ms[0]
