"""What the processes of a sandbox are using, read from outside through their /proc, and when to look.

An ordinary user or a container often cannot make a cgroup, so we watch the limits ourselves. A bot can
therefore pass one for a moment, and we can tell which one it was.
"""

import asyncio
import ctypes
import os
import re
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from seabattle_protocol.messages import Limit

from ..cpu_usage import CORES
from .bubblewrap import BOT, SCRATCH
from .limits import MB, Sandbox

_KB = 1024
# What the kernel may hold for an empty file, and in the buffers of a socket or a pipe.
_FILE_BYTES = _KB
_BUFFER_BYTES = 256 * _KB
_FIGURE = re.compile(rb"^(\w+):\s+(\d+)", re.MULTILINE)
_PIDFD_SEND_SIGNAL = 424  # By number, since conda's Python is built without that function.
_FIRST, _BOT = "1", "2"  # Bubblewrap's own process, and the bot's first.
_CPU_FIELDS = slice(11, 15)  # Of a process's stat, after its name.
_TICK_SECONDS = 0.02
_CALM_SECONDS = 0.25
_COPIES_SECONDS = 2
# Growth over the whole machine is cheap to see, and is the cue to find out whose it is.
_MORE_KB = 32 * 1024
_MORE_TASKS = 8
_ANONYMOUS = re.compile(rb"AnonPages:\s+(\d+)")


class _Member(NamedTuple):
    pid: str
    tasks: int
    resident: int  # With all that it shares with the others.
    page_tables: int
    most_files: int


class Usage:
    def __init__(self, pid: int, sandbox: Sandbox) -> None:
        """`pid` is the sandbox's first process. What is opened here can be read after it has ended, too."""
        self._limits = sandbox.limits
        self._source_bytes = sandbox.source_bytes or 0
        self._was_over = False
        self._copies, self._copies_until = 0, 0.0  # Descriptors of a buffer that has another already.
        self._tasks: list[_Member] = []
        with ExitStack() as opened:

            def inside(path: str) -> int:
                opened.callback(
                    os.close, fd := os.open(f"/proc/{pid}/root{path}", os.O_RDONLY | os.O_DIRECTORY)
                )
                return fd

            self._proc = inside("/proc")
            self._disks = [inside(SCRATCH)] + ([] if sandbox.source_bytes is None else [inside(BOT)])
            self.close = opened.pop_all().close

    def signal_first(self, number: int) -> None:
        """Signal the sandbox's first process. Killing that one kills them all."""
        self._signal(_FIRST, number)

    def signal_bot(self, number: int) -> None:
        self._signal(_BOT, number)

    def _signal(self, pid: str, number: int) -> None:
        with suppress(OSError):
            fd = os.open(pid, os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._proc)
            try:
                ctypes.CDLL(None).syscall(_PIDFD_SEND_SIGNAL, fd, number, None, 0)
            finally:
                os.close(fd)

    def has_passed_scratch(self) -> bool:
        used = sum(
            (disk.f_blocks - disk.f_bfree) * disk.f_frsize + (disk.f_files - disk.f_ffree) * _FILE_BYTES
            for disk in map(os.fstatvfs, self._disks)
        )
        # Half of the spare room, so that files which add up to the limit exactly are within it.
        return used > self._limits.scratch_mb * MB + self._source_bytes + MB // 2

    def limit_passed(self) -> Limit | None:
        self._tasks = members = [
            self._member(pid) for pid in self._listed(".") if pid.isdigit() and pid != _FIRST
        ]
        if sum(member.tasks for member in members) > self._limits.processes:
            return "processes"
        if self._has_passed_memory(members):
            return "memory"
        return "scratch" if self.has_passed_scratch() else None

    def cpu_seconds(self) -> float:
        """Give the CPU time of its processes, with the children that they have waited for."""
        stats = (self._read(f"{pid}/stat") for pid in self._listed(".") if pid.isdigit())
        ticks = sum(int(field) for stat in stats for field in stat.rpartition(b")")[2].split()[_CPU_FIELDS])
        return ticks / os.sysconf("SC_CLK_TCK")

    def memory_bytes(self) -> int:
        return sum(member.resident for member in self._tasks)

    def is_crowding(self) -> bool:
        """Say whether more of its threads want a core than could be of any use to it."""
        most = max(4, CORES)
        if sum(member.tasks for member in self._tasks) <= most:
            return False
        tasks = (
            f"{one.pid}/task/{task}/stat" for one in self._tasks for task in self._listed(f"{one.pid}/task")
        )
        return sum(self._read(task).rpartition(b")")[2].startswith(b" R") for task in tasks) > most

    def is_busy(self) -> bool:
        """Say whether any of its threads is running, or waits only for a core or the disk."""
        members = (pid for pid in self._listed(".") if pid.isdigit() and pid != _FIRST)
        tasks = (f"{pid}/task/{task}/stat" for pid in members for task in self._listed(f"{pid}/task"))
        return any(self._read(task).rpartition(b")")[2].startswith((b" R", b" D")) for task in tasks)

    def _has_passed_memory(self, members: list[_Member]) -> bool:
        """Say whether the sandbox is over its memory.

        The exact figure is slow to read, so it is read only once a rough one is too high.
        """
        most = self._limits.memory_mb * MB
        if any(member.resident > most for member in members):
            return True
        rough = sum(one.resident + one.page_tables + one.most_files * _BUFFER_BYTES for one in members)
        # A child that is about to start a program is counted for a moment with all its parent's memory.
        was_over = self._was_over
        self._was_over = rough > most and self._has_over(most, sum(map(self._exactly, members)), members)
        return was_over and self._was_over

    def _has_over(self, most: int, charged: int, members: list[_Member]) -> bool:
        """Say whether what is `charged` is still too much once each pipe and socket counts only once.

        Finding the copies is slow, so an answer that spares the sandbox stands for a while.
        """
        if charged <= most:
            return False
        if charged - self._copies * _BUFFER_BYTES > most or time.monotonic() > self._copies_until:
            names = (
                self._link(f"{one.pid}/fd/{fd}") for one in members for fd in self._listed(f"{one.pid}/fd")
            )
            buffers = [name for name in names if name.startswith(("pipe:", "socket:"))]
            self._copies = len(buffers) - len(set(buffers))
            self._copies_until = time.monotonic() + _COPIES_SECONDS
        return charged - self._copies * _BUFFER_BYTES > most

    def _member(self, pid: str) -> _Member:
        status = self._figures(f"{pid}/status")
        if b"RssAnon" not in status:  # Its first thread has ended, and the others may go on.
            living = (self._figures(f"{pid}/task/{task}/status") for task in self._listed(f"{pid}/task"))
            status = next((found for found in living if b"RssAnon" in found), status)
        return _Member(
            pid,
            status.get(b"Threads", 0),
            _bytes(status, (b"RssAnon", b"VmSwap")),
            _bytes(status, (b"VmPTE",)),
            status.get(b"FDSize", 0),
        )

    def _exactly(self, member: _Member) -> int:
        """Measure a process's memory exactly.

        Pages that processes share count once. If one hides its figures, the rough ones stand.
        """
        shares, files = self._figures(f"{member.pid}/smaps_rollup"), self._listed(f"{member.pid}/fd")
        if b"Pss_Anon" not in shares:
            if not self._member(member.pid).page_tables:  # It hides nothing: it has just ended.
                return 0
            return member.resident + member.page_tables + member.most_files * _BUFFER_BYTES
        return _bytes(shares, (b"Pss_Anon", b"SwapPss")) + member.page_tables + len(files) * _BUFFER_BYTES

    def _figures(self, path: str) -> dict[bytes, int]:
        return {name: int(figure) for name, figure in _FIGURE.findall(self._read(path))}

    def _read(self, path: str) -> bytes:
        with (
            suppress(OSError),
            os.fdopen(os.open(path, os.O_RDONLY, dir_fd=self._proc), "rb", buffering=0) as file,
        ):
            return file.read(8192)
        return b""

    def _link(self, path: str) -> str:
        try:
            return os.readlink(path, dir_fd=self._proc)
        except OSError:
            return ""

    def _listed(self, path: str) -> list[str]:
        with suppress(OSError):
            fd = os.open(path, os.O_RDONLY | os.O_DIRECTORY, dir_fd=self._proc)
            try:
                return os.listdir(fd)  # noqa: PTH208  It is no path.
            finally:
                os.close(fd)
        return []


