"""A bot's own record of what it sent and was told, which `seabattle audit journal` reads."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from seabattle_errors import InputError
from seabattle_protocol.messages import encode

_START = b'{"at":'


class Journal:
    def __init__(self, path: Path, account: str, say: Callable[[str], None]) -> None:
        """It adds to the file. That holds live games' fleets, so only its owner may read a new one."""
        self._path = path
        self.account = account
        self._say = say
        self._is_failing = False
        try:
            self._file = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
            size = os.fstat(self._file).st_size
            start, end = (
                (os.pread(self._file, len(_START), 0), os.pread(self._file, 1, size - 1))
                if size
                else (b"", b"\n")
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot keep a journal in {path}: {getattr(error, 'strerror', error)}"
            ) from None
        if not _START.startswith(start):
            self.close()
            raise InputError(f"{path} is not a journal, so it is left as it is; name a new file")
        self._is_in_a_line = end != b"\n"

    def write(self, what: Literal["sent", "told"], lines: Iterable[bytes]) -> None:
        """Each is one line of JSON. A full disk is reported, and costs the bot no game."""
        head = b'%b%d,"bot":%b,"%b":' % (_START, time.time() * 1000, encode(self.account), what.encode())
        # To a reader a return ends a line, and to JSON it is only a space.
        text = b"".join([b"%b%b}\n" % (head, line.replace(b"\r", b" ")) for line in lines])
        try:
            rest = b"\n" + text if text and self._is_in_a_line else text
            while rest:
                written = os.write(self._file, rest)
                self._is_in_a_line, self._is_failing, rest = (
                    rest[written - 1 : written] != b"\n",
                    False,
                    rest[written:],
                )
        except OSError as error:
            if not self._is_failing:
                self._say(
                    f"cannot write to {self._path}: {error.strerror}. The journal will lack these moves"
                )
            self._is_failing = True

    def close(self) -> None:
        os.close(self._file)
