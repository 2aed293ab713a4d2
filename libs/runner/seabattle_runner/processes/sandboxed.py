"""A program in a sandbox: its start, and its end when it passes a limit."""

import asyncio
import fcntl
import json
import os
import signal
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from subprocess import DEVNULL, PIPE

from seabattle_protocol.messages import Limit

from ..sandbox.bubblewrap import NOBODY, READY, command_line
from ..sandbox.errors import SandboxError
from ..sandbox.limits import OUT_OF_FILES, Sandbox, limit_named_in
from ..sandbox.programs import bubblewrap
from ..sandbox.syscalls import syscall_filter
from ..sandbox.usage import Usage, shared_watch
from .excerpts import with_own_paths
from .pipes import open_pipe
from .process import Process, start_process
from .program import Program

_LOWEST_PRIORITY = 19
_START_SECONDS = 30
_BY_SIGNAL = 128  # Bubblewrap reports a death by a signal as a shell does.


class SandboxedProcess(Process):
    def __init__(self, sandbox: Sandbox, pipes: tuple[int, int, int], on_gone: Callable[[int], None]) -> None:
        super().__init__(pipes, on_gone)
        self._sandbox = sandbox
        self._usage: Usage | None = None
        self._limit: Limit | None = None
        self._was_crowding = False
        self.errors.ration()
        self.errors.tidy = with_own_paths
        if sandbox.source_bytes is None:
            self.output.ration()

    async def let_in(self, info: int) -> None:
        """Wait until the sandbox is made, watch it, and let the program start."""
        said = b""
        with suppress(TimeoutError):
            async with asyncio.timeout(_START_SECONDS):
                while self.output.is_open and not said:
                    said = await self.output.next()
        if said != READY:
            complaint = self.errors.read().decode(errors="replace").strip()
            raise SandboxError.behind(complaint.rpartition("\n")[2][:300] or "bubblewrap did not start")
        self.pid = json.loads(os.read(info, 4096))["child-pid"]
        try:
            self._usage = Usage(self.pid, self._sandbox)
        except PermissionError:
            raise SandboxError("memory_hidden") from None
        if self._sandbox.niceness:
            with suppress(OSError):
                os.setpriority(os.PRIO_PGRP, self.pid, self._sandbox.niceness)
        shared_watch().add(self._look)
        self.input.write(b"\n")

    def _look(self, thorough: bool) -> None:
        if self._usage is None or self._limit:
            return
        if not thorough and not self._usage.has_passed_scratch():
            return
        if limit := self._usage.limit_passed():
            self._limit = limit
            self.kill()
            return
        was_crowding, self._was_crowding = self._was_crowding, self._usage.is_crowding()
        if was_crowding and self._was_crowding and not self.fate:
            with suppress(OSError):  # Or its threads would keep other bots from the cores.
                os.setpriority(os.PRIO_PGRP, self.pid, _LOWEST_PRIORITY)

    def limit_passed(self, last_words: bytes) -> tuple[Limit, str] | None:
        self._look(True)
        limit = self._limit or limit_named_in(last_words)
        return (limit, self._sandbox.limits.passing(limit)) if limit else None

    def lacked_room(self, last_words: bytes) -> str | None:
        if passed := self.limit_passed(last_words):
            return passed[1]
        return "had too many open files" if OUT_OF_FILES.search(last_words) else None

    @property
    def was_stopped_at_limit(self) -> bool:
        return self._limit is not None

    def _fate_of(self, code: int) -> str:
        self._look(True)
        if self._limit:
            return self._sandbox.limits.passing(self._limit)
        return super()._fate_of(_BY_SIGNAL - code if _BY_SIGNAL < code < _BY_SIGNAL + signal.NSIG else code)

    def cpu_seconds(self) -> float:
        return self._usage.cpu_seconds() if self._usage else 0

    def memory_bytes(self) -> int:
        self._look(True)
        return self._usage.memory_bytes() if self._usage else 0

    def is_busy(self) -> bool:
        return super().is_busy() or bool(self._usage and self._usage.is_busy())

    def _signal(self, number: int) -> None:
        if self._usage:
            self._usage.signal_bot(number)

    def kill(self) -> None:
        if self._usage:
            self._usage.signal_first(signal.SIGKILL)
        super().kill()

    def close(self) -> None:
        super().close()
        if usage := self._usage:
            self._usage = None
            shared_watch().remove(self._look)
            usage.close()


async def start_sandboxed(
    program: Program, sandbox: Sandbox, settings: Mapping[str, str], on_gone: Callable[[int], None]
) -> Process:
    """Start a program in a sandbox.

    Raises `SandboxError`, which is never the program's fault, or `OSError`.
    """
    bwrap = await asyncio.to_thread(bubblewrap)
    with ExitStack() as opened:
        from_info, info_fd = open_pipe(opened, opened)
        passed = [info_fd]

        def fd_with(data: bytes) -> int:
            with ExitStack() as written:
                fd, to_fd = open_pipe(opened, written)
                fcntl.fcntl(to_fd, fcntl.F_SETPIPE_SZ, len(data))  # Nobody reads it yet, so all must fit.
                os.write(to_fd, data)
            passed.append(fd)
            return fd

        filter_fd = fd_with(_filter())
        argv = command_line(
            bwrap, sandbox, program.folder, program.argv, settings, filter_fd, info_fd, fd_with
        )
        process = await start_process(
            partial(SandboxedProcess, sandbox, on_gone=on_gone),
            argv,
            # Or it could not open /dev/stdin.
            owner=NOBODY if os.geteuid() == 0 else None,
            cwd="/",
            env={},
            pass_fds=passed,
        )
        try:
            async with _guarded(process.group):
                await process.let_in(from_info)
        except BaseException:
            process.close()
            raise
        return process


@asynccontextmanager
async def _guarded(group: int) -> AsyncIterator[None]:
    """Kill the group if we die meanwhile. Half-way through its start, bubblewrap would wait for ever."""
    guard = await asyncio.create_subprocess_exec(
        *("/bin/sh", "-c", f"read -r _ || kill -9 -{group}"),
        stdin=PIPE,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
    )
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            guard.kill()
        await guard.wait()


def _filter() -> bytes:
    try:
        return syscall_filter()
    except OSError as error:
        raise SandboxError("no_seccomp", cause=str(error)) from None
