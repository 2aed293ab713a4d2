"""A class's names and titles, as a spreadsheet saves them."""

import csv
import io
import re
import unicodedata

from seabattle_errors import InputError
from seabattle_protocol.names import check_name, check_title

ROSTER_BOTS = 1024
_NAME_HEADINGS = ("name", "bot", "bot name", "login", "имя", "бот", "логин")
_TITLE_HEADINGS = ("title", "display name", "full name", "название", "заголовок", "фио")


def parse_roster(text: str) -> dict[str, str | None]:
    rows = _rows(text)
    name_at, title_at, width = 0, 1, 2
    for place, (_, cells) in enumerate(rows[:10]):
        headings = [cell.lower() for cell in cells]
        named = [at for at, heading in enumerate(headings) if heading in _NAME_HEADINGS]
        titled = [at for at, heading in enumerate(headings) if heading in _TITLE_HEADINGS]
        # A bot may well be called `bot`, so on its own only `name` is a heading.
        if named and (titled or (place == 0 and headings[named[0]] != "bot")):
            name_at, width, rows = named[0], len(cells), rows[place + 1 :]
            title_at = titled[0] if titled else 1 - name_at if width == 2 else width
            break
    if not 0 < len(rows) <= ROSTER_BOTS:
        raise InputError(f"line 1: a roster has 1 to {ROSTER_BOTS:,} bots, and this one has {len(rows):,}")
    roster: dict[str, str | None] = {}
    for line, cells in rows:
        name, title = (cells[at] if at < len(cells) else "" for at in (name_at, title_at))
        try:
            if len(cells) > width:
                raise InputError(
                    f"there are {len(cells)} columns, not {width}; quote a title that has a comma"
                )
            check_name(name := name.lower())
            check_title(title)
            if name in roster:
                raise InputError(f"{name} is listed twice")
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        roster[name] = title or None
    return roster


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The rows that are not empty, with their line numbers."""
    if hint := re.match(r'\s*"?sep=([,;\t|])"?[ \t]*$', text, re.IGNORECASE | re.MULTILINE):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        # A name holds none of these, so the first on each line is the delimiter.
        firsts = re.findall(r"^[^,;\t\n]*([,;\t])", text, re.MULTILINE)
        delimiter = max(",;\t", key=firsts.count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for row in reader:
            if any(cell.count("\n") and delimiter in cell.partition("\n")[2] for cell in row):
                raise csv.Error("a quote is opened and not closed on its line")
            cells = [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("#"):
                rows.append((reader.line_num, cells))
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}") from None
    return rows
