"""`python -m seabattle_sdk.stdio FILE.py:Class` plays an SDK bot over standard input and output.

A new process would lose what the other games' instances remember, so a class that hangs is interrupted with a
signal, and not killed.
"""

import importlib
import os
import signal
import sys
import time
from types import FrameType
from typing import Any, BinaryIO

import msgspec

from seabattle_protocol.messages import EDITION, GameOver, Prompt, Show, encode

from .bot import Bot, first_edition, unheard_methods
from .brains import InlineBrain
from .game_output import LOG_LINES, GameOutput
from .loading import module_at
from .parameters import ParameterError, read_parameters, set_parameters, split_target
from .seat import Seat
from .showing import rows_of, viewer
from .tracebacks import LATE_HERE, stack_at

# A `View` is made from the events.
_NEEDLESS = ("rules", "view", "suggestion")
_GIVEN_UP = "this move was given up here"


class _Prompt(Prompt, tag="prompt"):
    seed: int = 0
    edition: int = EDITION


def load(target: str) -> type[Bot]:
    """`target` is `FILE.py:Class` or `module:Class`, and may end in parameters, as in `:edge=3,waste=0.5`."""
    target, written = split_target(target)
    bot = _class_of(target)
    try:
        set_parameters(bot, read_parameters(written))
    except ParameterError as error:
        raise SystemExit(str(error)) from None
    return bot


def _class_of(target: str) -> type[Bot]:
    place, _, name = target.rpartition(":")
    module = module_at(place) if place.endswith(".py") else importlib.import_module(place)
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    if name not in bots:
        raise SystemExit(f"{place} has no subclass of Bot named {name}; it has {', '.join(bots) or 'none'}")
    return bots[name]


class _Player:
    def __init__(self, bot: type[Bot], answers: BinaryIO, output: GameOutput | None, *, shows: bool) -> None:
        """For a runner it `shows` its maps, and has an `output` if it plays several games at once."""
        self._answers = answers
        self._output = output
        self._seats: dict[str, Seat] = {}
        self._brain = InlineBrain(bot, lambda _: self._seed)
        self._seed = 0
        self._late_at: float | None = None
        self._seat: Seat | None = None
        self._shown: Show | str | None = None  # This move's last map, or what is wrong with it.
        if output:
            signal.signal(signal.SIGUSR1, self._give_up_move)
        if shows:
            viewer.set(self._look)

    def _look(self, numbers: Any) -> None:
        assert self._seat
        try:
            self._shown = Show(rows_of(numbers, self._seat.state.rules), self._seat.game)
        except ValueError as error:
            self._shown = f"[seabattle] the map is not drawn: {error}"

    def _send_map(self) -> None:
        shown, self._shown = self._shown, None
        if isinstance(shown, Show):
            self._answers.write(encode(shown) + b"\n")
        else:
            print(shown, file=sys.stderr, flush=True)

    def show_late_move(self, _: int, frame: FrameType | None) -> None:
        if self._late_at and time.monotonic() > self._late_at:
            print(f"{stack_at(frame)}{LATE_HERE}", file=sys.stderr, flush=True)

    def _give_up_move(self, _: int, frame: FrameType | None) -> None:
        """The runner asks for this rather than kill us, so that the other games' instances live on."""
        if not (self._late_at and time.monotonic() > self._late_at):
            return
        self._late_at = None
        if any(vars(bot).keys() - {"random"} for bot in self._brain.instances()):
            raise SystemExit(_GIVEN_UP)  # The bot might catch an `Exception`.
        # They remember nothing, so a new process is safer: this one may have left a shared table half built.
        print(stack_at(frame) + _GIVEN_UP, file=sys.stderr, flush=True)
        os._exit(1)

    def hear(self, message: _Prompt | GameOver) -> None:
        game = message.game
        seat = self._seats.get(game) or self._seats.setdefault(game, Seat(game, message.seat))
        self._seat = seat
        seat.take(message.events, message.turn if isinstance(message, Prompt) else 0)
        if self._output:
            self._output.game = game
        if isinstance(message, GameOver):
            self._brain.finish(self._seats.pop(game), message)
            answer = None
        else:
            seat.turn, seat.time_ms, self._seed = message.turn, message.time_ms, message.seed
            first_edition.set(message.edition == 1)
            # This only tells a late move from the next. It is half the limit, as the runner began first.
            self._late_at = time.monotonic() + message.time_ms / 2000
            answer, self._late_at = self._brain.ask(seat), None
        if self._shown:
            self._send_map()
        if self._output:
            self._output.flush()
        if isinstance(answer, bytes):
            self._answers.write(answer + b"\n")


def hello_of(bot: type[Bot]) -> bytes:
    hello = {"type": "hello", "games_at_once": bot.games_at_once, "omit": _NEEDLESS}
    advice = unheard_methods(bot)
    return msgspec.json.encode(hello | ({"advice": advice} if advice else {}), enc_hook=repr)


def serve(
    bot: type[Bot],
    prompts: BinaryIO,
    answers: BinaryIO,
    output: GameOutput | None = None,
    *,
    shows: bool = False,
) -> None:
    read, player = (
        msgspec.json.Decoder[_Prompt | GameOver](_Prompt | GameOver).decode,
        _Player(bot, answers, output, shows=shows),
    )
    if hasattr(signal, "SIGUSR2"):  # By which a runner asks where a late move is.
        signal.signal(signal.SIGUSR2, player.show_late_move)
    # This also tells the bridge that the class has loaded.
    answers.write(hello_of(bot) + b"\n")
    for line in prompts:
        if not line.isspace():
            player.hear(read(line))


def main(target: str) -> None:
    # Whatever the bot prints goes to its log, and can never be taken for an answer.
    with os.fdopen(os.dup(1), "wb", buffering=0) as answers:
        os.dup2(2, 1)
        output = GameOutput(answers) if os.environ.pop(LOG_LINES, "") else None
        bot = load(target)
        if output is None or bot.games_at_once == 1:
            serve(bot, sys.stdin.buffer, answers, shows=output is not None)
            return
        # A forgotten `input()` or `breakpoint()` must not swallow the other games' prompts.
        with os.fdopen(os.dup(0), "rb") as prompts, open(os.devnull, "rb") as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 0)
            try:
                serve(bot, prompts, answers, output, shows=True)
            finally:
                output.game = ""


if __name__ == "__main__":
    main(sys.argv[1])