def _bytes(figures: dict[bytes, int], names: Iterable[bytes]) -> int:
    return sum(figures.get(name, 0) for name in names) * _KB


class Watch:
    """Looks at all the sandboxes of an event loop."""

    def __init__(self) -> None:
        self._looks: set[Callable[[bool], None]] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._looked_at = 0.0
        self._least_kb = self._least_tasks = 0

    def add(self, look: Callable[[bool], None]) -> None:
        """Call `look` from now on. `look` is told whether to be thorough."""
        self._looks.add(look)
        self._timer = self._timer or asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)

    def remove(self, look: Callable[[bool], None]) -> None:
        self._looks.discard(look)
        if self._timer and not self._looks:
            self._timer.cancel()
            self._timer = None

    def _tick(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(_TICK_SECONDS, self._tick)
        thorough = self._is_due()
        for look in list(self._looks):
            look(thorough)

    def _is_due(self) -> bool:
        try:
            found = _ANONYMOUS.search(Path("/proc/meminfo").read_bytes())
            kb, tasks = (
                int(found[1]) if found else 0,
                int(Path("/proc/loadavg").read_text().split()[3].split("/")[1]),
            )
        except OSError:
            return True
        self._least_kb, self._least_tasks = min(self._least_kb, kb), min(self._least_tasks, tasks)
        has_grown = kb > self._least_kb + _MORE_KB or tasks > self._least_tasks + _MORE_TASKS
        if not has_grown and time.monotonic() < self._looked_at + _CALM_SECONDS:
            return False
        self._looked_at, self._least_kb, self._least_tasks = time.monotonic(), kb, tasks
        return True


_watches = WeakKeyDictionary[asyncio.AbstractEventLoop, Watch]()


def shared_watch() -> Watch:
    return _watches.setdefault(asyncio.get_running_loop(), Watch())
