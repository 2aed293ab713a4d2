"""Tells the four forms of a fleet file apart."""

import re
from contextlib import suppress

import msgspec

from seabattle_engine import CYRILLIC, LATIN, Fleet, Ruleset, UnreadableError
from seabattle_protocol.lines import LineError, read_line

from .grid import parse_grid
from .listing import looks_like_list, parse_list
from .records import plainer, without_numbered_heading
from .tables import Reading, is_legal, likeness, parse_table, problem_of_table

_DASHES = re.compile("[‐-―−]")
_EXPONENT = re.compile(r"(?<![\w.])[0-9](?:\.[0-9]{1,30})?[eE]\+0?[01]\b")  # As NumPy saves 3: 3.000e+00.


class _Placement(msgspec.Struct):
    units: Fleet


def parse_fleet(text: str, rules: Ruleset) -> Reading:
    """Raises UnreadableError. The fleet that it gives may be illegal."""
    text = _EXPONENT.sub(lambda found: f"{float(found[0]):g}", _DASHES.sub("-", text))
    if not text.strip():
        raise UnreadableError("the file is empty")
    if (plain := plainer(text, rules)) and (table := parse_table(plain, rules)):
        return table
    reading = _as_written(text, rules)
    if not is_legal(reading.units, rules) and (parts := without_numbered_heading(text)):
        with suppress(UnreadableError):
            if is_legal((rest := _as_written(parts[0], rules)).units, rules):
                return Reading(rest.units, f"The first line, {parts[1][:40]}, was taken for a heading.")
    return reading


def _as_written(text: str, rules: Ruleset) -> Reading:
    try:
        units = _as_people_write(text, rules)
    except UnreadableError:
        # A list with a slip in it is better told so than read as a table with a ship missing.
        table = parse_table(text, rules)
        if table is None and not looks_like_list(text) and (problem := problem_of_table(text, rules)):
            raise UnreadableError(problem) from None
        if table is None or (looks_like_list(text) and not is_legal(table.units, rules)):
            raise
        return table
    if is_legal(units, rules) or (table := parse_table(text, rules)) is None:
        return Reading(units)
    return (
        table
        if is_legal(table.units, rules) or likeness(table.units, rules) > likeness(units, rules)
        else Reading(units)
    )


def _as_people_write(text: str, rules: Ruleset) -> Fleet:
    code = re.sub(r"(?m)^[ \t]*(```|//|# ).*", "", text)
    if re.match(r"\s*(\{|\[\s*\[\s*\[)", code):
        try:
            found = read_line(code.encode(), msgspec.json.Decoder[_Placement | Fleet](_Placement | Fleet))
        except LineError as error:
            raise UnreadableError(f"this is not the JSON of place_fleet: {error}") from None
        return found.units if isinstance(found, _Placement) else found
    if re.match(r"\s*\[\s*[\[\"']", text):
        # A grid as a program prints it: a row between each pair of brackets, or of quotes.
        rows = re.findall(r"\[([^][]*)\]" if text.count("[") > 1 else r"[\"']([^\"']*)[\"']", text)
        text = "\n".join(re.sub(r"[\"'\s]", "", row) for row in rows)
    return parse_list(text, rules) if looks_like_list(text) else parse_grid(text, rules)


def letters_of(text: str) -> str:
    """The alphabet that a fleet's file seems to use."""
    return CYRILLIC if re.search(r"(?i)\bБ\b|б-?\d|АБВ", text) else LATIN
