"""Starts bots' processes, and sees to it that none outlives the run."""

import asyncio
import errno
import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from functools import partial
from secrets import token_hex
from typing import Protocol

from seabattle_bus.clock import AttentiveClock
from seabattle_errors import UnavailableError
from seabattle_sdk.game_output import LOG_LINES

from ..sandbox.errors import SandboxError
from ..sandbox.limits import Sandbox
from . import reaper
from .process import Process, start_process
from .program import Program, ProgramError
from .sandboxed import start_sandboxed

# Python would otherwise hold back a bot's answers.
_SETTINGS = {LOG_LINES: "1", "PYTHONUNBUFFERED": "1"}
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
        """Start a program, or raise `ShortageError` or `ProgramError`."""

    @property
    def processes(self) -> list[Process]:
        """The processes that have not ended."""

    async def close(self) -> None: ...


class LocalLauncher:
    """Runs a bot as this user, unless its program has a sandbox."""

    def __init__(self, clock: AttentiveClock | None = None) -> None:
        self.clock = clock or AttentiveClock()
        self._mark = token_hex(8)
        self._processes: dict[int, Process] = {}
        self._reaper: subprocess.Popen[bytes] | None = None

    @property
    def processes(self) -> list[Process]:
        return list(self._processes.values())

    async def launch(self, program: Program) -> Process:
        try:
            _check_spare_files()
            process = await (
                self._sandboxed(program, program.sandbox) if program.sandbox else self._plain(program)
            )
        except MemoryError:
            raise ShortageError("this machine is short of memory") from None
        except SandboxError as error:
            raise ShortageError(str(error)) from error
        except OSError as error:
            if error.errno in _SHORTAGES:
                raise ShortageError(f"this machine is short of {_SHORTAGES[error.errno]}") from None
            if program.sandbox:  # Nothing of the bot's has run yet.
                raise ShortageError(f"a sandbox could not be started: {error.strerror}") from None
            raise ProgramError(f"cannot start {program.name}: {program.argv[0]}: {error.strerror}") from None
        self._processes[process.group] = process
        return process

    async def _sandboxed(self, program: Program, sandbox: Sandbox) -> Process:
        """Start a program in its sandbox.

        It needs no reaper, since the kernel ends a sandbox with its parent.
        """
        return await start_sandboxed(program, sandbox, _SETTINGS | dict(program.settings), self._forget)

    async def _plain(self, program: Program) -> Process:
        # Bots get none of the services' secrets.
        environment = {
            key: value for key, value in os.environ.items() if not key.upper().startswith("SEABATTLE_")
        }
        environment |= {reaper.MARK: self._mark, **_SETTINGS, **dict(program.settings)}
        self._reaper = self._reaper or subprocess.Popen(
            [sys.executable, "-P", reaper.__file__, self._mark],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            bufsize=0,
        )
        process = await start_process(
            partial(Process, on_gone=self._forget), program.argv, cwd=program.folder, env=environment
        )
        self._tell_reaper(f"+{process.group}")
        return process

    def _forget(self, group: int) -> None:
        self._processes.pop(group, None)
        self._tell_reaper(f"-{group}")

    def _tell_reaper(self, line: str) -> None:
        if self._reaper and self._reaper.stdin:
            with suppress(OSError, ValueError):
                self._reaper.stdin.write(f"{line}\n".encode())

    async def close(self) -> None:
        """End every process. Bots get a moment to end by themselves once their input ends."""
        processes = self.processes
        try:
            for process in processes:
                process.input.end()
            await _await_ends(processes)
            for process in processes:
                process.kill()
            await _await_ends(processes)
        finally:
            if self._reaper:
                self._reaper.communicate()


async def _await_ends(processes: list[Process]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_FAREWELL_SECONDS):
            for process in processes:
                await process.gone.wait()


def _check_spare_files() -> None:
    with ExitStack() as opened:
        for _ in range(_SPARE_FILES):
            opened.callback(os.close, os.open(os.devnull, os.O_RDONLY))
