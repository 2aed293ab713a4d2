"""Has a bot clear boards by prompts, as many at once as its process will take."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from random import Random

from seabattle_engine import Fleet, GameStarted, PlaceFleet
from seabattle_engine.masks import cells_of
from seabattle_errors import CommandError
from seabattle_sdk.brains import Brain

from ..processes.stdio_brain import StdioBrain
from ..sparring import Sparring
from .clearing import BoardResult, Target, harmless_move, result_of


class HidingError(CommandError):
    """The bot whose fleets are wanted has failed. The text is the reason for which it lost."""

    def __init__(self, reason: str, target: Target) -> None:
        super().__init__(reason)
        self.target = target


def room_of(brains: Iterable[Brain | None]) -> int:
    """Give the games that some bots can all play at once, with one process each."""
    return min((one.games_at_once for one in brains if isinstance(one, StdioBrain)), default=1)


class PromptedShooter:
    def __init__(self, brain: Brain, setup: GameStarted) -> None:
        self.brain = brain
        self._setup = setup

    async def clear(self, targets: Sequence[Target], hider: Brain | None = None) -> list[BoardResult]:
        """Clear boards. The `hider` is for targets that have no fleet."""
        room = asyncio.Semaphore(room_of([self.brain, hider]))

        async def in_turn(target: Target) -> BoardResult:
            async with room:
                return await self._clear(target, None if target.fleet else hider)

        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(in_turn(target)) for target in targets]
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return [task.result() for task in tasks]

    async def _clear(self, target: Target, hider: Brain | None) -> BoardResult:
        sparring = Sparring(target.game, self._setup, self.brain, hider)
        stream, random, times = sparring.stream, Random(target.seed), list[float]()
        fleet = await _placed(sparring, target)
        while not stream.game.outcome:
            if want := stream.game.wants(0):
                seconds = await self._let_bot_move(sparring)
                times += [seconds] * (want != "place_fleet")
            elif hider and stream.game.wants(1) == "move_dutchman":
                await _let_hider_move(sparring, target)
            else:
                sparring.move(harmless_move(stream.game, random))
        return result_of(stream.game, fleet, times)

    async def _let_bot_move(self, sparring: Sparring) -> float:
        """Give the seconds that it took. A program's own clock leaves out the wait for its other boards."""
        began, answer = time.perf_counter(), sparring.ask_bot()
        seconds = time.perf_counter() - began
        if isinstance(self.brain, StdioBrain) and not isinstance(answer, bytes):
            answered = self.brain.games[sparring.stream.id].answered
            if await answer is None:
                seconds = self._setup.move_ms / 1000
            elif answered:  # It is emptied when the process dies.
                seconds = answered[-1].seconds
        await sparring.take_answer(answer)
        return seconds


async def _placed(sparring: Sparring, target: Target) -> Fleet:
    if target.fleet:
        sparring.move(PlaceFleet(target.fleet))
    while sparring.stream.game.wants(1) == "place_fleet":
        await _let_hider_move(sparring, target)
    return tuple(tuple(cells_of(unit)) for unit in sparring.stream.game.boards[1].units)


async def _let_hider_move(sparring: Sparring, target: Target) -> None:
    await sparring.let_bot_move(1)
    if outcome := sparring.stream.game.outcome:
        raise HidingError(outcome.reason, target)
