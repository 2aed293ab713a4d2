"""The stdio bridge: finds each game a process, and puts the game's prompts to it."""

import asyncio
from collections.abc import Callable
from functools import partial

from seabattle_engine import CommandRejected
from seabattle_protocol.messages import GameOver
from seabattle_sdk.brains import Answer, Seeds
from seabattle_sdk.seat import Seat

from .clocks import MoveClock
from .local_game import Death, LocalGame, OpenPrompt
from .logs import BotLog
from .pipeline import Pipeline
from .pool import Pool
from .program import ProgramError
from .program_state import ProgramState
from .prompts import Prompter

# For a program that need not say `hello` to do so, or to fail.
_TRIAL_SECONDS = 0.4
_POLL_SECONDS = 0.002


class StdioBrain:
    keeps_lines = True

    def __init__(
        self,
        pool: Pool,
        state: ProgramState,
        seeds: Seeds,
        logs: Callable[[str], BotLog] = lambda _: BotLog(),
    ) -> None:
        self.games: dict[str, LocalGame] = {}
        self._pool = pool
        self._state = state
        self._name = state.program.name
        self._seeds = seeds
        self._logs = logs
        self._pipelines: dict[str, Pipeline] = {}
        self._most_games = self._still_thinking = 0
        pool.add(state)

    @property
    def games_at_once(self) -> int:
        return self._state.games_at_once

    async def start(self) -> None:
        """Start the first process now, so that a bot which cannot start is reported before any game."""
        state, program = self._state, self._state.program
        pipeline = await self._pool.take_first(self._name)
        process = pipeline.process
        clock = MoveClock(
            self._pool.clock, process.pid, state.load_seconds if program.greets else _TRIAL_SECONDS
        )
        while not (state.has_greeted or process.gone.is_set()) and clock.look() is not None:
            await asyncio.sleep(_POLL_SECONDS)
        if process.gone.is_set() and not state.has_greeted:
            trouble = f"it {process.fate} before its first prompt"
            raise ProgramError(program.explain(trouble, pipeline.logs.current.tail()))
        if state.hello_problem:
            raise ProgramError(f"cannot start {self._name}: {state.hello_problem}")
        if program.remark:
            self._pool.warn(f"{self._name}: {program.remark}")
        self._pool.put_back(pipeline)

    def ask(self, seat: Seat) -> Answer:
        if (game := self.games.get(seat.game)) is None:
            log, prompter = self._logs(seat.game), Prompter(seat, self._seeds(seat.game))
            game = self.games[seat.game] = LocalGame(seat, log, prompter)
            self._most_games = max(self._most_games, len(self.games))
        if isinstance(last := seat.events[-1], CommandRejected) and last.seat == seat.number and last.secret:
            game.log.note(f"the answer was rejected, {last.secret.code}: {last.secret.message}")
        prompt = OpenPrompt(game)
        if seat.time_ms <= 0:
            game.log.note(f"no time is left for turn {seat.turn}")
            prompt.settle(None)
        elif game.resignation:
            prompt.resign(game.resignation)
        elif game.death:
            prompt.settle_as_crashed(game.death)
        elif pipeline := self._pipelines.get(seat.game):
            pipeline.ask(prompt)
        else:
            self._pool.supervise(self._seat(prompt))
        return prompt.answer

    async def _seat(self, prompt: OpenPrompt) -> None:
        game, seat = prompt.game, prompt.game.seat
        rival, task = seat.state.setup.players[1 - seat.number], asyncio.current_task()
        assert task
        prompt.answer.add_done_callback(lambda _: task.cancel())  # The game may end while it waits.
        try:
            pipeline = await self._pool.take(self._name, seat.game, rival)
            if game.is_over:
                self._pool.put_back(pipeline)
                self._pool.end_game(seat.game)
                return
            self._pipelines[seat.game], pipeline.on_displaced = pipeline, self._on_displaced
            pipeline.join(game)
            pipeline.ask(prompt)
        except ProgramError as failure:
            prompt.settle_as_crashed(Death(str(failure)))
        except Exception as error:
            prompt.answer.set_exception(error)

    def _on_displaced(self, game: LocalGame, prompt: OpenPrompt | None) -> None:
        del self._pipelines[game.seat.game]
        game.prompter.told = 0
        if prompt:
            self._pool.supervise(self._seat(prompt))

    def finish(self, seat: Seat, ending: GameOver) -> None:
        self._pool.end_game(seat.game)
        if (game := self.games.pop(seat.game, None)) is None:
            return
        game.is_over = True
        if (pipeline := self._pipelines.pop(seat.game, None)) is None:
            game.log.close()
            return
        pipeline.end(game, ending)
        if pipeline.is_shared or not (pipeline.was_late or pipeline.is_thinking):
            self._pool.put_back(pipeline)
        elif pipeline.was_late:
            self._pool.retire(pipeline)
        elif self._still_thinking < 2 * self._most_games:
            self._still_thinking += 1
            pipeline.on_idle = partial(self._on_needless_answer, pipeline)
        else:  # A rival that keeps resigning must not pile these up.
            pipeline.stop("the game ended while it was thinking")

    def _on_needless_answer(self, pipeline: Pipeline) -> None:
        self._still_thinking -= 1
        self._pool.put_back(pipeline)

    def stop_process(self, game: str) -> None:
        """Stop a game's process, as if for another game's fault.

        Its games go on in a new one, if they are asked to.
        """
        if pipeline := self._pipelines.get(game):
            pipeline.stop("that is part of a check")
