"""`fleet check`."""

import re
from pathlib import Path

from typer import Exit

from seabattle_engine import LATIN, Ruleset
from seabattle_formats.files import FleetFile, read_fleet, read_rules

from ..boards import board_lines, print_boards
from ..options import (
    Commands,
    Json,
    Rules,
)
from ..output import plain, print_json

app = Commands()


@app.command()
def check(file: Path, rules: Rules = "traditional", as_json: Json = False) -> None:
    """Draw a fleet file. Exits 0 if it is legal, 1 if it is not, and 2 if it cannot be read."""
    ruleset = read_rules(rules)
    found = read_fleet(file, ruleset)
    _show(found, ruleset, as_json=as_json)
    raise Exit(1 if found.fault else 0)


def _show(found: FleetFile, rules: Ruleset, *, as_json: bool) -> None:
    units, letters, fault, note = found
    if as_json:
        why = {"code": fault.code, "message": fault.message, "cells": fault.cells} if fault else {}
        print_json({"legal": fault is None, "units": units, "note": note} | why)
        return
    marks = {cell: "S" for unit in units for cell in unit} | dict.fromkeys(fault.cells if fault else (), "!")
    rows = ["".join(marks.get((x, y), ".") for x in range(rules.width)) for y in range(rules.height)]
    print_boards(board_lines(rules, rows, letters=letters))
    if note:
        print(note)
    if fault:
        print(plain(f"Not legal under {rules.name}: {_in_letters(fault.message, letters)} ({fault.code})."))
    else:
        print(plain(f"Legal under {rules.name}."))


def _in_letters(message: str, letters: str) -> str:
    """The engine names cells in Latin letters."""
    return re.sub(r"\b[A-Z](?=\d{1,2}\b)", lambda column: letters[LATIN.index(column[0])], message)
