"""Tables that only their headings explain, written again in a form that needs none."""

import csv
import re
from collections import Counter

from seabattle_engine import Ruleset, cell_name

from .records import axis_of

_YES = frozenset({"1", "1.0", "true", "yes", "y", "t", "да", "истина"})
_NO = frozenset({"0", "0.0", "false", "no", "n", "f", "нет", "ложь", ""})
_DIRECTION = re.compile(r"(?:is[_ ]?)?(?:(h)oriz(?:ontal)?|(v)ert(?:ical)?)")
_NUMBERED = re.compile(r"([^\W\d_])([0-9]{1,2})")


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
