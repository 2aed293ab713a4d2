"""Decides which game's log gets each thing that a process prints."""

import re

from .logs import BotLog

_WORD = re.compile(rb"[\w-]+")
_KEPT_BYTES = 2048


class ProcessLogs:
    def __init__(self) -> None:
        self.current = self._before_games = BotLog()
        # The ends of its standard output and error, since its latest answer.
        self.output = self.errors = b""
        self._recent_errors = b""
        self._by_game: dict[bytes, BotLog] = {}

    def open(self, game: str, log: BotLog) -> None:
        self._by_game[game.encode()] = log
        if self.current is self._before_games:
            log.write(self.current.latest())
            self.current = log

    def of(self, game: str) -> BotLog | None:
        return self._by_game.get(game.encode(errors="replace"))

    def close(self, game: str) -> None:
        if log := self._by_game.pop(game.encode(), None):
            log.close()

    def close_all(self) -> None:
        while self._by_game:
            self._by_game.popitem()[1].close()

    def add_output(self, text: bytes) -> None:
        self.output = (self.output + text)[-_KEPT_BYTES:]
        self._write(text)

    def add_errors(self, text: bytes) -> None:
        self.errors = (self.errors + text)[-_KEPT_BYTES:]
        self._recent_errors = (self._recent_errors + text)[-_KEPT_BYTES:]
        self._write(text)

    def _write(self, text: bytes) -> None:
        """A line that names one of the process's games is about that one."""
        if len(self._by_game) < 2:
            self.current.write(text)
            return
        parts: dict[BotLog, list[bytes]] = {}
        for line in text.splitlines(keepends=True):
            named = self._by_game.keys() & _WORD.findall(line) if b"-" in line else set()
            parts.setdefault(self._by_game[named.pop()] if len(named) == 1 else self.current, []).append(line)
        for log, lines in parts.items():
            log.write(b"".join(lines))

    def repeat_last_errors(self, log: BotLog) -> None:
        """Standard error keeps no order with the answers, so last words may have gone to another game."""
        if self._recent_errors and not log.latest().endswith(self._recent_errors):
            log.note("the process played other games too, and its standard error ended like this:")
            log.write(self._recent_errors)
