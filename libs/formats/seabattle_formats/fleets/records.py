"""Splits a table of ships into numbers, cells and words, whatever parts its fields."""

import csv
import re
from collections import Counter
from typing import Literal, NamedTuple, TypeAlias

from seabattle_engine import Ruleset, cell_name

_YES = frozenset({"1", "1.0", "true", "yes", "y", "t", "да", "истина"})
_NO = frozenset({"0", "0.0", "false", "no", "n", "f", "нет", "ложь", ""})
_DIRECTION = re.compile(r"(?:is[_ ]?)?(?:(h)oriz(?:ontal)?|(v)ert(?:ical)?)")
_NUMBERED = re.compile(r"([^\W\d_])([0-9]{1,2})")

Order: TypeAlias = Literal["x", "y"]  # Which comes first.

_LETTER = r"[^\W\d_]"
_NUMBER = r"([0-9]{1,9})(?:\.0+(?![0-9]))?"
_TOKEN = re.compile(
    rf"[(\[{{]\s*{_NUMBER}\s*[,;:\s]\s*{_NUMBER}\s*[)\]}}]|({_LETTER}-?[0-9]{{1,2}})(?!\w)|{_NUMBER}(?!\w)|(\w+)"
)
_NAMES: dict[Order, str] = {"x": "x col column х столбец колонка", "y": "y row у строка ряд"}
_AXES = {word: axis for axis, words in _NAMES.items() for word in words.split()}
_LARGEST = 99


class Record(NamedTuple):
    line: int
    pairs: list[tuple[int, int]]  # Those in brackets.
    cells: list[str]  # Such as B7.
    numbers: list[int]
    words: list[str]


class Table(NamedTuple):
    records: list[Record]
    order: Order | None  # If a heading or the rows themselves name the axes.


def table_in(text: str) -> Table:
    """Comments are left out, and so are a title and a heading above the first ship."""
    records, order = list[Record](), None
    for line, written in enumerate(text.split("\n"), 1):
        record = _record_in(line, re.sub(r"(^|\s)(#\s|//).*", "", written))
        named = None if records else _order_in(written)
        order = named or order
        is_ship = record.pairs or record.cells or len(record.numbers) > 1
        is_heading = named and not (record.pairs or record.numbers)  # Its x1 and y1 are no cells.
        is_date = max(record.numbers, default=0) > _LARGEST and not (record.pairs or record.cells)
        if any(record[1:]) and (records or (is_ship and not (is_heading or is_date))):
            records.append(record)
    return Table(records, order)


def _record_in(line: int, text: str) -> Record:
    record = Record(line, [], [], [], [])
    for one, other, cell, number, word in _TOKEN.findall(text):
        if one:
            record.pairs.append((int(one), int(other)))
        elif number:
            record.numbers.append(int(number))
        else:
            (record.cells if cell else record.words).append(cell or word.lower())
    return record


def _order_in(heading: str) -> Order | None:
    """`startX`, `start_x` and `x1` all name x."""
    words = re.findall(rf"{_LETTER}+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())
    short: dict[str, Order] = {"r": "y", "c": "x"} if {"r", "c"} <= set(words) else {}
    axes = [axis for word in words if (axis := (_AXES | short).get(word))]
    return axes[0] if len(set(axes)) == 2 else None


def axis_of(heading: str) -> Order | None:
    return _AXES.get(heading.lower())


def spellings_of(text: str) -> list[str]:
    """The likeliest first. A table may have a cell's letter and its number in two fields, in either order."""
    between = r"[\"' ]*[,;\t| ][\"' ]*"
    return [
        re.sub(rf"(?<!\w)({_LETTER}){between}([0-9]{{1,2}})(?!\w)", r"\1\2", text),
        text,
        re.sub(rf"(?<!\w)([0-9]{{1,2}}){between}({_LETTER})(?!\w)", r"\2\1", text),
    ]


def plainer(text: str, rules: Ruleset) -> str | None:
    """None unless it is of one of these kinds."""
    lines = [line for line in text.split("\n") if line.strip(" \t,;")]
    delimiter = max(",;\t", key=lines[0].count) if lines else ","
    try:
        heading, *rows = [[field.strip() for field in row] for row in csv.reader(lines, delimiter=delimiter)]
    except (csv.Error, ValueError):
        return None
    rows = [row + [""] * (len(heading) - len(row)) for row in rows]
    table = _of_whole_board(heading, rows, rules) or _with_directions(heading, rows)
    return "\n".join(map(",".join, table)) if table else None


def _with_directions(heading: list[str], rows: list[list[str]]) -> list[list[str]]:
    """For a column such as `horizontal`, of yes and no."""
    for place, name in enumerate(heading):
        found = _DIRECTION.fullmatch(name.lower())
        if found and all(row[place].lower() in _YES | _NO for row in rows):
            yes, no = "hv" if found[1] else "vh"
            ways = [yes if row[place].lower() in _YES else no for row in rows]
            return [
                heading,
                *([*row[:place], way, *row[place + 1 :]] for row, way in zip(rows, ways, strict=True)),
            ]
    return []


def _of_whole_board(heading: list[str], rows: list[list[str]], rules: Ruleset) -> list[list[str]]:
    """For a row for every cell, water too. Water is what most of them say."""
    axes = {axis_of(name): place for place, name in enumerate(heading)}
    if len(rows) != rules.width * rules.height or not {"x", "y", None} <= axes.keys():
        return []
    if not all(re.fullmatch("[0-9]{1,2}", row[axes[axis]]) for row in rows for axis in ("x", "y")):
        return []
    cells = [(int(row[axes["x"]]), int(row[axes["y"]])) for row in rows]
    left, top = map(min, zip(*cells, strict=True))
    marks = [row[axes[None]] for row in rows]  # The last of the other columns.
    ((water, _),) = Counter(marks).most_common(1)
    ships = {mark: str(number) for number, mark in enumerate(dict.fromkeys(marks))}
    return [
        [ships[mark], cell_name((x - left, y - top))]
        for (x, y), mark in zip(cells, marks, strict=True)
        if mark != water
    ]


def without_numbered_heading(text: str) -> tuple[str, str] | None:
    """The rest, and a first line such as `c1,c2,c3,c4`, which could be a heading or a ship."""
    first, _, rest = text.lstrip().partition("\n")
    names = _NUMBERED.findall(first)
    is_run = [int(number) for _, number in names] in ([*range(len(names))], [*range(1, len(names) + 1)])
    return (
        (rest, first.strip())
        if len(names) > 1 and is_run and len({letter for letter, _ in names}) == 1
        else None
    )
