"""Reads a hand-in from the disk: a file, an archive or a folder."""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, islice
from pathlib import Path

from seabattle_errors import InputError

from .archives import unpack
from .bounds import ONE_BOT, Bounds, Files, Tally, too_large
from .members import Member, gathered, is_junk, junk_among, leads_outside
from .paths import name_text, safe_path, shown


def read_path(path: Path, bounds: Bounds = ONE_BOT, leaving_out: Collection[Path] = ()) -> Files:
    """Read a file, an archive or a folder, without junk, and not tidied.

    A folder gives what an archive of it would.
    """
    source = shown(str(path))
    with _reading(path):
        status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        top = _real(path)
        walk = _Walk(top, Tally(source, bounds), set(map(_real, leaving_out)))
        return gathered(source, walk.members(top, ""), bounds)
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{source} is a device, a pipe or a socket; name a file, an archive or a folder")
    if status.st_size > bounds.archive_bytes:
        raise too_large(source, bounds.archive_bytes)
    return unpack(name_text(os.fsencode(path.name)), _content(_real(path), status.st_size), bounds)


class _Walk:
    def __init__(self, top: Path, tally: Tally, leaving_out: set[Path]) -> None:
        self._top = top
        self._tally = tally
        self._leaving_out = leaving_out
        self._places = count()

    def members(self, folder: Path, prefix: str) -> Iterator[Member]:
        with _reading(folder), os.scandir(folder) as entries:
            names = {entry.name for entry in islice(entries, self._tally.most_entries + 1)}
        self._tally.look_at(len(names))
        taken = set()
        for name in sorted(names - junk_among(names)):
            place = folder / name
            if is_junk(name) or place in self._leaving_out:
                continue
            path = safe_path(prefix + name_text(os.fsencode(name)), self._tally.source)
            if path in taken:
                raise InputError(f"in {self._tally.source}, two files are called {shown(path)}; rename one")
            taken.add(path)
            with _reading(place):
                status = place.lstat()
            if stat.S_ISDIR(status.st_mode):
                yield from self.members(place, f"{path}/")
            elif stat.S_ISLNK(status.st_mode):
                yield from self._link(place, path)
            else:
                read = partial(_content, place, status.st_size)
                if regular := stat.S_ISREG(status.st_mode):
                    self._tally.keep(path, status.st_size)
                yield Member(path, "file" if regular else "device", status.st_size, read, next(self._places))

    def _link(self, place: Path, path: str) -> Iterator[Member]:
        """Yield a link as a member. It is followed among the members, so nothing is ever read through it."""
        target = _real(place)
        if target in self._leaving_out:
            return
        if not target.is_relative_to(self._top):
            raise leads_outside(self._tally.source, path, str(target))
        relative = os.fsencode(os.path.relpath(target, place.parent))
        yield Member(path, "link", len(relative), partial(bytes, relative), next(self._places))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises on a circle of links.


def _content(path: Path, size: int) -> bytes:
    # The flags are for a file that has become a pipe or a link since it was listed.
    with _reading(path), os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as file:
        data = file.read(size + 1) or b""
    if len(data) != size:
        raise InputError(f"{shown(str(path))} changed while it was read; try again")
    return data


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"there is no file or folder {shown(str(path))}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {shown(str(path))}: {getattr(error, 'strerror', error)}") from None
