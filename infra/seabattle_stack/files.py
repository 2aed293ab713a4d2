"""Files that are private or must survive a crash, and a lock between processes."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path


def make_folder(folder: Path) -> Path:
    """Make it, and any above it, for their owner alone."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def create(path: Path) -> Path:
    """Make an empty file for its owner alone, unless it is there."""
    make_folder(path.parent)
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    return path


def make_private(path: Path) -> None:
    """Take others' rights to it away, if it is there and is ours."""
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)


def set_aside(path: Path) -> None:
    """Give a secret that is to be replaced a name that no earlier one has."""
    spare = (Path(f"{path}.old{number or ''}") for number in count())
    if path.exists():
        path.rename(next(one for one in spare if not one.exists()))


def write(path: Path, text: str, mode: int = 0o600) -> None:
    """Replace a file whole, so that a crash leaves either the old text or the new."""
    make_folder(path.parent)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
    except OSError as error:  # Such as a full disk, which names no file.
        Path(draft).unlink()
        raise OSError(error.errno, error.strerror, str(path)) from None
    Path(draft).replace(path)


def read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8")
    except FileNotFoundError:
        return None


def secret(path: Path, mode: int = 0o600) -> str:
    """The 64 hex digits in a file, generated on first use."""
    if not path.exists():
        write(path, secrets.token_hex(32), mode)
    return path.read_text(encoding="utf-8").strip()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock, after waiting for any other holder. The kernel frees the lock of a process that dies."""
    import portalocker  # Every command imports this module, and few take a lock.

    with portalocker.Lock(create(path), flags=portalocker.LOCK_EX):
        yield
