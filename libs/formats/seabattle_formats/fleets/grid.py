"""A fleet as a drawn grid."""

import csv
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from seabattle_engine import CYRILLIC, LATIN, Fault, Fleet, Ruleset, UnreadableError, check_fleet
from seabattle_engine.masks import bit, cells_of, joined_parts

from .letters import check_alphabet

WATER = frozenset(".-0□_~·•○◦⬜☐oOоО") | {""}
_BORDER = re.compile(r"[-+=|:\s]*(?:[+=:]|\|--)[-+=|:\s]*|[\s─-╿]*[─═━][\s─-╿]*|\s*```.*")
_WORD = re.compile(r"([^\W\d_])(?!\1)([^\W\d_])(?!\2)[^\W\d_]")
_ALPHABETS = (LATIN, CYRILLIC, "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШ", "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩ")
_DECKS = frozenset("#X1*■█▪●⬛☒×✕+@")


class Row(NamedTuple):
    line: int
    marks: list[str]


def grid_rows(text: str, rules: Ruleset) -> list[Row]:
    """The marks of each row, without labels. Their numbers are not checked here."""
    lines = [
        (number, re.sub("[│║┃]", "|", line).replace("\ufe0f", ""))
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(" ") and not _BORDER.fullmatch(line)
    ]
    fields = {
        mark: sum(line.count(mark) >= max(1, rules.width // 2) for _, line in lines) for mark in ",;|\t"
    }
    delimiter = max(fields, key=lambda mark: fields[mark])
    if fields[delimiter] >= max(1, rules.height // 4):
        return _fielded(lines, delimiter, rules)
    return _drawn(lines, rules)


def _is_header(line: int, labels: str, width: int) -> bool:
    numbers = ["".join(map(str, range(first, first + width))) for first in (0, 1)]
    if width >= 3 and labels in (*numbers, ("1234567890" * 3)[:width], ("0123456789" * 3)[:width]):
        return True
    upper = labels.upper()
    agreeing = sum(any(letter == known[x : x + 1] for known in _ALPHABETS) for x, letter in enumerate(upper))
    if not upper.isalpha() or len(set(upper)) < len(upper) - 1 or agreeing < max(2, len(upper) * 0.6):
        return False
    check_alphabet((letter, f"line {line}, column {x}") for x, letter in enumerate(labels, 1))
    expected = (LATIN if upper[0] in LATIN else CYRILLIC)[:width]
    if upper != expected:
        raise UnreadableError(
            f"line {line}: the columns must be {' '.join(expected)}, not {' '.join(labels[:30])}"
        )
    return True


def _label_runs(rows: int) -> list[list[str]]:
    counted = [[form.format(first + y) for y in range(rows)] for first in (1, 0) for form in ("{}", "{:02}")]
    return [*counted, *([*letters[:rows]] for letters in (LATIN, CYRILLIC) if rows <= len(letters))]


def _drawn(lines: list[tuple[int, str]], rules: Ruleset) -> list[Row]:
    """One character a cell, with or without spaces."""
    squeezed = [(number, re.sub(r"[\s|\[\],;\"']", "", line)) for number, line in lines]
    squeezed = [
        (number, line) for number, line in squeezed if line and not _is_header(number, line, rules.width)
    ]
    seen = Counter(mark for _, line in squeezed for mark in set(line) & WATER)
    total = Counter("".join(line for _, line in squeezed))
    water = max(seen, key=lambda mark: (seen[mark], total[mark]), default="")

    def is_row(line: str) -> bool:
        if water and line.count(water) * 3 >= len(line) > 2:
            return True
        return rules.width <= len(line) <= rules.width + 4 and not _WORD.search(line)

    if water != "-":
        squeezed = [(number, line) for number, line in squeezed if line.strip("-")]
    places = [place for place, (_, line) in enumerate(squeezed) if is_row(line)]
    rows = squeezed[places[0] : places[-1] + 1] if places else []
    for labels in _label_runs(len(rows)):
        labelled = list(zip(labels, rows, strict=True))
        if all(line.upper().startswith(label) for label, (_, line) in labelled):
            if all(len(line) == rules.width for _, line in rows):
                break
            return [Row(number, _unlabelled(line, label, rules.width)) for label, (number, line) in labelled]
    return [Row(number, [*line]) for number, line in rows]


def _unlabelled(line: str, label: str, width: int) -> list[str]:
    """A label may be followed by `)` or `:`, and may stand again at the row's end."""
    marks = line[len(label) :].lstrip("):")
    return [*marks[:width]] if marks[width:].upper() == label else [*marks]


def _fielded(lines: list[tuple[int, str]], delimiter: str, rules: Ruleset) -> list[Row]:
    """One field a cell, as a spreadsheet saves it."""
    rows, titled, left = list[Row](), False, None
    for number, line in lines:
        if delimiter == "|":
            line = line.strip().removeprefix("|")
        marks = [
            re.sub(r"(?<=\d)[.,]0+$", "", field.strip(" \t'[]"))  # A data frame writes 1 as 1.0.
            for field in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        ]
        if _is_header(number, "".join(marks), rules.width):
            if left is not None or len(rows) >= rules.height:
                break  # The letters again, under the grid.
            rows, titled, left = [], False, next(x for x, mark in enumerate(marks) if mark)
        elif not any(len(mark) > 2 for mark in marks):
            rows.append(Row(number, marks))
        elif sum(any(row.marks) for row in rows) >= rules.height or (rows and number == lines[-1][0]):
            break  # A note under the grid.
        elif any(any(row.marks) for row in rows) or (left is not None and sum(map(bool, marks)) > 1):
            raise UnreadableError(f"line {number}: {max(marks, key=len)[:20]!r} is not the mark of one cell")
        else:
            rows, titled = [], True
    if labelled := _labelled(rows, rules):
        return labelled
    explicit = sum(mark != "" and mark in WATER for row in rows for mark in row.marks) > rules.decks
    if explicit:
        rows = [row for row in rows if any(row.marks)]
        left = min(next(x for x, mark in enumerate(row.marks) if mark) for row in rows)
        return [Row(row.line, _trimmed(row.marks[left:], rules.width)) for row in rows]
    if left == 1 and any(row.marks[:1] != [""] for row in rows):
        raise UnreadableError("the rows must be labelled 1, 2, 3 and so on, or not at all")
    return _sparse([Row(row.line, row.marks[left or 0 :]) for row in rows], rules, titled=titled)


def _trimmed(marks: list[str], width: int) -> list[str]:
    return marks[:width] if not any(marks[width:]) else marks


def _padded(row: Row, width: int) -> Row:
    return Row(row.line, _trimmed(row.marks + [""] * width, width))


def _labelled(rows: list[Row], rules: Ruleset) -> list[Row]:
    left = min((x for row in rows for x, mark in enumerate(row.marks) if mark), default=0)
    filled = [row for row in rows if any(row.marks)]
    labels = ["".join(row.marks[left : left + 1]).upper().rstrip(".)") for row in filled]
    if len(filled) < min(3, rules.height) or labels not in _label_runs(len(filled)):
        return []
    if rules.height < 3 and all(len(_trimmed(row.marks, rules.width)) <= rules.width for row in filled):
        return []
    found = []
    for label, (line, marks) in zip(labels, filled, strict=True):
        marks = marks[left + 1 :]
        found.append(Row(line, marks[: rules.width] if marks[rules.width :] == [label] else marks))
    sparse = any("" in row.marks[: rules.width] for row in found)
    return [
        _padded(row, rules.width) if sparse else Row(row.line, _trimmed(row.marks, rules.width))
        for row in found
    ]


def _sparse(rows: list[Row], rules: Ruleset, *, titled: bool) -> list[Row]:
    """Water is an empty field here, and a spreadsheet leaves out the empty rows and columns at the end."""
    used = [place for place, row in enumerate(rows) if any(row.marks)]
    if not used:
        return []
    latest, earliest = used[0], max(0, used[-1] + 1 - rules.height)
    if len(rows) == rules.height or (not titled and not earliest):
        latest = earliest
    if earliest < latest and used[-1] + 1 < len(rows):
        latest = min(latest, max(earliest, len(rows) - rules.height))
    if earliest < latest:
        raise UnreadableError(
            f"line {rows[0].line} is empty, and may be the first row or a gap above the grid; "
            "number the rows, or mark water with a dot"
        )
    rows = rows[min(earliest, latest) : used[-1] + 1]
    return [_padded(row, rules.width) for row in rows + [Row(0, [])] * (rules.height - len(rows))]


def parse_grid(text: str, rules: Ruleset) -> Fleet:
    try:
        rows = grid_rows(text, rules)
    except csv.Error as error:
        raise UnreadableError(str(error)) from None
    _check_size(rows, rules)
    corners = any(squadron.shape == "dutchman" for squadron in rules.fleet)
    decks = _decks(rows, rules)
    units = sorted(unit for mask in decks.values() for unit in joined_parts(mask, corners=corners))
    fleet = tuple(tuple(cells_of(unit)) for unit in units)
    wanted = sum(squadron.count for squadron in rules.fleet)
    if rules.touching == "anywhere" and len(fleet) < wanted and sum(map(len, fleet)) == rules.decks:
        try:
            check_fleet(rules, fleet)
        except Fault:
            raise UnreadableError(
                "ships may touch under these rules, so the grid does not show where each one ends; "
                "give ships that touch different marks, such as A and B"
            ) from None
    return fleet


def _check_size(rows: list[Row], rules: Ruleset) -> None:
    size = f"the board of {rules.name} is {rules.width}×{rules.height}"
    if not rows:
        raise UnreadableError(
            f"it has no grid and no list of units like a1-a4, nor a table of cells or ends; {size}"
        )
    for row in rows:
        if len(row.marks) != rules.width:
            cells = len("".join(mark or " " for mark in row.marks).rstrip())
            raise UnreadableError(f"line {row.line} has {cells} cell{'s' * (cells != 1)}, but {size}")
    if len(rows) != rules.height:
        raise UnreadableError(f"the grid that starts on line {rows[0].line} has {len(rows)} rows, but {size}")


def _decks(rows: list[Row], rules: Ruleset) -> dict[str, int]:
    """The cells of each mark that stands for a deck."""
    marks = Counter(mark for row in rows for mark in row.marks)
    water = WATER
    if marks.keys() <= WATER and len(marks) == 2:
        water = frozenset([marks.most_common(1)[0][0]])  # Ships drawn as O on dots.
    decks: defaultdict[str, int] = defaultdict(int)
    for y, row in enumerate(rows):
        for x, written in enumerate(row.marks):
            if written in water:
                continue
            mark = written.upper().replace("Х", "X")
            if not (mark in _DECKS or mark.isalnum() or written in WATER):
                where = f"line {row.line}, column {x + 1}"
                raise UnreadableError(f"{where}: {written!r} is neither water nor a deck; draw with . and #")
            # Where ships cannot touch, a change of mark says nothing.
            decks["#" if rules.touching != "anywhere" and mark in _DECKS else mark] |= bit((x, y))
    return decks
