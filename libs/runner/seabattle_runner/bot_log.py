"""What a bot printed during one game: its start and its end, where there is too much."""

from collections import deque
from contextlib import suppress
from pathlib import Path

HEAD_BYTES = TAIL_BYTES = 256 * 1024
_PYTHONS_OWN = ("Traceback (", '  File "<frozen ')


class BotLog:
    """The start goes to the file at once, so that it can be read live and survives a crash."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._room = HEAD_BYTES
        self._seen = 0
        self._latest: deque[bytes] = deque()
        self._latest_bytes = 0

    def write(self, text: bytes) -> None:
        if not text:
            return
        self._seen += len(text)
        self._latest.append(text)
        self._latest_bytes += len(text)
        while self._latest_bytes - len(self._latest[0]) >= TAIL_BYTES:
            self._latest_bytes -= len(self._latest.popleft())
        if self._room:
            self._append(head := text[: self._room])
            self._room -= len(head)

    def note(self, remark: str) -> None:
        fresh_line = not self._latest or self._latest[-1].endswith(b"\n")
        self.write((b"" if fresh_line else b"\n") + f"[seabattle] {remark}\n".encode())

    def latest(self) -> bytes:
        return b"".join(self._latest)

    def tail(self) -> str:
        """For a message of ours, which must not look as if we had crashed."""
        lines = self.latest()[-2000:].decode(errors="replace").strip().splitlines()
        return "\n".join([line for line in lines if not line.startswith(_PYTHONS_OWN)][-8:])

    def close(self) -> None:
        if (unwritten := self._seen - HEAD_BYTES) > 0:
            tail = self.latest()[-min(unwritten, TAIL_BYTES) :]
            gap = unwritten - len(tail)
            self._append((f"\n[seabattle] {gap:,} bytes are left out here\n".encode() if gap else b"") + tail)
        self._path = None

    def _append(self, text: bytes) -> None:
        if self._path and text:
            # A full disk should cost the log, not the game.
            with suppress(OSError):
                if self._room == HEAD_BYTES:
                    self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with self._path.open("ab", buffering=0) as file:
                    file.write(text)
