"""`python -m seabattle_runner.measuring.inside FILE.py:Class` has a class clear boards in this process.

Prompts would cost several times what a simple bot thinks. It reads a `Job` a line, and answers each with a
`BoardResult`. Before each move it writes a mark, by which `watched.py` keeps the clock from outside.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path
from random import Random
from time import perf_counter
from typing import BinaryIO, NamedTuple

import msgspec

from seabattle_engine import Event, FleetPlaced, GameStarted, decide, evolve, seen_by, start
from seabattle_engine.events import FleetSecret
from seabattle_protocol.lines import LineError
from seabattle_sdk import Bot, View
from seabattle_sdk.bot import new_bot, think
from seabattle_sdk.brains import CRASHED
from seabattle_sdk.stdio import hello_of, load

from ..processes.bot_output import read_hello
from .clearing import Target, harmless_move, result_of

# JSON has neither of these bytes.
PLACING, MOVING = b"\1", b"\2"


class Job(NamedTuple):
    setup: GameStarted
    placing_ms: int
    target: Target
    seed: int  # The bot's.


class _Clearing:
    """One board. The bot is shown what its prompts would show, in the same turns, so it plays the same."""

    def __init__(self, make: type[Bot], job: Job, answers: BinaryIO) -> None:
        self._make = make
        self._job = job
        self._answers = answers
        self._bot: Bot | None = None
        self._game = self._known = start(job.setup)
        self._told: list[Event] = [job.setup]
        self._revealed: list[Event] = []

    def play(self) -> None:
        (setup, placing_ms, target, _), times = self._job, list[float]()
        assert target.fleet
        # Its first prompt is older than the target's fleet.
        view, random = View(self._known, 0, [setup], placing_ms), Random(target.seed)
        self._write([FleetPlaced(1, FleetSecret(target.fleet))])
        self._let_bot_move(view, PLACING)
        while not (game := self._game).outcome:
            if not game.wants(0):
                self._write(decide(game, 1, harmless_move(game, random)))
            elif game.boards[0].placed:
                times.append(self._let_bot_move(View(self._known, 0, self._told, setup.move_ms), MOVING))
            else:
                self._let_bot_move(View(self._known, 0, self._told, placing_ms), PLACING)
        self._answers.write(msgspec.json.encode(result_of(game, target.fleet, times)) + b"\n")
        if self._bot:
            with suppress(Exception, SystemExit):
                self._bot.game_over(View(self._known, 0, self._told, setup.move_ms, self._revealed))

    def _let_bot_move(self, view: View, mark: bytes) -> float:
        """Give the seconds that it took."""
        self._answers.write(mark)
        began, seed = perf_counter(), self._job.seed
        try:
            if self._bot is None:
                self._bot = new_bot(self._make, seed)
            command = think(self._bot, view, seed, len(view.events))
        except (Exception, SystemExit):
            command = CRASHED
        seconds = perf_counter() - began
        self._write(decide(self._game, 0, command))
        return seconds

    def _write(self, events: list[Event]) -> None:
        for event in events:
            self._told.append(seen := seen_by(event, 0))
            self._game, self._known = evolve(self._game, event), evolve(self._known, seen)
            if seen is not event:
                self._revealed.append(event)


def main(target: str) -> None:
    read = msgspec.json.Decoder(Job).decode
    with (
        os.fdopen(os.dup(0), "rb") as jobs,
        os.fdopen(os.dup(1), "wb", buffering=0) as answers,
        Path(os.devnull).open("r+b") as nothing,
    ):
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        bot = load(target)
        try:  # It has no use here, but a class that is measured should be one that can play.
            read_hello(msgspec.json.decode(hello_of(bot)))
        except LineError as error:
            raise SystemExit(str(error)) from None
        for stream in (1, 2):  # What it prints is shown only if it cannot be loaded.
            os.dup2(nothing.fileno(), stream)
        for line in jobs:
            _Clearing(bot, read(line), answers).play()


if __name__ == "__main__":
    main(sys.argv[1])
