"""Boards in the terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from seabattle_engine import LATIN, Board, Ruleset, board_rows

_STYLES = {
    ".": "dim",
    "o": "cyan",
    "?": "cyan",
    "x": "bold red",
    "#": "red",
    "S": "bold blue",
    "!": "bold red",
    "0": "cyan",
    **dict.fromkeys("123456789+", "bold red"),
}


def counted_rows(rules: Ruleset, board: Board) -> list[str]:
    """`board_rows`, with the count of a cell's salvo in place of `?`. A count of two digits is `+`."""
    counts = {cell: str(s.hits) if s.hits < 10 else "+" for s in board.salvos for cell in s.cells}
    return [
        "".join(counts[x, y] if mark == "?" else mark for x, mark in enumerate(row))
        for y, row in enumerate(board_rows(rules, board))
    ]


def board_lines(rules: Ruleset, rows: Sequence[str], caption: str = "", letters: str = LATIN) -> list[Text]:
    shores = {x0 for x0, _, _, _ in rules.zones.values() if x0}
    lines = [Text(caption, "bold")] if caption else []
    lines.append(Text("   " + "".join(f" {letter}" for letter in letters[: rules.width])))
    for y, row in enumerate(rows, 1):
        lines.append(line := Text(f"{y:>2} "))
        for x, mark in enumerate(row):
            line.append("|" if x in shores else " ", "yellow").append(mark, _STYLES[mark])
    return lines


def print_boards(*boards: list[Text]) -> None:
    """Side by side where they fit."""
    console, width = Console(highlight=False), max(len(line) for board in boards for line in board) + 4
    if width * len(boards) - 4 > console.width:
        boards = ([line for board in boards for line in (*board, Text())][:-1],)
    for parts in zip_longest(*boards, fillvalue=Text()):
        line = Text().join(part + " " * (width - len(part)) for part in parts)
        line.rstrip()
        console.print(line, soft_wrap=True)
