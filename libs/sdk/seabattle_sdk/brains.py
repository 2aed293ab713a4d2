"""What answers a client's prompts."""

import sys
import threading
from collections.abc import Awaitable, Callable
from hashlib import blake2b
from typing import Protocol, TypeAlias

from seabattle_engine import Command, Resign
from seabattle_protocol.messages import GameOver, command_line

from .bot import Bot, asked_method, new_bot, think
from .seat import Seat
from .tracebacks import described
from .view import View

# A command's line, now or later. None means that the bot has run out of time.
Answer: TypeAlias = bytes | Awaitable[bytes | None]
Seeds: TypeAlias = Callable[[str], int]

CRASHED = Resign("crashed")


def derived_seed(*parts: object) -> int:
    """53 bits, which JavaScript can hold. It tells nothing of the parts."""
    return int.from_bytes(blake2b("/".join(map(str, parts)).encode(), digest_size=7).digest()) >> 3


class Brain(Protocol):
    keeps_lines: bool

    @property
    def games_at_once(self) -> int:
        """What a program has offered to play in one process. It may say so late."""

    def ask(self, seat: Seat) -> Answer: ...

    def finish(self, seat: Seat, ending: GameOver) -> None: ...


class InlineBrain:
    """Thinks on the event loop, so it is only for bots that answer in microseconds."""

    keeps_lines = False
    games_at_once = 1

    def __init__(self, make: Callable[[], Bot], seeds: Seeds) -> None:
        self._make = make
        self._seeds = seeds
        self._playing: dict[str, tuple[Bot, int]] = {}

    def ask(self, seat: Seat) -> Answer:
        return command_line(self._command(seat.game, seat.view(), seat.turn), seat.game, seat.turn)

    def finish(self, seat: Seat, ending: GameOver) -> None:
        self._farewell(seat.game, seat.last_view(ending))

    def instances(self) -> list[Bot]:
        return [bot for bot, _ in self._playing.values()]

    def _command(self, game: str, view: View, turn: int) -> Command:
        try:
            if game not in self._playing:
                seed = self._seeds(game)
                self._playing[game] = new_bot(self._make, seed), seed
            bot, seed = self._playing[game]
            return think(bot, view, seed, turn)
        except (Exception, SystemExit) as error:
            playing = self._playing.get(game)
            method = asked_method(playing[0], view) if playing else getattr(self._make, "__init__", None)
            said = described(error, method)
            print(f"The bot failed in game {game}, and loses it.\n{said}", file=sys.stderr)
            return CRASHED

    def _farewell(self, game: str, view: View) -> None:
        try:
            if playing := self._playing.pop(game, None):
                playing[0].game_over(view)
        except (Exception, SystemExit) as error:
            print(described(error), end="", file=sys.stderr)


class ThreadBrain(InlineBrain):
    """A thread for each prompt, so that a bot that hangs holds up no heartbeat and no other game."""

    def ask(self, seat: Seat) -> Answer:
        return self._answer(seat.game, seat.view(), seat.turn)

    def finish(self, seat: Seat, ending: GameOver) -> None:
        threading.Thread(target=self._farewell, args=(seat.game, seat.last_view(ending)), daemon=True).start()

    async def _answer(self, game: str, view: View, turn: int) -> bytes:
        # Imported here, since they would be a fifth of the start of a bot's own process.
        import asyncio
        from concurrent.futures import Future

        command: Future[Command] = Future()
        command.set_running_or_notify_cancel()
        threading.Thread(
            target=lambda: command.set_result(self._command(game, view, turn)), daemon=True
        ).start()
        return command_line(await asyncio.wrap_future(command), game, turn)
