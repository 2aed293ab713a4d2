"""CSV for a spreadsheet, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

_FORMULA = r"(?=\s*[=+\-@＝＋－＠])"


def csv_of(rows: Iterable[Sequence[object]], *, semicolons: bool = False) -> bytes:
    """`semicolons` suits a spreadsheet whose language writes a half as 0,5."""
    text = _text_of(rows, semicolons=semicolons)
    # Without the mark a spreadsheet reads other scripts as the machine's own code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def csv_lines(*rows: Sequence[object]) -> bytes:
    """For rows that come a few at a time. It cannot know if the rest will need a mark, so it writes none."""
    return _text_of(rows, semicolons=False).encode(errors="backslashreplace")


def _text_of(rows: Iterable[Sequence[object]], *, semicolons: bool) -> str:
    written = io.StringIO()
    writer = csv.writer(written, delimiter=";" if semicolons else ",")
    writer.writerows([_cell(value, semicolons=semicolons) for value in row] for row in rows)
    return written.getvalue()


def _cell(value: object, *, semicolons: bool) -> object:
    if isinstance(value, str):
        return _as_text(value, "," if semicolons else ";")
    return str(value).replace(".", ",") if semicolons and isinstance(value, float) else value


@lru_cache(maxsize=1024)
def _as_text(value: str, other_delimiter: str) -> str:
    """A spreadsheet that splits on the other sign would start a new cell, and so a formula, after one."""
    return re.sub(f"(^|{other_delimiter}){_FORMULA}", r"\1'", value)
