"""Tells the three forms of a fleet file apart, and says whether a fleet is legal."""

import re
from pathlib import Path

import msgspec

from seabattle_engine import CYRILLIC, LATIN, Fault, Fleet, Ruleset, UnreadableError, check_fleet
from seabattle_protocol.lines import read_line

from ..drawing import board_lines, print_boards
from ..files import read_text
from ..output import plain, print_json
from .grid import parse_grid
from .listing import looks_like_list, parse_list

FLEET_BYTES = 64 * 1024
_DASHES = re.compile("[‐-―−]")


class _Placement(msgspec.Struct):
    units: Fleet


def parse_fleet(text: str, rules: Ruleset) -> Fleet:
    """Raises UnreadableError. The fleet that it gives may be illegal."""
    text = _DASHES.sub("-", text)
    if not text.strip():
        raise UnreadableError("the file is empty")
    code = re.sub(r"(?m)^[ \t]*(```|//|# ).*", "", text)
    if re.match(r"\s*(\{|\[\s*\[\s*\[)", code):
        try:
            found = read_line(code.encode(), msgspec.json.Decoder[_Placement | Fleet](_Placement | Fleet))
        except ValueError as error:
            raise UnreadableError(f"this is not the JSON of place_fleet: {error}") from None
        return found.units if isinstance(found, _Placement) else found
    if re.match(r"\s*\[\s*[\[\"']", text):
        # A grid as a program prints it: a row between each pair of brackets, or of quotes.
        rows = re.findall(r"\[([^][]*)\]" if text.count("[") > 1 else r"[\"']([^\"']*)[\"']", text)
        text = "\n".join(re.sub(r"[\"'\s]", "", row) for row in rows)
    return parse_list(text, rules) if looks_like_list(text) else parse_grid(text, rules)


def read_fleet(path: Path, rules: Ruleset) -> tuple[Fleet, str]:
    """The fleet, and the alphabet that its file seems to use."""
    text = read_text(path, FLEET_BYTES)
    try:
        return parse_fleet(text, rules), CYRILLIC if re.search(r"(?i)\bБ\b|б-?\d|АБВ", text) else LATIN
    except UnreadableError as error:
        raise UnreadableError(f"cannot read {path}: {error}") from None


def check_file(path: Path, rules: Ruleset, *, as_json: bool) -> bool:
    (units, letters), fault = read_fleet(path, rules), None
    try:
        check_fleet(rules, units)
    except Fault as found:
        fault = found
    if as_json:
        why = {"code": fault.code, "message": fault.message, "cells": fault.cells} if fault else {}
        print_json({"legal": fault is None, "units": units} | why)
        return fault is None
    marks = {cell: "S" for unit in units for cell in unit} | dict.fromkeys(fault.cells if fault else (), "!")
    rows = ["".join(marks.get((x, y), ".") for x in range(rules.width)) for y in range(rules.height)]
    print_boards(board_lines(rules, rows, letters=letters))
    if fault:
        print(plain(f"Not legal under {rules.name}: {in_letters(fault.message, letters)} ({fault.code})."))
    else:
        print(plain(f"Legal under {rules.name}."))
    return fault is None


def in_letters(message: str, letters: str) -> str:
    """The engine names cells in Latin letters."""
    return re.sub(r"\b[A-Z](?=\d{1,2}\b)", lambda column: letters[LATIN.index(column[0])], message)
