"""Puts a game's earlier prompts to a new process, so that it learns again what we made it forget.

To the bot it is a game like any other. Its answers are dropped, and it gets no extra time for the open
prompt. So passing a limit on purpose buys nothing but the time to do the lost work again.
"""

import asyncio
from collections import deque
from collections.abc import Callable

import msgspec
from msgspec import Raw

from seabattle_protocol.messages import Header
from seabattle_sdk.seat import Seat

from .local_game import OpenPrompt

# The same thinking may take a little longer, above all in a process that has just started.
_SLOWER = 1.25
_COLD_SECONDS = 0.5


class Replay:
    """While it runs, the game's seat is a stand-in that goes through the past."""

    def __init__(
        self, live: OpenPrompt, ask: Callable[[OpenPrompt], None], on_end: Callable[[], None]
    ) -> None:
        """`live` is the open prompt. At `on_end` it is time to `stop`."""
        self._game = game = live.game
        self._live = live
        self._ask = ask
        self._on_end = on_end
        self._real = game.seat, game.prompter, game.answered
        self._due = deque(game.answered)
        # The first prompt has the bot's setting up, and is bounded by its own time alone.
        self._seconds = _COLD_SECONDS + _SLOWER * sum(one.seconds for one in game.answered[1:])
        self._prompt: OpenPrompt | None = None
        game.take_up_seconds = self._due[0].free or game.take_up_seconds
        game.log.note(f"a new process gets the earlier prompts again, up to turn {live.turn}")
        game.seat, game.answered = Seat(game.seat.game, game.seat.number, keeps_lines=True), []
        game.prompter = game.prompter.for_seat(game.seat)

    def ask_next(self) -> None:
        seat, past = self._game.seat, self._due.popleft()
        seat.take([Raw(line) for line in (self._real[0].lines or [])[seat.seq : past.seq]])
        seat.turn, seat.time_ms = past.turn, past.time_ms
        self._prompt = OpenPrompt(self._game)
        self._prompt.answer.add_done_callback(self._on_answer)
        self._ask(self._prompt)

    def _on_answer(self, answer: asyncio.Future[bytes | None]) -> None:
        if self._prompt is None:
            return
        spent = sum(one.seconds for one in self._game.answered[1:])
        if self._due and spent <= self._seconds and not _has_failed(answer):
            self.ask_next()
        else:
            self._on_end()

    def stop(self) -> OpenPrompt | None:
        """Give the game its own seat back, and give the open prompt unless the bot has failed meanwhile."""
        game, live, last, self._prompt = self._game, self._live, self._prompt, None
        told = game.prompter.told
        game.seat, game.prompter, game.answered = self._real
        game.prompter.told = told
        if last and not last.answer.cancel() and _has_failed(last.answer) and not live.answer.done():
            if error := last.answer.exception():
                live.answer.set_exception(error)
            else:
                live.settle(last.answer.result())
        return None if live.answer.done() else live


def _has_failed(answer: asyncio.Future[bytes | None]) -> bool:
    line = None if answer.exception() else answer.result()
    return line is None or msgspec.json.decode(line, type=Header).type == "resign"
