"""How many games a program's processes are given, once one of them has passed a limit of its sandbox.

It was we who put several games into that process, so none is lost. Each time, the games at once or the games
in a process's life are halved, so a bot cannot have its processes started again without end.

The program gets no more sandboxes for that, but for one to take over from a process that is finishing, and
one in which a game is tried alone. Its other games wait. Every program lets them in by the same order, and
always lets its first game in, so two that are both short of room cannot wait for each other.
"""

import asyncio
import sys
from bisect import bisect_left, insort
from typing import NamedTuple


class Caps(NamedTuple):
    at_once: int = sys.maxsize
    in_life: int = sys.maxsize  # Finished games may leave memory, files or threads behind.

    def after(self, playing: int, ended: int) -> "Caps":
        """Give the caps once a process with two games or more, over its life, has passed a limit."""
        if ended < playing:
            return Caps(min(self.at_once, playing // 2), self.in_life)
        in_life = min(self.in_life, (playing + ended) // 2)
        return Caps(min(self.at_once, in_life), in_life)


class _Trial(NamedTuple):
    game: str
    before: Caps
    after: Caps


def _order(game: str) -> tuple[int, str]:
    return len(game), game


class Packing:
    def __init__(self) -> None:
        self.caps = Caps()
        self.processes = 1  # The most that it had in use before it was cut back.
        self._games: list[str] = []
        self._waiting: dict[str, asyncio.Event] = {}
        self._trial: _Trial | None = None

    @property
    def is_tight(self) -> bool:
        return self.caps != Caps()

    def cut_back(self, offered: int, playing: int, ended: int, suspect: str | None) -> None:
        """Note that a process has passed a limit. The `suspect` is the game that it was thinking about."""
        before = self.caps
        self.caps = Caps(min(before.at_once, offered), before.in_life).after(playing, ended)
        if suspect and not self._trial:
            self._trial = _Trial(suspect, before, self.caps)

    def blame(self, game: str) -> None:
        """Note that a game has passed a limit alone. The cut that it caused was then needless."""
        if self._trial and (self._trial.game, self._trial.after) == (game, self.caps):
            self.caps = self._trial.before

    def goes_alone(self, game: str) -> bool:
        return self._trial is not None and self._trial.game == game

    def is_first(self, game: str) -> bool:
        return self._games[:1] == [game]

    def add(self, game: str) -> None:
        insort(self._games, game, key=_order)

    def remove(self, game: str) -> None:
        del self._games[self._place(game)]
        if self.goes_alone(game):
            self._trial = None
        for due in self._games[: self._places] if self._waiting else ():
            if called := self._waiting.get(due):
                called.set()

    async def await_place(self, game: str) -> None:
        while self._place(game) >= self._places and not self.goes_alone(game):
            self._waiting[game] = asyncio.Event()
            try:
                await self._waiting[game].wait()
            finally:
                del self._waiting[game]

    @property
    def _places(self) -> int:
        return self.caps.at_once * self.processes

    def _place(self, game: str) -> int:
        return bisect_left(self._games, _order(game), key=_order)
