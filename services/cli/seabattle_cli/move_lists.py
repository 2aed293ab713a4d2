"""A hand-in's moves in the terminal, each with what it printed and showed."""

from collections.abc import Iterator

from seabattle_contest.moves import BotStep
from seabattle_engine import LATIN

from .output import plain

_TITLES = {
    "start": "before the first move",
    "unanswered": "the move that it did not make",
    "end": "after the game",
    "whole": "the whole game's log",
}


def step_lines(step: BotStep, move: str | None) -> Iterator[str]:
    """`move` describes the step's event, if it is a move."""
    title = _TITLES.get(step.stage) or f"{step.seq}. {move}"
    yield title if step.ms is None else f"{title} ({step.ms:,} ms)"
    lines = [plain(line.expandtabs()) for line in step.text.removesuffix("\n").split("\n") if step.text]
    lines += [
        "[seabattle] a long log keeps only its start and its end, and text is left out here"
    ] * step.text_is_cut
    lines += ["[seabattle] the log had no room for this move's map"] * step.cells_are_cut
    yield from (f"    {line}" for line in (*lines, *_map_lines(step.cells or [])))


def _map_lines(cells: list[list[float | None]]) -> Iterator[str]:
    if rows := [["." if value is None else f"{value:.4g}" for value in row] for row in cells]:
        width = max(len(text) for row in rows for text in row)
        for label, row in (("", LATIN[: len(rows[0])]), *enumerate(rows, 1)):
            yield f"{label:>2} " + " ".join(text.rjust(width) for text in row)
