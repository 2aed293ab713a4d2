"""What a bot prints while its process plays many games, sent as `log` lines that name the game."""

import codecs
import io
import os
import sys
from typing import Any, BinaryIO

from seabattle_protocol.messages import Log, encode

# A runner sets this variable. Without it, as under a debugger, what a bot prints stays as it is.
LOG_LINES = "SEABATTLE_LOG_LINES"
# A pipe takes a line of this many whole, even if they are all escaped, so threads cannot mix their lines.
_CHARACTERS = 600


class GameOutput(io.RawIOBase):
    """Replaces `sys.stdout` and `sys.stderr`, before the bot can load and hand them to a logger.

    Until it is given a `game`, it writes to standard error.
    """

    name = "<stderr>"

    def __init__(self, lines: BinaryIO) -> None:
        self.game = ""
        self._lines = lines
        self._decode = codecs.getincrementaldecoder("utf-8")("backslashreplace").decode
        self._unsent = ""
        streams = [io.TextIOWrapper(self, "utf-8", "backslashreplace", write_through=True) for _ in range(2)]
        sys.stdout, sys.stderr = streams

    def close(self) -> None:
        """Both streams share it, and a bot may drop either."""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any, /) -> int:
        given = bytes(data)
        if not self.game:
            return os.write(2, given)
        self._unsent += self._decode(given)
        if b"\n" in given or len(self._unsent) > _CHARACTERS:
            self.flush()
        return len(given)

    def flush(self) -> None:
        text, self._unsent = self._unsent, ""
        for start in range(0, len(text), _CHARACTERS):
            self._lines.write(encode(Log(self.game, text[start : start + _CHARACTERS])) + b"\n")
