"""Starts bots' processes, and sees to it that none outlives the run."""

import asyncio
import errno
import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from secrets import token_hex
from typing import Protocol

from seabattle_bus.clock import AttentiveClock
from seabattle_errors import UnavailableError

from . import reaper
from .process import Process
from .program import Program, ProgramError

_FAREWELL_SECONDS = 1
# The host's own work needs files too: its logs, its database and its connections.
_SPARE_FILES = 20
_SHORTAGES = {
    errno.EMFILE: "open files (see `ulimit -n`)",
    errno.ENFILE: "open files",
    errno.EAGAIN: "processes (see `ulimit -u`)",
    errno.ENOMEM: "memory",
}


class ShortageError(UnavailableError):
    """The machine cannot start another process now, which is no fault of the bot's."""


class Launcher(Protocol):
    """Where a bot's process comes from."""

    clock: AttentiveClock

    async def launch(self, program: Program) -> Process:
        """Raises `ShortageError` or `ProgramError`."""

    @property
    def processes(self) -> list[Process]:
        """Those that have not ended."""

    async def close(self) -> None: ...


class LocalLauncher:
    """Runs bots as this user, with no sandbox."""

    def __init__(self) -> None:
        self.clock = AttentiveClock()
        self._mark = token_hex(8)
        self._processes: dict[int, Process] = {}
        self._reaper: subprocess.Popen[bytes] | None = None

    @property
    def processes(self) -> list[Process]:
        return list(self._processes.values())

    async def launch(self, program: Program) -> Process:
        try:
            _check_spare_files()
            return await self._launch(program)
        except MemoryError:
            raise ShortageError("this machine is short of memory") from None
        except OSError as error:
            if error.errno in _SHORTAGES:
                raise ShortageError(f"this machine is short of {_SHORTAGES[error.errno]}") from None
            raise ProgramError(f"cannot start {program.name}: {program.argv[0]}: {error.strerror}") from None

    async def _launch(self, program: Program) -> Process:
        # Bots get none of the services' secrets. Python would otherwise hold back a bot's answers.
        environment = {
            key: value for key, value in os.environ.items() if not key.upper().startswith("SEABATTLE_")
        }
        environment |= {reaper.MARK: self._mark, "PYTHONUNBUFFERED": "1", **dict(program.settings)}
        self._reaper = self._reaper or subprocess.Popen(
            [sys.executable, "-P", reaper.__file__, self._mark],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            bufsize=0,
        )
        _, process = await asyncio.get_running_loop().subprocess_exec(
            lambda: Process(program.name, self._forget),
            *program.argv,
            cwd=program.folder,
            env=environment,
            start_new_session=True,
        )
        if not process.gone.is_set():
            self._processes[process.pid] = process
            self._tell_reaper(f"+{process.pid}")
        return process

    def _forget(self, pid: int) -> None:
        self._processes.pop(pid, None)
        self._tell_reaper(f"-{pid}")

    def _tell_reaper(self, line: str) -> None:
        if self._reaper and self._reaper.stdin:
            with suppress(OSError, ValueError):
                self._reaper.stdin.write(f"{line}\n".encode())

    async def close(self) -> None:
        """Bots get a moment to end by themselves once their input ends."""
        processes = self.processes
        try:
            for end in (Process.hang_up, Process.kill):
                for process in processes:
                    end(process)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_FAREWELL_SECONDS):
                        for process in processes:
                            await process.gone.wait()
        finally:
            if self._reaper:
                self._reaper.communicate()


def _check_spare_files() -> None:
    with ExitStack() as opened:
        for _ in range(_SPARE_FILES):
            opened.callback(os.close, os.open(os.devnull, os.O_RDONLY))
