"""A background process that outlives whoever started it, and is found again by its pid file."""

import re
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from . import files
from .errors import StackError

_STOP_SECONDS = 30
_ERROR = re.compile(r"\[error\]|BOOT FAILED|FATAL|PANIC")


class Daemon:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.log = folder / f"{name}.log"
        self._pid_file = folder / f"{name}.pid"
        self._log_start = 0

    def process(self) -> psutil.Process | None:
        process = self._started()
        return process if process and alive(process) else None

    def _started(self) -> psutil.Process | None:
        """The process that we started, even if it is ending; never a later one that was given its pid."""
        pid, _, birth = (files.read(self._pid_file) or "").partition(" ")
        with suppress(ValueError, OSError, psutil.Error):
            process = psutil.Process(int(pid))
            if _birth(process.pid) == birth:
                return process
        return None

    def running(self) -> bool:
        return self.process() is not None

    def family(self) -> list[psutil.Process]:
        """The process, then its descendants."""
        with suppress(psutil.NoSuchProcess):
            if process := self.process():
                return [process, *process.children(recursive=True)]
        return []

    def start(self, argv: Sequence[str | Path], env: Mapping[str, str], **options: Any) -> None:
        with files.create(self.log).open("ab") as log:
            self._log_start = log.tell()
            try:
                child = subprocess.Popen(
                    argv,
                    env=env,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                    **options,
                )
            except OSError as error:
                raise StackError(f"cannot start {self.name}: {argv[0]}: {error.strerror}") from error
        try:
            files.write(self._pid_file, f"{child.pid} {_birth(child.pid)}")
        except BaseException:
            child.kill()  # Nothing could ever find it again.
            raise
        finally:
            # A caller that lives on must not collect zombies.
            threading.Thread(target=child.wait, daemon=True).start()

    def stop(self, request: signal.Signals = signal.SIGTERM) -> None:
        """Ask it to end, then kill whatever is left of it."""
        family = self.family()
        send(family[:1], request)
        send(family, signal.SIGCONT)
        wait_until(lambda: not self.running(), _STOP_SECONDS)
        # One that somebody else has killed may still hold its ports, which the next start must have.
        kill(family + self.family() + list(filter(None, [self._started()])))
        self._pid_file.unlink(missing_ok=True)

    def kill(self) -> None:
        self.freeze()
        kill(self.family())

    def freeze(self) -> None:
        # The parent first, so that it forks no child that we would miss.
        send(self.family()[:1], signal.SIGSTOP)
        send(self.family(), signal.SIGSTOP)

    def thaw(self) -> None:
        send(self.family(), signal.SIGCONT)

    def complaint(self, lines: int = 8) -> str:
        """Why the start that we made failed: the first error logged since, else the log's last lines."""
        with self.log.open("rb") as log:
            log.seek(self._log_start)
            written = [line for line in log.read().decode(errors="replace").splitlines() if line.strip()]
        # Erlang follows the cause with pages of crash reports.
        first = next((number for number, line in enumerate(written) if _ERROR.search(line)), -lines)
        return "\n".join(written[first:][:lines])


def alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def send(processes: Iterable[psutil.Process], number: signal.Signals) -> None:
    for process in processes:
        try:
            process.send_signal(number)
        except psutil.NoSuchProcess:
            continue
        except psutil.AccessDenied:
            raise StackError(f"process {process.pid} is another user's; run this as that user") from None


def kill(processes: Sequence[psutil.Process]) -> None:
    def gone(process: psutil.Process) -> bool:
        # A process looks like a zombie once its first thread ends, while the others still hold its ports.
        with suppress(psutil.NoSuchProcess):
            return not process.is_running() or (not alive(process) and process.num_threads() <= 1)
        return True

    send(processes, signal.SIGKILL)
    if not wait_until(lambda: all(map(gone, processes)), _STOP_SECONDS):
        pids = ", ".join(str(process.pid) for process in processes if not gone(process))
        raise StackError(f"process {pids} does not end, even when killed")


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _birth(pid: int) -> str:
    """What tells a process from every other that has had its pid."""
    if not psutil.LINUX:
        return str(psutil.Process(pid).create_time())
    # On Linux psutil's creation time moves whenever the clock is set; ticks since boot do not.
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    ticks = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19]
    return f"{boot}/{int(ticks)}"
