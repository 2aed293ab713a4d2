"""An embedded arena's `serve all`: one runs in a home at a time, and other commands find it there."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from seabattle_errors import ConflictError
from seabattle_stack import files

_LOCK, _URL, _OWN_URL = "served.lock", "served.url", "served.own-url"
_TLS = "served.tls"  # Its certificate's settings, which may have been options that no other command sees.
# It is there while a server runs, or after one was killed. Without it, a command need not try the lock.
_STARTED = "served.started"


@contextmanager
def _trying(home: Path, *, shared: bool = False) -> Iterator[bool]:
    """Hold the home's lock if it can be had. A command that only looks shares it for a moment."""
    import portalocker  # Every command imports this module, and few get here.

    how, seconds = (portalocker.LOCK_SH, 0.0) if shared else (portalocker.LOCK_EX, 0.5)
    lock = portalocker.Lock(
        files.create(home / _LOCK), timeout=seconds, check_interval=0.05, flags=how | portalocker.LOCK_NB
    )
    try:
        lock.acquire()
    except portalocker.AlreadyLocked:
        yield False
        return
    with lock:
        yield True


@contextmanager
def serving_home(home: Path, public_url: str, own_url: str, tls: dict[str, Path]) -> Iterator[bool]:
    """False if another process serves this home already."""
    with _trying(home) as is_ours, ExitStack() as at_end:
        if is_ours:
            files.write(home / _OWN_URL, own_url)
            files.write(home / _URL, public_url)
            files.write(home / _TLS, json.dumps(tls, default=str))
            at_end.callback(files.create(home / _STARTED).unlink, missing_ok=True)
        yield is_ours


@contextmanager
def unserved(home: Path) -> Iterator[None]:
    """Keep `serve all` out of a home. Raise if it runs there."""
    with _trying(home) as is_ours:
        if not is_ours:
            raise ConflictError(f"`seabattle serve all` is running in {home}; stop it first")
        yield


def last_url(home: Path) -> str | None:
    """Give the URL by which others reach the home's server, or last did."""
    return files.read(home / _URL)


def served_url(home: Path) -> str | None:
    """Give the URL by which this machine reaches the home's server, or None unless it is running."""
    if not (home / _STARTED).exists():
        return None
    with _trying(home, shared=True) as is_free:
        return None if is_free else files.read(home / _OWN_URL)


def served_tls(home: Path) -> dict[str, Path]:
    """Give the settings that name the certificate and the key of the home's server, if it is running."""
    saved = served_url(home) and files.read(home / _TLS)
    return {name: Path(path) for name, path in json.loads(saved or "{}").items()}
