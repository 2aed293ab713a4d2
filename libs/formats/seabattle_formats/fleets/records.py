"""Splits a table of ships into numbers, cells and words, whatever parts its fields."""

import re
from typing import Literal, NamedTuple, TypeAlias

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
