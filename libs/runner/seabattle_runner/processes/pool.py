"""The processes of a run's programs: who gets one, who waits for one, and how each is let go."""

import asyncio
import math
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from operator import attrgetter
from typing import Any

from seabattle_bus.clock import AttentiveClock
from seabattle_errors import SeabattleError

from .clocks import FINISH_SECONDS
from .launcher import Launcher, LocalLauncher, ShortageError
from .pipeline import Pipeline
from .process import Process
from .program import ProgramError
from .program_state import ProgramState

_RETRY_SECONDS = 0.1
_IDLE_SECONDS = 0.5
_QUIET_SECONDS = 4


class _FullError(SeabattleError):
    """A program that was cut back has all the processes that it may have."""


class Pool:
    """Shares processes out among games. A game between two programs gets both processes at once or neither.

    So when the machine has too few, no game holds one while it waits for another, and some game can go on.
    """

    def __init__(self, launcher: Launcher, warn: Callable[[str], None]) -> None:
        self.clock = launcher.clock
        self._launcher = launcher
        self._warn = warn
        self._warned: set[str] = set()
        self._programs: dict[str, ProgramState] = {}
        self._running: defaultdict[str, list[Pipeline]] = defaultdict(list)
        self._idle: defaultdict[str, deque[tuple[Pipeline, float]]] = defaultdict(deque)  # With since when.
        # By game and bot: a process that is kept for it, or None once it has been taken.
        self._seated: defaultdict[str, dict[str, Pipeline | None]] = defaultdict(dict)
        self._half_seated = 0
        self._turn = asyncio.Lock()
        self._shortage: tuple[ShortageError, float] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, state: ProgramState) -> None:
        self._programs[state.program.name] = state

    @property
    def processes(self) -> list[Process]:
        return self._launcher.processes

    def warn(self, text: str) -> None:
        """Give a warning, unless it has been given before."""
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)

    async def take(self, name: str, game: str, rival: str) -> Pipeline:
        """Find a game a process, waiting while its program has no room or the machine is short."""
        state = self._programs[name]
        while True:
            if not state.is_remote:
                await state.packing.await_place(game)
            with suppress(_FullError):
                return await self._take(name, game, rival)
            await asyncio.sleep(_RETRY_SECONDS / 5)

    async def _take(self, name: str, game: str, rival: str) -> Pipeline:
        """In a shortage, a game that has one process already goes first."""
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

    async def take_first(self, name: str) -> Pipeline:
        """Start a bot's process before any game.

        It waits out a shortage only while some other process could make room.
        """
        while True:
            try:
                async with self._turn:
                    return await self._find(name)
            except ShortageError as shortage:
                if not self._launcher.processes:
                    raise ShortageError(f"cannot start {name}: {shortage}") from None
            await asyncio.sleep(_RETRY_SECONDS)

    async def _seat(self, name: str, game: str, rival: str) -> Pipeline:
        pipeline = self._seated[game].get(name) or await self._find(name, game)
        try:
            other = self._programs.get(rival) if rival != name else None
            if other and not other.packing.is_tight and rival not in self._seated[game]:
                with suppress(ProgramError):  # The rival meets that itself.
                    self._seated[game][rival] = await self._find(rival)
        except BaseException:
            self._seated[game].pop(name, None)
            self.put_back(pipeline, is_spare=True)
            raise
        self._seated[game][name] = None
        return pipeline

    async def _find(self, name: str, game: str | None = None) -> Pipeline:
        is_alone = game is not None and self._programs[name].packing.goes_alone(game)
        pipeline = None if is_alone else self._idle_one(name) or self._least_busy(name)
        if pipeline is None:
            if game is not None and not is_alone and self._is_full(name, game):
                raise _FullError
            pipeline = await self._launch(name)
            pipeline.is_for_one_game = is_alone
        pipeline.seats_taken += 1
        return pipeline

    def _is_full(self, name: str, game: str) -> bool:
        state = self._programs[name]
        running = [one for one in self._running[name] if one.is_running]
        if state.is_remote or not state.packing.is_tight or len(running) <= state.packing.processes:
            return False
        # The first game waits only for a process that is on its way out: any other may be waiting for it.
        return not (state.packing.is_first(game) and len(self._busy(name)) == len(running))

    def _busy(self, name: str) -> list[Pipeline]:
        return [one for one in self._running[name] if one.seats_taken > 0 and _is_sound(one)]

    def _idle_one(self, name: str) -> Pipeline | None:
        while self._idle[name]:
            if (pipeline := self._idle[name].popleft()[0]).is_spent:
                self.retire(pipeline)
            elif _is_sound(pipeline):
                return pipeline
        return None

    def _least_busy(self, name: str) -> Pipeline | None:
        """Give the least busy process that has room for one more game."""
        state = self._programs[name]
        if state.games_at_once == 1:
            return None
        busy = [one for one in self._busy(name) if not one.is_spent]
        least = min(busy, key=attrgetter("seats_taken")) if len(busy) >= state.program.spread else None
        return least if least and least.seats_taken < state.games_at_once else None

    async def _launch(self, name: str) -> Pipeline:
        if self._shortage and self.clock.now() < self._shortage[1]:
            raise self._shortage[0].with_traceback(None)
        state = self._programs[name]
        try:
            pipeline = Pipeline(await self._launcher.launch(state.program), state, self.clock)
        except ShortageError as shortage:
            self._shortage = shortage, self.clock.now() + 2 * _RETRY_SECONDS
            self._retire_idle()
            raise
        if not state.packing.is_tight:
            state.packing.processes = max(state.packing.processes, len(self._busy(name)) + 1)
        self._running[name] = [*(one for one in self._running[name] if one.is_running), pipeline]
        return pipeline

    def _retire_idle(self) -> None:
        for idle in self._idle.values():
            while idle and idle[0][1] < self.clock.now() - _IDLE_SECONDS:
                self.retire(idle.popleft()[0])

    def put_back(self, pipeline: Pipeline, *, is_spare: bool = False) -> None:
        """Take a process back from one of its games. A spare one is the first to go in a shortage."""
        pipeline.seats_taken -= 1
        if not pipeline.seats_taken and pipeline.is_spent:
            self.retire(pipeline)
        elif not pipeline.seats_taken:
            idle = self._idle[pipeline.state.program.name]
            if is_spare:
                idle.appendleft((pipeline, -math.inf))
            else:
                idle.append((pipeline, self.clock.now()))

    def end_game(self, game: str) -> None:
        for pipeline in self._seated.pop(game, {}).values():
            if pipeline:
                self.put_back(pipeline)

    def retire(self, pipeline: Pipeline) -> None:
        """Let a process go. It gets the end of its input, and whatever is left of its time to finish."""
        pipeline.seats_taken = 0
        pipeline.hang_up()
        self.supervise(self._see_out(pipeline))

    async def _see_out(self, pipeline: Pipeline) -> None:
        while pipeline.is_running and self.clock.now() < pipeline.finish_by:
            await asyncio.sleep(_RETRY_SECONDS / 5)
        pipeline.process.kill()

    def supervise(self, job: Coroutine[Any, Any, None]) -> None:
        """Run a job until it ends, or the pool is closed."""
        self._tasks.add(task := asyncio.create_task(job))
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        pipelines = [one for running in self._running.values() for one in running]
        try:
            for task in self._tasks:
                task.cancel()
            for pipeline in pipelines:
                pipeline.hang_up()
            began = self.clock.now()
            while finishing := [
                one for one in pipelines if one.is_running and self.clock.now() < one.finish_by
            ]:
                for pipeline in finishing if self.clock.now() > began + _QUIET_SECONDS else ():
                    name = pipeline.state.program.name
                    self.warn(f"{name} is still running, and has {FINISH_SECONDS} s after its last game")
                await asyncio.sleep(0.005)
        finally:
            try:
                await self._launcher.close()
            finally:
                for pipeline in pipelines:
                    pipeline.logs.close_all()


def _is_sound(pipeline: Pipeline) -> bool:
    return not (pipeline.process.fate or pipeline.was_crowded)


@asynccontextmanager
async def open_pool(
    warn: Callable[[str], None] = lambda _: None, clock: AttentiveClock | None = None
) -> AsyncIterator[Pool]:
    """Open a pool of processes.

    `warn` gets a sentence for whoever runs the bots. A `clock` that is given is running already.
    """
    pool = Pool(LocalLauncher(clock), warn)
    ticking = None if clock else asyncio.create_task(pool.clock.run())
    try:
        yield pool
    finally:
        try:
            await pool.close()
        finally:
            if ticking:
                ticking.cancel()
