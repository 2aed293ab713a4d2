"""Opens and reads the files that people name."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

from seabattle_engine import (
    Fault,
    Fleet,
    RulesError,
    Ruleset,
    UnreadableError,
    check_fleet,
    ruleset,
    ruleset_from_toml,
)
from seabattle_errors import InputError

from .fleets import letters_of, parse_fleet, parse_fleets
from .text import RUSSIAN, check_quotes, decoded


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


FILE_BYTES = 1024 * 1024
FLEET_BYTES = _RULES_BYTES = 64 * 1024
_FLEETS_BYTES = 16 * 1024 * 1024


def read_bytes(path: Path, most: int) -> bytes:
    with opened(path) as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise InputError(f"{path} is too large: the limit is {most:,} bytes")
    return data


def read_text(path: Path, most: int = FILE_BYTES, encodings: Sequence[str] | None = None) -> str:
    data = read_bytes(path, most)
    try:
        return decoded(data, encodings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_toml(path: Path, most: int = FILE_BYTES) -> str:
    text = read_text(path, most)
    check_quotes(text, str(path))
    return text


def read_rules(spec: str, folder: Path = Path()) -> Ruleset:
    """A preset with any options, or a TOML file."""
    if not (spec.lower().endswith(".toml") or "/" in spec):
        return ruleset(spec)
    path = folder / spec
    try:
        return ruleset_from_toml(read_toml(path, _RULES_BYTES), path.stem[:100])
    except RulesError as error:
        raise RulesError(f"{path}: {error}") from None


class FleetFile(NamedTuple):
    units: Fleet
    letters: str
    fault: Fault | None  # Why it is not legal, if it is not.
    note: str | None  # How it was read, where the file left that open.


def read_fleet(path: Path, rules: Ruleset) -> FleetFile:
    text = read_text(path, FLEET_BYTES, RUSSIAN)
    try:
        units, note = parse_fleet(text, rules)
    except UnreadableError as error:
        raise UnreadableError(f"cannot read {path}: {error}") from None
    try:
        check_fleet(rules, units)
    except Fault as fault:
        return FleetFile(units, letters_of(text), fault, note)
    return FleetFile(units, letters_of(text), None, note)


def read_fleets(path: Path, rules: Ruleset) -> tuple[list[Fleet], list[str]]:
    """Also gives the notes on how they were read, each once."""
    try:
        readings = parse_fleets(read_text(path, _FLEETS_BYTES, RUSSIAN), rules)
    except UnreadableError as error:
        raise UnreadableError(f"cannot read {path}: {error}") from None
    return [one.units for one in readings], list(dict.fromkeys(one.note for one in readings if one.note))
