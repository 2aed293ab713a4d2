"""A roster's file as rows of cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from seabattle_errors import InputError
from seabattle_formats.spreadsheets import is_workbook, sheets_of
from seabattle_formats.text import decoded

from .headings import HEADING_ROWS, kind_of

_COLUMNS = 1024  # More than any gradebook has. Each may be looked through in every row.
ERROR = re.compile(r"#(?:[\w/]+[!?]|N/A|Н/Д)")  # Such as #REF!


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, at: int | None) -> str:
        return self.cells[at] if at is not None and at < len(self.cells) else ""


def rows_of(data: bytes) -> list[Row]:
    """Read those that are neither empty nor comments, from text or from a workbook."""
    rows = []
    for line, raw in _in_workbook(data) if is_workbook(data) else _in_text(decoded(data)):
        cells = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > _COLUMNS:
            raise InputError(f"line {line}: there are more than {_COLUMNS:,} columns")
        if cells and not _is_comment(cells):
            rows.append(Row(line, cells))
    return rows


def _in_workbook(data: bytes) -> Iterator[tuple[int, list[str]]]:
    if len(sheets := sheets_of(data)) > 1:
        listed = ", ".join(repr(name[:50]) for name in list(sheets)[:5])
        raise InputError(f"it has the sheets {listed}; save the class's sheet by itself, or hide the others")
    return enumerate(next(iter(sheets.values()), []), 1)


def _in_text(text: str) -> Iterator[tuple[int, list[str]]]:
    if hint := re.match(r'\s*"?sep=([,;\t|])"?[ \t,;]*$', text, re.IGNORECASE | re.MULTILINE):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = _delimiter_of(text)
    lines, line = io.StringIO(text).readlines(), 1
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any("\n" in cell for cell in row):
                _check_quotes(lines[line - 1 : reader.line_num], row, delimiter)
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None


def _delimiter_of(text: str) -> str:
    """The one that parts the most headings, or else the one that comes first on the most lines."""
    top = [line[:2000] for line in text.lstrip().split("\n", HEADING_ROWS)[:HEADING_ROWS]]
    firsts = re.findall(r"^[^,;\t\n]*([,;\t])", text, re.MULTILINE)

    def fit(delimiter: str) -> tuple[int, int]:
        headings = max(sum(kind_of(cell) is not None for cell in line.split(delimiter)) for line in top)
        return headings if headings > 1 else 0, firsts.count(delimiter)

    return max(",;\t", key=fit)


def _check_quotes(lines: list[str], row: list[str], delimiter: str) -> None:
    """An export's comments may run over several lines. Any other such cell has swallowed the next student."""
    try:
        next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        has_swallowed = len(row) <= 2 and any(delimiter in cell.partition("\n")[2] for cell in row)
    except csv.Error:
        has_swallowed = True
    if has_swallowed:
        raise csv.Error("a quote is opened and not closed on its line")


def _is_comment(cells: list[str]) -> bool:
    """A `#` may also head a column of row numbers, or begin one of those or a spreadsheet's error."""
    if cells[0] == "#":
        return not any(map(kind_of, cells[1:5]))
    return cells[0].startswith("#") and not (cells[0][1].isdecimal() or ERROR.fullmatch(cells[0]))
