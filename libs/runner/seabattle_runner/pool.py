"""The processes of a run's programs: who gets one, who waits for one, and how each is let go."""

import asyncio
import math
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any

from .launcher import Launcher, LocalLauncher, ShortageError
from .process import Process
from .program import Program, ProgramError

# From `game_over` until a process is stopped, or the clock of its next game starts.
FINISH_SECONDS = 10
_RETRY_SECONDS = 0.1
_IDLE_SECONDS = 0.5
_QUIET_SECONDS = 4


class Pool:
    """A game between two programs gets both processes at once or neither.

    So when the machine has too few, no game holds one while it waits for another, and some game can go on.
    """

    def __init__(self, launcher: Launcher, warn: Callable[[str], None]) -> None:
        self.clock = launcher.clock
        self._launcher = launcher
        self._warn = warn
        self._warned: set[str] = set()
        self._programs: dict[str, Program] = {}
        self._idle: defaultdict[str, deque[tuple[Process, float]]] = defaultdict(deque)  # With since when.
        # By game and bot: a process that is kept for it, or None once it has been taken.
        self._seated: defaultdict[str, dict[str, Process | None]] = defaultdict(dict)
        self._half_seated = 0
        self._turn = asyncio.Lock()
        self._shortage: tuple[ShortageError, float] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, program: Program) -> None:
        self._programs[program.name] = program

    def warn(self, text: str) -> None:
        """Each text once."""
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)

    async def take(self, name: str, game: str, rival: str) -> Process:
        """Waits while the machine is short of something. A game that has one process already goes first."""
        half_seated = bool(self._seated.get(game))
        self._half_seated += half_seated
        try:
            while True:
                try:
                    async with self._turn:
                        if (
                            half_seated
                            or self._seated.get(game)
                            or not (self._shortage and self._half_seated)
                        ):
                            return await self._seat(name, game, rival)
                except ShortageError as shortage:
                    self.warn(
                        f"{shortage}, so games wait for their bots to be started; no clock runs meanwhile"
                    )
                await asyncio.sleep(_RETRY_SECONDS)
        finally:
            self._half_seated -= half_seated

    async def take_first(self, name: str) -> Process:
        """Before any game. It waits out a shortage only while some other process could make room."""
        while True:
            try:
                async with self._turn:
                    return await self._find(name)
            except ShortageError as shortage:
                if not self._launcher.processes:
                    raise ShortageError(f"cannot start {name}: {shortage}") from None
            await asyncio.sleep(_RETRY_SECONDS)

    async def _seat(self, name: str, game: str, rival: str) -> Process:
        process = self._seated[game].get(name) or await self._find(name)
        try:
            if rival in self._programs and rival != name and rival not in self._seated[game]:
                with suppress(ProgramError):  # The rival meets that itself.
                    self._seated[game][rival] = await self._find(rival)
        except BaseException:
            self._seated[game].pop(name, None)
            self._idle[name].appendleft((process, -math.inf))
            raise
        self._seated[game][name] = None
        return process

    async def _find(self, name: str) -> Process:
        while self._idle[name]:
            if not (process := self._idle[name].popleft()[0]).fate:
                return process
            process.log.close()
        if self._shortage and self.clock.now() < self._shortage[1]:
            raise self._shortage[0].with_traceback(None)
        try:
            return await self._launcher.launch(self._programs[name])
        except ShortageError as shortage:
            self._shortage = shortage, self.clock.now() + 2 * _RETRY_SECONDS
            self._retire_idle()
            raise

    def _retire_idle(self) -> None:
        for idle in self._idle.values():
            while idle and idle[0][1] < self.clock.now() - _IDLE_SECONDS:
                self.retire(idle.popleft()[0])

    def put_back(self, name: str, process: Process) -> None:
        self._idle[name].append((process, self.clock.now()))

    def end_game(self, game: str) -> None:
        for name, process in self._seated.pop(game, {}).items():
            if process:
                self.put_back(name, process)

    def retire(self, process: Process) -> None:
        """It gets the end of its input, and whatever is left of its time to finish."""
        process.hang_up()
        self.supervise(self._see_out(process))

    async def _see_out(self, process: Process) -> None:
        while not process.gone.is_set() and self.clock.now() < process.finish_by:
            await asyncio.sleep(_RETRY_SECONDS / 5)
        process.kill()
        await process.gone.wait()
        process.log.close()

    def supervise(self, job: Coroutine[Any, Any, None]) -> None:
        """Run a job until it ends, or the pool is closed."""
        self._tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        processes = {
            *self._launcher.processes,
            *(process for idle in self._idle.values() for process, _ in idle),
        }
        try:
            for process in processes:
                process.hang_up()
            began = self.clock.now()
            while finishing := [one for one in self._launcher.processes if self.clock.now() < one.finish_by]:
                for process in finishing if self.clock.now() > began + _QUIET_SECONDS else ():
                    self.warn(
                        f"{process.name} is still running, and has {FINISH_SECONDS} s after its last game"
                    )
                await asyncio.sleep(0.005)
        finally:
            for task in self._tasks:
                task.cancel()
            try:
                await self._launcher.close()
            finally:
                for process in processes:
                    process.log.close()


@asynccontextmanager
async def open_pool(warn: Callable[[str], None] = lambda _: None) -> AsyncIterator[Pool]:
    """`warn` gets a sentence for whoever runs the bots."""
    pool = Pool(LocalLauncher(), warn)
    ticking = asyncio.create_task(pool.clock.run())
    try:
        yield pool
    finally:
        try:
            await pool.close()
        finally:
            ticking.cancel()
