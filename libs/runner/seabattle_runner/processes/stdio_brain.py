"""The stdio bridge: finds each game a process, and puts the game's prompts to it."""

import asyncio
from collections.abc import Callable
from functools import partial

from seabattle_engine import CommandRejected
from seabattle_protocol.messages import GameOver, read_event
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
from .replay import Replay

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
        self._replays: dict[str, Replay] = {}
        self._most_games = self._still_thinking = 0
        pool.add(state)

    @property
    def games_at_once(self) -> int:
        return self._state.games_at_once

    @property
    def advice(self) -> str | None:
        return self._state.advice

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
            prompter = Prompter(seat, self._seeds(seat.game), is_remote=self._state.is_remote)
            game = self.games[seat.game] = LocalGame(seat, self._logs(seat.game), prompter)
            self._state.packing.add(seat.game)
            self._most_games = max(self._most_games, len(self.games))
        if seat.lines and seat.lines[-1].endswith(b'"command_rejected"}'):
            last = read_event(seat.lines[-1])
            if isinstance(last, CommandRejected) and last.seat == seat.number and last.secret:
                game.log.note(f"the answer was rejected, {last.secret.code}: {last.secret.message}")
        self._put(prompt := OpenPrompt(game))
        return prompt.answer

    def _put(self, prompt: OpenPrompt) -> None:
        game, seat = prompt.game, prompt.game.seat
        if seat.time_ms <= 0:
            game.log.reach(seat.turn)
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
            if game.log.turn:  # What a new process prints as it takes the game up is for the open prompt.
                game.log.reach(prompt.turn)
            pipeline.join(game)
            if game.answered:
                replay = self._replays[seat.game] = Replay(prompt, pipeline.ask, partial(self._go_on, game))
                replay.ask_next()
            else:
                pipeline.ask(prompt)
        except ProgramError as failure:
            prompt.settle_as_crashed(Death(str(failure)))
        except Exception as error:
            prompt.answer.set_exception(error)

    def _on_displaced(self, game: LocalGame, prompt: OpenPrompt | None) -> None:
        was_crowded = self._pipelines.pop(game.seat.game).was_crowded
        if was_crowded and prompt:  # What it was given to take the game up went with the process.
            game.take_up_seconds = max(game.take_up_seconds, prompt.free)
        if replay := self._replays.pop(game.seat.game, None):
            prompt = replay.stop()
        if not was_crowded:  # Or a bot could exit to have its game replayed without end.
            game.answered.clear()
        game.prompter.told = 0
        if prompt:
            self._put(prompt)

    def _go_on(self, game: LocalGame) -> None:
        if prompt := self._replays.pop(game.seat.game).stop():
            game.log.note(f"it has had the earlier prompts, and now gets turn {prompt.turn}")
            self._put(prompt)

    def finish(self, seat: Seat, ending: GameOver) -> None:
        self._pool.end_game(seat.game)
        if (game := self.games.pop(seat.game, None)) is None:
            return
        game.is_over = True
        self._state.packing.remove(seat.game)
        if replay := self._replays.pop(seat.game, None):
            replay.stop()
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
