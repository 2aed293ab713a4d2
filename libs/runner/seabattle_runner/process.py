"""One running bot: lines in, commands out, and all else to its log."""

import asyncio
import fcntl
import math
import os
import signal
import termios
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import msgspec

from seabattle_errors import SeabattleError
from seabattle_protocol import limits
from seabattle_protocol.lines import BOM, LineError, read_line
from seabattle_protocol.messages import encode

from .bot_log import BotLog
from .move_clock import MoveClock
from .near_misses import near_miss

_UNREAD_BYTES = 4 * 1024 * 1024
_DRAIN_SECONDS = 0.1
_KEPT_FOR_A_HINT = 2048
# The game, the turn and the time taken are added to an answer, and the referee must still accept the line.
_ANSWER_BYTES = limits.LINE_BYTES - 200
_object = msgspec.json.Decoder(dict[str, Any])


class Died(SeabattleError):
    """The process ended without answering."""


def _command_in(line: bytes) -> dict[str, Any] | None:
    line = line.removeprefix(BOM).strip()
    if line.startswith(b"{") and line.endswith(b"}"):
        with suppress(LineError):
            if isinstance((command := read_line(line, _object)).get("type"), str):
                return command
    return None


class Process(asyncio.SubprocessProtocol):
    _transport: asyncio.SubprocessTransport

    def __init__(self, name: str, on_gone: Callable[[int], None]) -> None:
        self.name = name
        self.log = BotLog()
        self.answers = 0
        self.greeted = False
        self.finish_by = -math.inf  # Until then it may be dealing with its latest `game_over`.
        self.gone = asyncio.Event()
        self.fate = ""
        self._on_gone = on_gone
        self._partial = b""
        self._overlong = False
        self._open_pipes = {1, 2}
        self._asked: dict[str, Any] = {}
        self._answer: dict[str, Any] | None = None
        self._printed = {1: b"", 2: b""}  # Since the prompt, for each of its outputs.
        self._woken = asyncio.Event()

    @property
    def is_thinking(self) -> bool:
        return bool(self._asked) and self._answer is None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self.pid = self._transport.get_pid()

    def begin_game(self, log: BotLog) -> None:
        if not self.answers and (early := self.log.latest()):
            log.write(early)
        self.log.close()
        self.log, self._answer = log, None

    def tell(self, line: bytes) -> None:
        pipe = cast(asyncio.WriteTransport | None, self._transport.get_pipe_transport(0))
        # A bot that answers without reading must not fill our memory.
        if pipe and not self.fate and not pipe.is_closing() and pipe.get_write_buffer_size() < _UNREAD_BYTES:
            pipe.write(line + b"\n")

    def has_read_all(self) -> bool:
        """True also where the system cannot tell."""
        if pipe := self._transport.get_pipe_transport(0):
            # uvloop gives a socket, and asyncio a pipe.
            for kind, question in (("socket", termios.TIOCOUTQ), ("pipe", termios.FIONREAD)):
                with suppress(OSError, ValueError):
                    if end := pipe.get_extra_info(kind):
                        return not any(fcntl.ioctl(end.fileno(), question, bytes(4)))
        return True

    def prompt(self, line: bytes, game: str, turn: int) -> None:
        self._asked, self._printed = {"game": game, "turn": turn}, {1: b"", 2: b""}
        self.tell(line)

    def has_answered(self) -> bool:
        return self._answer is not None

    def take_answer(self) -> bytes:
        assert self._answer is not None
        answer, self._answer, self._asked = encode(self._answer | self._asked), None, {}
        self.answers += 1
        return answer

    def hint(self) -> str | None:
        """Why there is no answer, if that can be told."""
        unread = None if self.has_read_all() else "it has not read the prompt from its standard input"
        return near_miss(self._printed[1], self._printed[2]) or unread

    async def wait(self, done: Callable[[], bool], clock: MoveClock, poll: float = math.inf) -> bool:
        """False if the clock runs out first. Raises `Died`. `poll` is for what gives no sign."""
        while not done():
            if self.gone.is_set():
                raise Died(self.fate)
            if (seconds := clock.look()) is None:
                return False
            self._woken.clear()
            timer = asyncio.get_running_loop().call_later(max(min(seconds, poll), 0.001), self._woken.set)
            try:
                await self._woken.wait()
            finally:
                timer.cancel()
            if not done():
                await asyncio.sleep(0)  # The loop reads the pipes once more.
        return True

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self._unheard(2, data)
            return
        *lines, self._partial = (self._partial + data).split(b"\n")
        unheard = [line + b"\n" for line in lines if not self._hear(line)]
        if len(self._partial) > limits.LINE_BYTES:
            unheard.append(self._partial)
            self._partial, self._overlong = b"", True
        elif self._partial.endswith(b"}") and not self._overlong and self._hear(self._partial):
            self._partial = b""  # An answer that lacks only its newline.
        if text := b"".join(unheard).lstrip(b"\r\n"):
            self._unheard(1, text)

    def _unheard(self, fd: int, text: bytes) -> None:
        self._printed[fd] = (self._printed[fd] + text)[-_KEPT_FOR_A_HINT:]
        self.log.write(text)

    def _hear(self, line: bytes) -> bool:
        """False for a line that is not the answer, and so belongs in the log."""
        overlong, self._overlong = self._overlong, False
        command = None if overlong else _command_in(line)
        if command is None:
            return False
        if command["type"] == "hello":
            self.greeted = True
            self._woken.set()
            return True
        fits = self._asked and all(command.get(key) in (None, value) for key, value in self._asked.items())
        if self._answer or command["type"] == "sync" or not (fits or command["type"] == "resign"):
            return False
        command.pop("elapsed_ms", None)  # That is for a host to say.
        if len(encode(command)) > _ANSWER_BYTES:
            return False
        self._answer = command
        self._woken.set()
        return True

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open_pipes.discard(fd)
        if self.fate and not self._open_pipes:
            self._settle()

    def process_exited(self) -> None:
        code = self._transport.get_returncode() or 0
        self.fate = f"was killed: {signal.strsignal(-code)}" if code < 0 else f"exited with code {code}"
        # Its last words may still be in the pipes, and its children may keep those open.
        asyncio.get_running_loop().call_later(_DRAIN_SECONDS if self._open_pipes else 0, self._settle)

    def _settle(self) -> None:
        if not self.gone.is_set():
            self.kill()
            self.flush()
            self._transport.close()
            self.gone.set()
            self._woken.set()
            self._on_gone(self.pid)

    def flush(self) -> None:
        if self._partial:
            self._unheard(1, self._partial)
            self._partial = b""

    def hang_up(self) -> None:
        if not self.gone.is_set() and (pipe := self._transport.get_pipe_transport(0)):
            pipe.close()

    def kill(self) -> None:
        """With all its children that have stayed in its group."""
        if not self.gone.is_set():
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
