"""One running program: its pipes, and its end."""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from .pipes import InputPipe, OutputPipe


class Process(asyncio.SubprocessProtocol):
    """Whoever reads its output must `close` it."""

    _transport: asyncio.SubprocessTransport

    def __init__(self, pipes: tuple[int, int, int], on_gone: Callable[[int], None]) -> None:
        """`pipes` are our ends of its standard input, output and error."""
        self.input, self.output, self.errors = InputPipe(pipes[0]), OutputPipe(pipes[1]), OutputPipe(pipes[2])
        self.fate = ""  # How it ended, once it has.
        self.on_exit: Callable[[], None] = lambda: None
        self.gone = asyncio.Event()
        self._on_gone = on_gone

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self.pid = self._transport.get_pid()

    def process_exited(self) -> None:
        code = self._transport.get_returncode() or 0
        self.fate = f"was killed: {signal.strsignal(-code)}" if code < 0 else f"exited with code {code}"
        self.on_exit()

    def interrupt(self) -> None:
        """Ask an SDK bot to give up the move that it is thinking about."""
        if not self.fate:
            with suppress(OSError):
                os.kill(self.pid, signal.SIGUSR1)

    def kill(self) -> None:
        """With all its children that have stayed in its group."""
        if not self.gone.is_set():
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)

    def close(self) -> None:
        if not self.gone.is_set():
            self.kill()
            for pipe in (self.input, self.output, self.errors):
                pipe.close()
            self._transport.close()
            self.gone.set()
            self._on_gone(self.pid)
