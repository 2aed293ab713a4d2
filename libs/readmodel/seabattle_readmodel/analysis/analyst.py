"""Has games analysed on demand, one at a time and in a process of their own, and keeps the latest.

Anybody may ask, and the referee may share this process. So all who ask get one core between them, at the
lowest priority, and wait in a queue that nothing else uses.
"""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from seabattle_errors import ConflictError, NotFoundError, TooManyError
from seabattle_protocol import limits
from seabattle_service.offload import offload
from seabattle_store import log
from seabattle_store.database import Database

from ..histories import find_game

if TYPE_CHECKING:
    from .answers import Analysis

_NICENESS = 19
_BYTES_OF_A_SHOT = 600  # In memory, with its move. An analysis without any counts as one.


class Analyst:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._turn = asyncio.Lock()
        self._asked: dict[str, asyncio.Task[Analysis | None]] = {}
        # With their sizes, the last to be used last. None is for a game that took too long.
        self._kept: dict[str, tuple[Analysis | None, int]] = {}

    async def analysis(self, game: str) -> "Analysis":
        if game not in self._kept:
            await self._check_over(game)
        if game in self._kept:
            analysis, _ = self._kept[game] = self._kept.pop(game)
        else:
            # One who leaves does not stop the work, which others may wait for.
            analysis = await asyncio.shield(self._asked.get(game) or self._ask(game))
        if analysis is None:
            seconds = limits.ANALYSIS_CPU_SECONDS
            error = ConflictError(f"{game} cannot be analysed in the {seconds} s that an analysis may take")
            raise error.coded("analysis_too_long", seconds=seconds)
        return analysis

    async def _check_over(self, game: str) -> None:
        stream = (await self._database.read(log.find, [game])).get(game)
        if stream is None or not stream.is_game:
            raise NotFoundError.named("game", game, see="seabattle game list")
        if stream.open:
            error = ConflictError(f"{game} is not over, and only a finished game can be analysed")
            raise error.coded("game_not_over")

    def _ask(self, game: str) -> "asyncio.Task[Analysis | None]":
        if len(self._asked) > limits.ANALYSES_WAITING:
            raise _busy()

        def forget(task: "asyncio.Task[Analysis | None]") -> None:
            del self._asked[game]
            if not task.cancelled():
                task.exception()  # Or asyncio would complain of a refusal whose askers have all left.

        task = self._asked[game] = asyncio.create_task(self._work_out(game))
        task.add_done_callback(forget)
        return task

    async def _work_out(self, game: str) -> "Analysis | None":
        from .process import analysis_of

        try:
            async with asyncio.timeout(limits.ANALYSIS_WAIT_SECONDS):
                await self._turn.acquire()
        except TimeoutError:
            raise _busy() from None
        try:
            work = partial(analysis_of, await find_game(self._database, game), limits.ANALYSIS_CPU_SECONDS)
            analysis = await offload(work, niceness=_NICENESS)
        finally:
            self._turn.release()
        self._keep(game, analysis)
        return analysis

    def _keep(self, game: str, analysis: "Analysis | None") -> None:
        moves = analysis.moves if analysis else []
        size = sum(len(move.odds or b"") + _BYTES_OF_A_SHOT * len(move.shots) for move in moves)
        self._kept[game] = analysis, size or _BYTES_OF_A_SHOT
        room = limits.ANALYSES_KEPT_BYTES - sum(size for _, size in self._kept.values())
        while room < 0:
            room += self._kept.pop(next(iter(self._kept)))[1]


def _busy() -> TooManyError:
    error = TooManyError("too many games are waiting to be analysed; try again in a minute")
    return error.coded("analyses_busy")
