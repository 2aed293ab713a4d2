"""What a bot's processes have had of the machine, and how long they were kept waiting for it."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

CORES = os.cpu_count() or 1
_HAS_SCHEDSTAT = Path("/proc/self/schedstat").exists()


class Usage(NamedTuple):
    """What a process has used since the meter was made, in seconds."""

    cpu: float
    waited: float  # For a core, while other programs had it.
    is_queued: bool  # It is waiting now, which Linux adds to `waited` only once the wait is over.


class _Totals(NamedTuple):
    at: float
    machine: float
    cpu: float
    threads: dict[str, tuple[int, int]]  # Each one's nanoseconds on a core, and in the queue for one.
    members: list[psutil.Process]


class UsageMeter:
    def __init__(self, leader: int) -> None:
        """`leader` is the bot's first process, which has a session of its own."""
        self._leader = leader
        self._first = self._latest = self._totals(thorough=False)

    def read(self, *, thorough: bool) -> Usage:
        """Read the meter.

        `thorough` also finds children that have left the session, and counts all that they ever used.
        """
        first, before = self._first, self._latest
        now = self._latest = self._totals(thorough=thorough)
        cpu, wants_core = max(0.0, now.cpu - first.cpu), thorough and any(map(_wants_core, now.members))
        if _HAS_SCHEDSTAT:
            waited = (
                sum(wait - first.threads.get(name, (0, 0))[1] for name, (_, wait) in now.threads.items())
                / 1e9
            )
        else:
            waited = wants_core * (now.at - first.at - cpu)
        # A bot's own threads keep each other waiting too, and that earns it nothing.
        others = now.machine - first.machine - cpu
        stuck = _HAS_SCHEDSTAT and wants_core and now.threads == before.threads
        return Usage(cpu, max(0.0, min(waited, others)), stuck)

    def _totals(self, *, thorough: bool) -> _Totals:
        machine, cpu, threads, members = 0.0, 0.0, {}, self._members(thorough=thorough)
        with suppress(OSError):
            times = psutil.cpu_times()
            machine = sum(getattr(times, kind, 0) for kind in ("user", "nice", "system", "softirq", "steal"))
        for member in members:
            with suppress(psutil.Error, OSError):
                cpu += sum(member.cpu_times()[:4])  # With the children that it has waited for.
            for thread in _threads_of(member):
                with suppress(OSError):
                    ran, waited, _ = map(int, (thread / "schedstat").read_bytes().split())
                    threads[thread.name] = ran, waited
        return _Totals(time.monotonic(), machine, cpu, threads, members)

    def _members(self, *, thorough: bool) -> list[psutil.Process]:
        found = {}
        with suppress(psutil.Error, OSError):
            for pid in psutil.pids():
                with suppress(psutil.Error, OSError):
                    if os.getsid(pid) == self._leader:
                        found[pid] = psutil.Process(pid)
            if thorough:
                found |= {child.pid: child for child in psutil.Process(self._leader).children(recursive=True)}
        return list(found.values())


def tree_cpu_seconds(pid: int) -> float:
    """Give the CPU time that a process and its descendants have used, or 0 if one has just gone."""
    with suppress(psutil.Error, OSError):
        leader = psutil.Process(pid)
        return float(sum(sum(one.cpu_times()[:4]) for one in (leader, *leader.children(recursive=True))))
    return 0


def _threads_of(process: psutil.Process) -> list[Path]:
    with suppress(OSError):
        return list(Path(f"/proc/{process.pid}/task").iterdir())
    return []


def _wants_core(process: psutil.Process) -> bool:
    for thread in _threads_of(process):
        with suppress(OSError):
            if (thread / "stat").read_bytes().rpartition(b")")[2].split()[0] == b"R":
                return True
    with suppress(psutil.Error, OSError):
        return process.status() == psutil.STATUS_RUNNING
    return False
