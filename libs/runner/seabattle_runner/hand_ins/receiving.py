"""All that an arena works out from what it was sent, before any of it is built."""

from typing import NamedTuple

from seabattle_errors import InputError

from .archives import pack, unpack
from .recipes import Language, recipe_of
from .tidying import fingerprint_of, tidy, version_of


class Received(NamedTuple):
    version: str
    fingerprint: str
    files: int
    archive: bytes  # Of the tidied files.
    language: Language | None
    problem: str | None  # Why it has no bot.


def receive(filename: str, data: bytes) -> Received:
    """Raises `InputError` if it cannot be unpacked."""
    files = tidy(unpack(filename, data))
    found = version_of(files), fingerprint_of(files), len(files), pack(files)
    try:
        return Received(*found, recipe_of(files).language, None)
    except InputError as error:
        return Received(*found, None, str(error).replace("\0", ""))
