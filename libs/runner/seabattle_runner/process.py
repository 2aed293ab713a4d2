"""One running bot: lines in, commands out, and all else to its log."""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import msgspec

from seabattle_bus.clock import AttentiveClock
from seabattle_errors import SeabattleError
from seabattle_protocol import limits
from seabattle_protocol.lines import BOM, LineError, read_line

from .bot_log import BotLog

_UNREAD_BYTES = 4 * 1024 * 1024
_DRAIN_SECONDS = 0.1
_object = msgspec.json.Decoder(dict[str, Any])


class Died(SeabattleError):
    """The process ended without answering."""


class Late(SeabattleError):
    """The process did not answer in time."""


def _command_in(line: bytes) -> dict[str, Any] | None:
    line = line.removeprefix(BOM).strip()
    if line.startswith(b"{") and line.endswith(b"}"):
        with suppress(LineError):
            if isinstance((command := read_line(line, _object)).get("type"), str):
                return command
    return None


class Process(asyncio.SubprocessProtocol):
    _transport: asyncio.SubprocessTransport

    def __init__(self, on_gone: Callable[[int], None]) -> None:
        self.log = BotLog()
        self.answers = 0
        self.greeted = asyncio.Event()
        self.gone = asyncio.Event()
        self.fate = ""
        self._on_gone = on_gone
        self._partial = b""
        self._overlong = False
        self._open_pipes = {1, 2}
        self._asked: dict[str, Any] = {}
        self._answer: dict[str, Any] | None = None
        self._woken = asyncio.Event()

    @property
    def is_thinking(self) -> bool:
        return bool(self._asked)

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

    async def ask(
        self, line: bytes, game: str, turn: int, clock: AttentiveClock, seconds: float
    ) -> dict[str, Any]:
        self._asked = {"game": game, "turn": turn}
        self.tell(line)
        deadline = clock.now() + seconds
        while self._answer is None:
            if self.gone.is_set():
                raise Died(self.fate)
            if (left := deadline - clock.now()) <= 0:
                raise Late
            self._woken.clear()
            timer = asyncio.get_running_loop().call_later(max(left, 0.001), self._woken.set)
            try:
                await self._woken.wait()
            finally:
                timer.cancel()
        answer, self._answer, self._asked = self._answer | self._asked, None, {}
        self.answers += 1
        return answer

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.log.write(data)
            return
        *lines, self._partial = (self._partial + data).split(b"\n")
        unheard = [line + b"\n" for line in lines if not self._hear(line)]
        if len(self._partial) > limits.LINE_BYTES:
            unheard.append(self._partial)
            self._partial, self._overlong = b"", True
        elif self._partial.endswith(b"}") and not self._overlong and self._hear(self._partial):
            self._partial = b""  # An answer that lacks only its newline.
        if text := b"".join(unheard).lstrip(b"\r\n"):
            self.log.write(text)

    def _hear(self, line: bytes) -> bool:
        """False for a line that is not the answer, and so belongs in the log."""
        overlong, self._overlong = self._overlong, False
        command = None if overlong else _command_in(line)
        if command is None:
            return False
        if command["type"] == "hello":
            self.greeted.set()
            return True
        fits = self._asked and all(command.get(key) in (None, value) for key, value in self._asked.items())
        if self._answer or command["type"] == "sync" or not (fits or command["type"] == "resign"):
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
            self.log.write(self._partial)
            self._partial = b""

    def hang_up(self) -> None:
        if not self.gone.is_set() and (pipe := self._transport.get_pipe_transport(0)):
            pipe.close()

    def kill(self) -> None:
        """With all its children that have stayed in its group."""
        if not self.gone.is_set():
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
