"""A fleet as a list of units: `a1-a4`, or `c1 c2 c3`."""

import re
from itertools import pairwise
from typing import NamedTuple

from seabattle_engine import Cell, Fleet, Ruleset, UnreadableError, parse_cell
from seabattle_engine.cells import MAX_SIDE
from seabattle_engine.masks import cells_of, joined_parts, mask_of

from .letters import check_alphabet

_LETTER = r"[^\W\d_]"
_SPELLINGS = (rf"{_LETTER} ?-? ?[0-9]{{1,3}}(?![0-9])", rf"[0-9]{{1,3}} ?-? ?{_LETTER}")
_TO = r" ?(?:-{1,2}|\.\.\.?|…|:) ?"
# What people put before a unit: a bullet, a number, or its name.
_LEAD = re.compile(rf"^(?:[-*•] |[0-9]{{1,2}}[.)] ?)?(?:[^:]{{0,40}}?{_LETTER}{{3}}[^:]{{0,40}}:)?")
_SEPARATORS = ";\t,"


class _Run(NamedTuple):
    """One cell, or a range, as written."""

    ends: list[str]


def _bare(line: str) -> str:
    line = re.sub(" +", " ", re.sub(r"(^|\s)(#|//).*", "", line).replace('"', "").strip())
    return _LEAD.sub("", line).strip(" .")


def _runs(text: str) -> list[_Run] | None:
    """None if the text is not cells and ranges alone."""
    for cell in _SPELLINGS:
        run = rf"{cell}(?:{_TO}{cell})*"
        if not re.sub(run, "", text).strip(" +" + _SEPARATORS):
            return [_Run(re.findall(cell, found)) for found in re.findall(run, text)]
    return None


def looks_like_list(text: str) -> bool:
    lines = [bare for line in text.split("\n") if (bare := _bare(line)).strip(" " + _SEPARATORS)]
    # In a spreadsheet's grid the labels and marks stand in separate fields, and so make no cell.
    return bool(lines) and 2 * sum(bool(_runs(line)) for line in lines) >= len(lines)


def parse_list(text: str, rules: Ruleset) -> Fleet:
    lines: list[tuple[int, str, list[_Run]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        runs = _runs(bare := _bare(line))
        if runs:
            lines.append((number, bare, runs))
        elif runs is None and (lines or re.match(_SPELLINGS[0], bare)):
            raise UnreadableError(f"line {number}: {bare[:40]!r} is not a unit like a1-a4 or c1 c2 c3")
    ends = ((number, end) for number, _, runs in lines for run in runs for end in run.ends)
    check_alphabet((end.strip("0123456789 -"), f"line {number}, in {end}") for number, end in ends)
    units: list[tuple[Cell, ...]] = []
    for number, bare, _ in lines:
        try:
            units += [unit for piece in _pieces(bare, _SEPARATORS) for unit in _units(piece, rules)]
        except UnreadableError as error:
            raise UnreadableError(f"line {number}: {error}") from None
    return tuple(units)


def _pieces(text: str, separators: str) -> list[list[_Run]]:
    """A separator parts units, unless all that it parts are single cells."""
    if not separators:
        return [_runs(text) or []]
    parts = [part for part in text.split(separators[0]) if part.strip()]
    found = [_runs(part) or [] for part in parts]
    if all(len(runs) == 1 and len(runs[0].ends) == 1 for runs in found):
        return [[runs[0] for runs in found]]
    return [piece for part in parts for piece in _pieces(part, separators[1:])]


def _units(runs: list[_Run], rules: Ruleset) -> list[tuple[Cell, ...]]:
    spans = [_cells(run) for run in runs]
    shapes = {squadron.shape for squadron in rules.fleet}
    if shapes == {"line"} and any(len(span) > 1 for span in spans):
        return spans
    cells = [cell for span in spans for cell in span]
    if any(max(cell) >= MAX_SIDE for cell in cells) or (len(set(cells)) < len(cells) == len(spans)):
        return [tuple(cells)]  # For the rules to refuse.
    return [tuple(cells_of(unit)) for unit in joined_parts(mask_of(cells), corners="dutchman" in shapes)]


def _cells(run: _Run) -> tuple[Cell, ...]:
    ends = [parse_cell(end) for end in run.ends]
    cells = ends[:1]
    for (x0, y0), (x1, y1) in pairwise(ends):
        if x0 != x1 and y0 != y1:
            raise UnreadableError(f"the range {'-'.join(run.ends)[:40]} is not along a row or a column")
        steps = max(abs(x1 - x0), abs(y1 - y0))
        cells += [
            (x0 + (x1 - x0) * step // steps, y0 + (y1 - y0) * step // steps) for step in range(1, steps + 1)
        ]
        if len(cells) > MAX_SIDE * MAX_SIDE:
            raise UnreadableError(f"the range {'-'.join(run.ends)[:40]} is longer than any board")
    return tuple(cells)
