"""A file of many fleets."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from seabattle_engine import Fault, Fleet, Ruleset, UnreadableError, cell_name, check_fleet

from .reading import parse_fleet
from .tables import Reading, is_legal

_ONE_FLEET_CHARACTERS = 64 * 1024
_TITLE_LINES = 5
_FLEET_COLUMNS = frozenset({"fleet", "fleet_id", "board", "game", "seat", "флот", "партия"})


def fleet_text(fleet: Fleet) -> str:
    """On one line, as a list."""
    return "; ".join(" ".join(map(cell_name, unit)) for unit in fleet)


def parse_fleets(text: str, rules: Ruleset) -> list[Reading]:
    """Raises UnreadableError unless every one is legal."""
    if len(text) <= _ONE_FLEET_CHARACTERS:
        with suppress(UnreadableError):
            if is_legal((only := parse_fleet(text, rules)).units, rules):
                return [only]
    readings = []
    for where, part in _parts(text, rules):
        try:
            if len(part) > _ONE_FLEET_CHARACTERS:
                raise UnreadableError(f"one fleet may take {_ONE_FLEET_CHARACTERS:,} characters")
            readings.append(parse_fleet(part, rules))
            check_fleet(rules, readings[-1].units)
        except UnreadableError as error:
            raise UnreadableError(f"{where}: {error}") from None
        except Fault as fault:
            raise UnreadableError(f"{where} is not legal under {rules.name}: {fault}") from None
    if not readings:
        raise UnreadableError("the file is empty")
    return readings


def _parts(text: str, rules: Ruleset) -> Iterator[tuple[str, str]]:
    """Each fleet's text, with the words that say where it is."""
    if re.match(r"\s*\[\s*(\{|\[\s*\[\s*\[)", text):
        try:
            items = msgspec.json.decode(text, type=list[msgspec.Raw])
        except (ValueError, RecursionError) as error:
            raise UnreadableError(f"this is not a JSON list of fleets: {error}") from None
        yield from ((f"fleet {number}", bytes(item).decode()) for number, item in enumerate(items, 1))
        return
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip(" ")]
    tables = (
        _by_column(lines[title:]) for title in range(_TITLE_LINES + 1) if _is_heading(lines[title:][:1])
    )
    parts = next(filter(None, tables), None) or _by_line(lines, rules) or _by_block(lines)
    yield from ((f"the fleet at line {number}", part) for number, part in parts)


def _is_heading(first: list[tuple[int, str]]) -> bool:
    return any(_FLEET_COLUMNS.intersection(re.findall(r"\w+", line.lower())) for _, line in first)


def _by_column(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """For a table with a column that tells its fleets apart, or one that holds them whole."""
    delimiter = max(",;\t", key=lines[0][1].count) if lines else ","
    try:
        rows = [(number, next(csv.reader([line], delimiter=delimiter))) for number, line in lines]
    except csv.Error:
        return []
    headings = [heading.strip().lower() for heading in rows[0][1]] if rows else []
    keys = [place for place, heading in enumerate(headings) if heading in _FLEET_COLUMNS]
    if len(headings) < 2 or not keys:
        return []
    if "game" in headings and {"result", "winner"} & set(headings) and "fleet" not in headings:
        raise UnreadableError("this table is of shots or games; `game export` needs --table fleets")
    if len(rows) == 1:
        raise UnreadableError("it has a heading, and no fleets")
    rows = [(number, row + [""] * (len(headings) - len(row))) for number, row in rows[1:] if any(row)]
    if "fleet" in headings and all(re.search(r"\d.*\w.*\d", row[headings.index("fleet")]) for _, row in rows):
        # Several shooters' rows may have the same board.
        whole = {
            tuple(row[key] for key in keys): (number, row[headings.index("fleet")]) for number, row in rows
        }
        return list(whole.values())
    fleets: defaultdict[tuple[str, ...], list[tuple[int, list[str]]]] = defaultdict(list)
    for number, row in rows:
        fleets[tuple(row[key] for key in keys)].append((number, row))

    def table(rows: list[list[str]]) -> str:
        return "\n".join(
            "\t".join(field for place, field in enumerate(row) if place not in keys) for row in rows
        )

    return [(some[0][0], table([headings, *(row for _, row in some)])) for some in fleets.values()]


def _by_line(lines: list[tuple[int, str]], rules: Ruleset) -> list[tuple[int, str]]:
    """If some line near the top is a whole fleet by itself."""
    lines = [(number, line) for number, line in lines if not re.match(r"\s*(#\s|//)", line)]
    for _, line in lines[:3]:
        with suppress(UnreadableError):
            if len(line) <= _ONE_FLEET_CHARACTERS and is_legal(parse_fleet(line, rules).units, rules):
                return lines
    return []


def _by_block(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Blank lines part them."""
    blocks: list[list[tuple[int, str]]] = []
    for number, line in lines:
        if not blocks or blocks[-1][-1][0] != number - 1:
            blocks.append([])
        blocks[-1].append((number, line))
    return [(block[0][0], "\n".join(line for _, line in block)) for block in blocks]
