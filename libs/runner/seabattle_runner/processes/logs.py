"""What bots print: each game's log, and which game's log gets each thing that a process prints."""

import re
from collections import deque
from contextlib import suppress
from pathlib import Path

from seabattle_stack.files import create

from .excerpts import last_failure

HEAD_BYTES = 256 * 1024
BEFORE_GAME, AFTER_GAME = 0, 1 << 30  # In the place of a turn.
_WORD = re.compile(rb"[\w-]+")
_KEPT_BYTES = 4096
_TAIL_BYTES = 128 * 1024
_LAST_LINE_BYTES = 200


class BotLog:
    """What a bot has printed in one game.

    The start goes to the file at once, so that it can be read live and survives a crash.

    With `most_bytes` it keeps that much of each end in memory instead, for `text`.
    """

    def __init__(self, path: Path | None = None, most_bytes: int | None = None) -> None:
        self.seen = 0
        self.turn = BEFORE_GAME  # Of the prompt that the bot is known to have reached.
        self.is_closed = False
        self._path = path
        self._head = bytearray() if most_bytes else None
        self._most = self._room = most_bytes or HEAD_BYTES
        self._latest: deque[bytes] = deque()
        self._latest_bytes = 0

    def write(self, text: bytes) -> None:
        if not text:
            return
        self.seen += len(text)
        self._latest.append(text)
        self._latest_bytes += len(text)
        while self._latest_bytes - len(self._latest[0]) >= self._most:
            self._latest_bytes -= len(self._latest.popleft())
        if self._room:
            self._append(head := text[: self._room])
            self._room -= len(head)
            if self._head is not None:
                self._head += head

    def reach(self, turn: int) -> None:
        """Say that what comes next is for this turn. A prompt that is replayed counts as the open one."""
        self.turn = max(self.turn, turn)

    def keep_map(self, packed: bytes) -> None:
        """Only a hand-in's log keeps what its bot shows."""

    def note(self, remark: str) -> None:
        fresh_line = not self._latest or self._latest[-1].endswith(b"\n")
        self.write((b"" if fresh_line else b"\n") + f"[seabattle] {remark}\n".encode())

    def latest(self) -> bytes:
        return b"".join(self._latest)

    def since(self, seen: int) -> bytes:
        """Give what is kept of all that came after so many bytes."""
        return self.latest()[seen - self.seen :] if seen < self.seen else b""

    def tail(self) -> str:
        """Give the last lines and the last error, for a message of ours."""
        return last_failure(self.latest()[-_TAIL_BYTES:].decode(errors="replace"))

    def text(self) -> bytes:
        return bytes(self._head or b"") + self._after_head()

    def close(self) -> None:
        self._append(self._after_head())
        self._path, self.is_closed = None, True

    def _after_head(self) -> bytes:
        if (unwritten := self.seen - self._most) <= 0:
            return b""
        tail = self.latest()[-min(unwritten, self._most) :]
        gap = unwritten - len(tail)
        return (f"\n[seabattle] {gap:,} bytes are left out here\n".encode() if gap else b"") + tail

    def _append(self, text: bytes) -> None:
        if self._path and text:
            # A full disk should cost the log, not the game.
            with suppress(OSError):
                if self._room == self._most:
                    create(self._path)
                with self._path.open("ab", buffering=0) as file:
                    file.write(text)


class ProcessLogs:
    """Decides which game's log gets each thing that a process prints."""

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
        """Put text in the right game's log.

        A line that names one of the process's games is about that one.
        """
        if len(self._by_game) < 2:
            self.current.write(text)
            return
        parts: dict[BotLog, list[bytes]] = {}
        for line in text.splitlines(keepends=True):
            named = self._by_game.keys() & _WORD.findall(line) if b"-" in line else set()
            parts.setdefault(self._by_game[named.pop()] if len(named) == 1 else self.current, []).append(line)
        for log, lines in parts.items():
            log.write(b"".join(lines))

    def last_words(self, *, is_shared: bool) -> bytes:
        """Give what may tell why the process died.

        With several games, its standard error keeps no order with the answers. A JVM that has run out of
        memory says so on standard output.
        """
        return (self._recent_errors if is_shared else self.errors) + self.output[-_LAST_LINE_BYTES:]

    def repeat_last_errors(self, log: BotLog) -> None:
        """Copy the end of standard error into a game's log.

        Standard error keeps no order with the answers, so last words may have gone to another game.
        """
        if self._recent_errors and not log.latest().endswith(self._recent_errors):
            log.note("the process played other games too, and its standard error ended like this:")
            log.write(self._recent_errors)
