"""CSV for a spreadsheet, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = r"(?=\s*[=+\-@＝＋－＠])"


def csv_of(rows: Iterable[Sequence[object]], *, semicolons: bool = False) -> bytes:
    """`semicolons` suits a spreadsheet whose language writes a half as 0,5."""
    written = io.StringIO()
    writer = csv.writer(written, delimiter=";" if semicolons else ",")
    writer.writerows([_cell(value, semicolons=semicolons) for value in row] for row in rows)
    text = written.getvalue()
    # Without the mark a spreadsheet reads other scripts as the machine's own code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _cell(value: object, *, semicolons: bool) -> object:
    if isinstance(value, str):
        # A spreadsheet that splits on the other sign would start a new cell, and so a formula, after one.
        return re.sub(f"(^|{',' if semicolons else ';'}){_FORMULA}", r"\1'", value)
    return str(value).replace(".", ",") if semicolons and isinstance(value, float) else value
