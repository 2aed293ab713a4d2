"""One form for the same work, however it was saved and packed."""

import hashlib
import posixpath
from typing import NamedTuple

from seabattle_errors import InputError

from .archives import is_archive, members_of, pack, unpack
from .bounds import ONE_BOT, Files
from .languages.java import JavaFile
from .members import gathered, is_write_up
from .notebooks import with_notebooks_read
from .paths import shown
from .recipes import Language, recipe_of
from .sources import SETTINGS_NAMES, is_source, plain_source

_MAX_NESTING = 3


def tidy(files: Files) -> Files:
    """Put a hand-in's files in their one normal form. Tidying the result again changes nothing."""
    for opened in range(_MAX_NESTING + 1):
        # Before, so that no work goes into what is too large. After, since UTF-8 may be longer.
        files = _checked({path: _plain(path, data) for path, data in _checked(files).items()})
        work = [path for path in files if not is_write_up(path)]
        if len(work) != 1 or not is_archive(path := work[0], data := files[path]):
            return _named_for_its_class(_without_notebooks(_without_top_folders(files)))
        if opened < _MAX_NESTING:
            files = unpack(path, data)
    raise InputError(f"{shown(path)} is inside {_MAX_NESTING} other archives or more; pack the bot only once")


def version_of(files: Files) -> str:
    """Give the SHA-256 of what `sha256sum` prints for the files, in the order of their paths' bytes."""
    lines = (f"{hashlib.sha256(files[path]).hexdigest()}  {path}\n" for path in sorted(files, key=str.encode))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def fingerprint_of(files: Files) -> str:
    """Give a digest of the work that survives renaming or moving its files, and another report."""
    work = [data for path, data in files.items() if not is_write_up(path)] or files.values()
    return hashlib.sha256(b"".join(sorted(hashlib.sha256(data).digest() for data in work))).hexdigest()


def _checked(files: Files) -> Files:
    return gathered("the hand-in", members_of(files), ONE_BOT)


def _plain(path: str, data: bytes) -> bytes:
    return plain_source(path, data) if is_source(path, data) else data


def _without_notebooks(files: Files) -> Files:
    read = with_notebooks_read(files)
    if read is files:
        return files
    return _without_top_folders(_checked({path: _plain(path, data) for path, data in read.items()}))


def _without_top_folders(files: Files) -> Files:
    top = posixpath.commonpath([posixpath.dirname(path) for path in files])
    java = next((path for path in files if path.endswith(".java")), None)
    if top and java and not any(path[len(top) + 1 :].lower() in SETTINGS_NAMES for path in files):
        # A Java package's folders stay, since its code finds data by them.
        root = JavaFile(java, files[java]).package_root
        top = top if root is None else min(top, root, key=len)
    return {path.removeprefix(f"{top}/") if top else path: data for path, data in files.items()}


def _named_for_its_class(files: Files) -> Files:
    """Name a lone Java file after its public class.

    A download or a course's site renames Bot.java, and javac refuses it under any other name.
    """
    java = [path for path in files if path.endswith(".java")]
    if len(java) != 1 or not (public := JavaFile(java[0], files[java[0]]).public):
        return files
    folder, name = posixpath.split(java[0])
    if any(name.encode() in data for path, data in files.items() if path.lower() in SETTINGS_NAMES):
        return files
    right = posixpath.join(folder, f"{public}.java")
    return _checked({right if path == java[0] else path: data for path, data in files.items()})


class Received(NamedTuple):
    version: str
    fingerprint: str
    files: int
    archive: bytes  # Of the tidied files.
    language: Language | None
    problem: str | None  # Why it has no bot.


def receive(filename: str, data: bytes) -> Received:
    """Unpack and tidy an upload. Raises `InputError` if it cannot be unpacked."""
    return receive_files(unpack(filename, data))


def receive_files(given: Files) -> Received:
    files = tidy(given)
    found = version_of(files), fingerprint_of(files), len(files), pack(files)
    try:
        return Received(*found, recipe_of(files).language, None)
    except InputError as error:
        return Received(*found, None, str(error).replace("\0", ""))
