"""Opens a file that somebody has named."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from seabattle_errors import InputError


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """`-` is standard input. A failure to open or to read it raises `InputError`."""
    if "\0" in str(path):
        raise InputError(f"cannot read {str(path)[:300]}: no file's name has a null byte")
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot read {str(path)[:300]}: {error.strerror}") from None
