"""A roster's text as rows of cells."""

import csv
import io
import re
import unicodedata
from typing import NamedTuple

from seabattle_errors import InputError

from .headings import HEADING_ROWS, kind_of

_COLUMNS = 1024  # More than any gradebook has. Each may be looked through in every row.


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, at: int | None) -> str:
        return self.cells[at] if at is not None and at < len(self.cells) else ""


def rows_of(text: str) -> list[Row]:
    """Those that are neither empty nor comments."""
    if hint := re.match(r'\s*"?sep=([,;\t|])"?[ \t,;]*$', text, re.IGNORECASE | re.MULTILINE):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = _delimiter_of(text)
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    try:
        for row in reader:
            if any(delimiter in cell.partition("\n")[2] for cell in row):
                _check_quotes(lines[line - 1 : reader.line_num], delimiter)
            cells = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > _COLUMNS:
                raise csv.Error(f"there are more than {_COLUMNS:,} columns")
            if cells and not _is_comment(cells):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: {error}") from None
    return rows


def _delimiter_of(text: str) -> str:
    """The one that parts the most headings, or else the one that comes first on the most lines."""
    top = [line[:2000] for line in text.lstrip().split("\n", HEADING_ROWS)[:HEADING_ROWS]]
    firsts = re.findall(r"^[^,;\t\n]*([,;\t])", text, re.MULTILINE)

    def fit(delimiter: str) -> tuple[int, int]:
        headings = max(sum(kind_of(cell) is not None for cell in line.split(delimiter)) for line in top)
        return headings if headings > 1 else 0, firsts.count(delimiter)

    return max(",;\t", key=fit)


def _check_quotes(lines: list[str], delimiter: str) -> None:
    """An export's comments may run over several lines. Any other such cell has swallowed the next student."""
    try:
        cells = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = []
    if len(cells) <= 2:
        raise csv.Error("a quote is opened and not closed on its line")


def _is_comment(cells: list[str]) -> bool:
    """A `#` may also head a column of row numbers."""
    return cells[0].startswith("#") and not (cells[0] == "#" and any(map(kind_of, cells[1:5])))
