"""`python -m seabattle_sdk.stdio FILE.py:Class` plays an SDK bot over standard input and output."""

import importlib
import importlib.util
import os
import sys
from pathlib import Path
from typing import BinaryIO

import msgspec

from seabattle_protocol.messages import GameOver, Hello, Prompt, encode

from .bot import Bot
from .brains import InlineBrain
from .seat import Seat


class _Seeded(msgspec.Struct):
    seed: int = 0


def load(target: str) -> type[Bot]:
    """`target` is `FILE.py:Class` or `module:Class`."""
    place, _, name = target.rpartition(":")
    if place.endswith(".py"):
        path = Path(place).resolve()
        sys.path.insert(0, str(path.parent))
        # Under a name of our own, so that a file such as random.py replaces no module.
        spec = importlib.util.spec_from_file_location("seabattle_user_bot", path)
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    else:
        module = importlib.import_module(place)
    bots = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    if name not in bots:
        raise SystemExit(f"{place} has no subclass of Bot named {name}; it has {', '.join(bots) or 'none'}")
    return bots[name]


def serve(bot: type[Bot], prompts: BinaryIO, answers: BinaryIO) -> None:
    read = msgspec.json.Decoder[Prompt | GameOver](Prompt | GameOver).decode
    line, seat = b"", None
    brain = InlineBrain(bot, lambda _: msgspec.json.decode(line, type=_Seeded).seed)
    answers.write(encode(Hello()) + b"\n")  # Tells the bridge that the class has loaded.
    for line in filter(bytes.strip, prompts):
        message = read(line)
        if seat is None or seat.game != message.game:
            seat = Seat(message.game, message.seat)
        seat.take(message.events)
        if isinstance(message, GameOver):
            brain.finish(seat, message)
            continue
        seat.turn, seat.time_ms = message.turn, message.time_ms
        answer = brain.ask(seat)
        assert isinstance(answer, bytes)
        answers.write(answer + b"\n")


if __name__ == "__main__":
    # Whatever the bot prints goes to its log, and can never be taken for an answer.
    with os.fdopen(os.dup(1), "wb", buffering=0) as output:
        os.dup2(2, 1)
        serve(load(sys.argv[1]), sys.stdin.buffer, output)
