"""Our ends of a process's pipes.

asyncio's transports cannot say how much the process has read, and cannot be read before the loop gets round
to them. A fair clock needs both.
"""

import asyncio
import fcntl
import os
import sys
import termios
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

_READ_BYTES = 64 * 1024
_WIDE_BYTES = 256 * 1024
# A ration is about a tenth of our time. A line costs us as much as this many bytes do.
_RATION_BYTES_A_SECOND = 20_000_000
_LINE_BYTES = 200
_RATION_AHEAD_SECONDS = 0.25


def open_pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Open a pipe. Each end is closed with its stack."""
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends


class InputPipe:
    """A process's standard input. Positions count the bytes since its start."""

    def __init__(self, fd: int) -> None:
        os.set_blocking(fd, False)
        self.position = 0  # After all that has been given to `write`.
        self._fd: int | None = fd
        self._sent = self._read = 0
        self._unsent = bytearray()
        self._is_closing = False

    @property
    def backlog(self) -> int:
        """The bytes that wait for room in the pipe."""
        return len(self._unsent)

    def widen(self) -> None:
        """Enlarge the pipe, so that the process does not run out of prompts while we are busy."""
        if self._fd is not None and hasattr(fcntl, "F_SETPIPE_SZ"):
            with suppress(OSError):
                fcntl.fcntl(self._fd, fcntl.F_SETPIPE_SZ, _WIDE_BYTES)

    def write(self, data: bytes) -> None:
        self.position += len(data)
        if self._fd is None or self._is_closing:
            return
        if self._unsent:
            self._unsent += data
        elif (sent := self._send(self._fd, data)) < len(data):
            self._unsent += data[sent:]
            asyncio.get_running_loop().add_writer(self._fd, self._send_rest, self._fd)

    def _send(self, fd: int, data: bytes | bytearray) -> int:
        """Write what fits, and give the number of bytes that need not be tried again."""
        try:
            sent = os.write(fd, data)
        except BlockingIOError:
            return 0
        except OSError:  # The process has closed its end.
            return len(data)
        self._sent += sent
        return sent

    def _send_rest(self, fd: int) -> None:
        del self._unsent[: self._send(fd, self._unsent)]
        if not self._unsent:
            asyncio.get_running_loop().remove_writer(fd)
            if self._is_closing:
                self.close()

    def has_read(self, position: int) -> bool:
        """Say whether the process has read up to a position.

        Where the system cannot tell, all that is in the pipe counts as read.
        """
        if self._read < position and self._fd is not None:
            unread = 0
            with suppress(OSError):
                unread = int.from_bytes(fcntl.ioctl(self._fd, termios.FIONREAD, bytes(4)), sys.byteorder)
            self._read = self._sent - unread
        return self._read >= position

    def end(self) -> None:
        """Close it once all is sent."""
        self._is_closing = True
        if not self._unsent:
            self.close()

    def close(self) -> None:
        if self._fd is not None:
            self.has_read(self.position)
            if self._unsent:
                asyncio.get_running_loop().remove_writer(self._fd)
                self._unsent.clear()
            os.close(self._fd)
            self._fd = None


class OutputPipe:
    """A process's standard output, or its standard error."""

    def __init__(self, fd: int) -> None:
        os.set_blocking(fd, False)
        self.is_open = True
        self.tidy: Callable[[bytes], bytes] | None = None  # For all that is read.
        self._fd = fd
        self._on_readable: Callable[[], object] | None = None
        self._spent_until: float | None = None  # When its ration will have made up for all that was read.
        self._pause: asyncio.TimerHandle | None = None

    def ration(self) -> None:
        """Limit how fast we read.

        A process that prints without end then waits for its own pipe, and takes no time from others.
        """
        self._spent_until = 0

    def watch(self, on_readable: Callable[[], object]) -> None:
        self._on_readable = on_readable
        if self.is_open and not self._pause:
            asyncio.get_running_loop().add_reader(self._fd, on_readable)

    def unwatch(self) -> None:
        self._on_readable = None
        if self.is_open:
            asyncio.get_running_loop().remove_reader(self._fd)

    @property
    def is_watched(self) -> bool:
        return self._on_readable is not None

    @property
    def is_paused(self) -> bool:
        return self._pause is not None

    async def next(self) -> bytes:
        """Wait for something to read, or for the end."""
        self.watch((readable := asyncio.Event()).set)
        try:
            await readable.wait()
        finally:
            self.unwatch()
        return self.read()

    def read(self) -> bytes:
        """Read what is there now, which may be nothing."""
        if self.is_open and not self._pause:
            try:
                if data := os.read(self._fd, _READ_BYTES):
                    if self._spent_until is not None:
                        self._spend(self._spent_until, data)
                    return self.tidy(data) if self.tidy else data
            except BlockingIOError:
                return b""
            self.close()
        return b""

    def _spend(self, spent_until: float, data: bytes) -> None:
        now, cost = time.monotonic(), len(data) + _LINE_BYTES * data.count(b"\n")
        self._spent_until = max(spent_until, now) + cost / _RATION_BYTES_A_SECOND
        if (seconds := self._spent_until - now - _RATION_AHEAD_SECONDS) > 0:
            asyncio.get_running_loop().remove_reader(self._fd)
            self._pause = asyncio.get_running_loop().call_later(seconds, self.resume)

    def resume(self) -> None:
        if self._pause:
            self._pause.cancel()
            self._pause = None
            if self._on_readable:
                self.watch(self._on_readable)

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self.resume()
            asyncio.get_running_loop().remove_reader(self._fd)
            os.close(self._fd)
