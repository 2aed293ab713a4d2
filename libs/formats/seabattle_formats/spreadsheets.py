"""Spreadsheets: reading a workbook's cells, and writing CSV in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from zipfile import BadZipFile, ZipFile

from seabattle_errors import InputError

_FORMULA = r"(?=\s*[=+\-@＝＋－＠])"
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNPACKED_BYTES = 32 * 1024 * 1024
_CELLS = 1024 * 1024


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _XLS))


def sheets_of(data: bytes) -> dict[str, list[list[str]]]:
    """Read the rows of an .xlsx, .ods or .xls file's sheets, but for the empty and the hidden ones."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    try:
        if data.startswith(_ZIP):
            with ZipFile(io.BytesIO(data)) as packed:
                if sum(member.file_size for member in packed.infolist()) > _UNPACKED_BYTES:
                    raise InputError(f"a workbook may have {_UNPACKED_BYTES:,} bytes once it is unpacked")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in (one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > _CELLS:
                raise InputError(f"a sheet may span {_CELLS:,} cells, and {name[:50]!r} spans more")
            if sheet.end:
                sheets[name] = [list(map(_shown, row)) for row in sheet.to_python(skip_empty_area=False)]
    except (CalamineError, BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"this is no spreadsheet that can be read: {str(error)[:100]}") from None
    return sheets


def _shown(value: object) -> str:
    """A workbook keeps the id 1001 as 1001.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def csv_of(rows: Iterable[Sequence[object]], *, semicolons: bool = False) -> bytes:
    """`semicolons` suits a spreadsheet whose language writes a half as 0,5."""
    text = _text_of(rows, semicolons=semicolons)
    # Without the mark a spreadsheet reads other scripts as the machine's own code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def is_formula(text: str) -> bool:
    """Say whether a CSV must guard the text, so that a program would not read it back as it was."""
    return _as_text(text, ";") != text


def csv_lines(*rows: Sequence[object]) -> bytes:
    """For rows that come a few at a time. It cannot know if the rest will need a mark, so it writes none."""
    return _text_of(rows, semicolons=False).encode(errors="backslashreplace")


def _text_of(rows: Iterable[Sequence[object]], *, semicolons: bool) -> str:
    written = io.StringIO()
    writer = csv.writer(written, delimiter=";" if semicolons else ",")
    other = "," if semicolons else ";"
    cells = ([_as_text(one, other) if isinstance(one, str) else one for one in row] for row in rows)
    writer.writerows(map(_with_commas, cells) if semicolons else cells)
    return written.getvalue()


def _with_commas(row: Sequence[object]) -> list[object]:
    return [str(one).replace(".", ",") if isinstance(one, float) else one for one in row]


@lru_cache(maxsize=1024)
def _as_text(value: str, other_delimiter: str) -> str:
    """A spreadsheet that splits on the other sign would start a new cell, and so a formula, after one."""
    return re.sub(f"(^|{other_delimiter}){_FORMULA}", r"\1'", value)
