"""Lets a program that has a line protocol of its own play in the arena. captain.py is such a program."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from seabattle_sdk import Bot, Cell, Ruleset, View

COMMAND = [sys.executable, "captain.py"]  # For a compiled one, ["./captain"].
WORDS = {"miss": "miss", "hit": "hit", "sunk": "kill"}


def can_be_told(rules: Ruleset) -> bool:
    """The protocol knows only single shots, at straight ships that stay put in one sea."""
    is_plain = rules.shots == 1 and not rules.movable and len(rules.zones) == 1
    return is_plain and all(squadron.shape == "line" for squadron in rules.fleet)


class Wrapped(Bot):
    """Each game has a process of its own. Under rules that it cannot be told, the moves are random."""

    def __init__(self) -> None:
        self.seed = self.random.randrange(2**31)
        self.program: subprocess.Popen[str] | None = None
        self.aimed_at: Cell | None = None  # The shot whose result it has yet to hear.

    def start(self, view: View) -> None:
        pipe, folder = subprocess.PIPE, Path(__file__).parent
        self.program = subprocess.Popen(COMMAND, cwd=folder, stdin=pipe, stdout=pipe, text=True)
        sizes = [squadron.size for squadron in view.rules.fleet for _ in range(squadron.count)]
        self.say("start", view.rules.width, view.rules.height, self.seed, *sizes)
        self.say("place")
        self.fleet = []
        for _ in sizes:
            x, y, size, direction = self.hear()
            dx, dy = (1, 0) if direction == "h" else (0, 1)
            self.fleet.append([(int(x) + i * dx, int(y) + i * dy) for i in range(int(size))])

    def say(self, *words: object) -> None:
        assert self.program and self.program.stdin
        print(*words, file=self.program.stdin, flush=True)

    def hear(self) -> list[str]:
        assert self.program and self.program.stdout
        if not (line := self.program.stdout.readline()):
            raise EOFError(f"{COMMAND[-1]} has ended, with the code {self.program.wait()}")
        return line.split()

    def place_fleet(self, view: View) -> Sequence[Sequence[Cell]]:
        if not can_be_told(view.rules):
            return super().place_fleet(view)
        if not self.program:
            self.start(view)
        return self.fleet

    def fire(self, view: View) -> Cell:
        if not can_be_told(view.rules):
            return super().fire(view)
        if not self.program:  # The arena may give a new instance a game that is under way.
            self.start(view)
        # A shot whose result is known is answered from the record, so a new process catches up.
        results = {shot.cell: shot.result for shot in view.shots}
        while True:
            if self.aimed_at in results:
                self.say(WORDS[results[self.aimed_at]])
            self.say("shoot")
            x, y = map(int, self.hear())
            self.aimed_at = x, y
            if self.aimed_at not in results:
                return x, y

    def game_over(self, view: View) -> None:
        if self.program:
            self.program.kill()
            self.program.communicate()
