"""An embedded arena's `serve all`: one runs in a home at a time, and other commands find it there."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seabattle_errors import ConflictError
from seabattle_stack import files
from seabattle_stack.daemon import wait_until

_LOCK, _URL = "served.lock", "served.url"


@contextmanager
def _trying(home: Path, how: int, seconds: float) -> Iterator[bool]:
    with files.create(home / _LOCK).open("a") as file:

        def has_lock() -> bool:
            try:
                fcntl.flock(file, how | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            return True

        yield wait_until(has_lock, seconds)


@contextmanager
def serving_home(home: Path, url: str) -> Iterator[bool]:
    """False if another process serves this home already."""
    with _trying(home, fcntl.LOCK_EX, 0.5) as is_ours:  # A command that only looks has it for a moment.
        if is_ours:
            files.write(home / _URL, url)
        yield is_ours


@contextmanager
def unserved(home: Path) -> Iterator[None]:
    """Keep `serve all` out of a home. Raise if it runs there."""
    with _trying(home, fcntl.LOCK_EX, 0.5) as is_ours:
        if not is_ours:
            raise ConflictError(f"`seabattle serve all` is running in {home}; stop it first")
        yield


def last_url(home: Path) -> str | None:
    return files.read(home / _URL)


def served_url(home: Path) -> str | None:
    """None unless it is running."""
    with _trying(home, fcntl.LOCK_SH, 0) as is_free:
        return None if is_free else last_url(home)
