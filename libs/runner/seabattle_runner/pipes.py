"""Our ends of a process's pipes.

asyncio's transports cannot say how much the process has read, and cannot be read before the loop gets round
to them. A fair clock needs both.
"""

import asyncio
import fcntl
import os
import sys
import termios
from collections.abc import Callable
from contextlib import suppress

_READ_BYTES = 64 * 1024
_WIDE_BYTES = 256 * 1024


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
        """So that the process does not run out of prompts while we are busy."""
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
        """Gives the number of bytes that need not be tried again."""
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
        """Where the system cannot tell, all that is in the pipe counts as read."""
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
        self._fd = fd

    def watch(self, on_readable: Callable[[], None]) -> None:
        if self.is_open:
            asyncio.get_running_loop().add_reader(self._fd, on_readable)

    def read(self) -> bytes:
        """What is there now, which may be nothing."""
        if self.is_open:
            try:
                if data := os.read(self._fd, _READ_BYTES):
                    return data
            except BlockingIOError:
                return b""
            self.close()
        return b""

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            asyncio.get_running_loop().remove_reader(self._fd)
            os.close(self._fd)
