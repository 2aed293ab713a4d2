"""One running program: its pipes, and its end."""

import asyncio
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, TypeVar, cast

from seabattle_protocol.messages import Limit

from .pipes import InputPipe, OutputPipe, open_pipe


class Process(asyncio.SubprocessProtocol):
    """A bot's running process. Whoever reads its output must `close` it."""

    _transport: asyncio.SubprocessTransport

    def __init__(self, pipes: tuple[int, int, int], on_gone: Callable[[int], None]) -> None:
        """`pipes` are our ends of its standard input, output and error. `on_gone` gets its `group`."""
        self.input, self.output, self.errors = InputPipe(pipes[0]), OutputPipe(pipes[1]), OutputPipe(pipes[2])
        self.fate = ""  # How it ended, once it has.
        self.code: int | None = None
        self.on_exit: Callable[[], None] = lambda: None
        self.gone = asyncio.Event()
        self._on_gone = on_gone

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self.group = self._transport.get_pid()
        self.pid = self.group  # The leader of the bot's session.

    def process_exited(self) -> None:
        self.code = self._transport.get_returncode() or 0
        self.fate = self._fate_of(self.code)
        for pipe in (self.output, self.errors):
            pipe.resume()  # For its last words.
        self.on_exit()

    def _fate_of(self, code: int) -> str:
        return f"was killed: {signal.strsignal(-code)}" if code < 0 else f"exited with code {code}"

    def limit_passed(self, last_words: bytes) -> tuple[Limit, str] | None:
        """Give the sandbox's limit that caused a crash, with words for that."""
        return None

    def lacked_room(self, last_words: bytes) -> str | None:
        """Say how it crashed, if fewer games in its sandbox might have prevented that."""
        return None

    @property
    def was_stopped_at_limit(self) -> bool:
        return False

    def cpu_seconds(self) -> float:
        """Give the CPU time that it has used. That is known only of a sandbox, and only while it runs."""
        return 0

    def memory_bytes(self) -> int:
        """Give the memory that it has. That too is known only of a sandbox."""
        return 0

    def is_busy(self) -> bool:
        """Say whether it may be about to print, or has printed more than we may read yet."""
        return self.output.is_paused or self.errors.is_paused

    def interrupt(self) -> None:
        """Ask an SDK bot to give up the move that it is thinking about."""
        self._signal(signal.SIGUSR1)

    def ask_where(self) -> None:
        """Ask an SDK bot to print the line at which it is thinking."""
        self._signal(signal.SIGUSR2)

    def _signal(self, number: int) -> None:
        if not self.fate:
            with suppress(OSError):
                os.kill(self.pid, number)

    def kill(self) -> None:
        """Kill it, with all its children that have stayed in its group."""
        if not self.gone.is_set():
            with suppress(OSError):
                os.killpg(self.group, signal.SIGKILL)

    def close(self) -> None:
        if not self.gone.is_set():
            self.kill()
            for pipe in (self.input, self.output, self.errors):
                pipe.close()
            self._transport.close()
            self.gone.set()
            self._on_gone(self.group)


P = TypeVar("P", bound=Process)


async def start_process(
    make: Callable[[tuple[int, int, int]], P], argv: Sequence[str], owner: int | None = None, **options: Any
) -> P:
    """Start a process in a session of its own. `owner` is the user to whom its pipes are given."""
    with ExitStack() as ours, ExitStack() as theirs:
        stdin, to_stdin = open_pipe(theirs, ours)
        from_stdout, stdout = open_pipe(ours, theirs)
        from_stderr, stderr = open_pipe(ours, theirs)
        if owner is not None:
            with suppress(OSError):
                for end in (stdin, stdout, stderr):
                    os.fchown(end, owner, -1)
        _, process = await asyncio.get_running_loop().subprocess_exec(
            lambda: make((to_stdin, from_stdout, from_stderr)),
            *argv,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
            **options,
        )
        ours.pop_all()
    return process
