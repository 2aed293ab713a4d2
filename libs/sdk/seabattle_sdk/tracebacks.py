"""Python's tracebacks as a bot's author needs them: without the frames of the SDK that called her code."""

import linecache
import os
import traceback
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from traceback import FrameSummary, StackSummary, TracebackException
from types import FrameType

LATE_HERE = "The time for this move ran out here."
# The ending of a file that was made of a notebook's cells, and the start of the line above each cell.
FROM_NOTEBOOK, CELL_MARK = ".ipynb.py", "# %% cell "

# A name such as <frozen runpy> or <string> is no file that she could open.
_OURS = (f"{Path(__file__).parent}{os.sep}", "<")


def described(error: BaseException, method: object = None) -> str:
    """Give an error's traceback, with those of the errors that led to it.

    One about what a `method` returned has no frame of the bot's, so it gets that method's first line.
    """
    whole = TracebackException.from_exception(error)
    parts = [whole]
    for part in parts:
        part.stack = _theirs(part.stack)
        if getattr(part, "filename", None):  # A syntax error's.
            part.msg = f"{part.msg}{_in_cell(part.filename, int(part.lineno or 0))}"
            part.filename = _short(part.filename)
        parts += filter(None, (part.__cause__, part.__context__, *(part.exceptions or ())))
    if code := getattr(method, "__code__", None):
        first_line = _theirs([FrameSummary(code.co_filename, code.co_firstlineno, code.co_name)])
        whole.stack = whole.stack or first_line
    return "".join(whole.format())


def stack_at(frame: FrameType | None) -> str:
    """Give the calls that led to a frame. It is empty if the bot's own code is not running."""
    return "".join(_theirs(traceback.extract_stack(frame)).format())


def _theirs(frames: Iterable[FrameSummary]) -> StackSummary:
    kept = StackSummary(frame for frame in frames if not frame.filename.startswith(_OURS))
    for frame in kept:
        frame.name += _in_cell(frame.filename, frame.lineno or 0)
        frame.filename = _short(frame.filename)
    return kept


def _in_cell(path: str, line: int) -> str:
    above = linecache.getlines(path)[:line] if path.endswith(FROM_NOTEBOOK) else []
    for back, text in enumerate(reversed(above)):
        if text.startswith(CELL_MARK):
            return f" (cell {text.removeprefix(CELL_MARK).strip()}, line {back})"
    return ""


def _short(path: str) -> str:
    with suppress(OSError):
        return path.removeprefix(f"{Path.cwd()}{os.sep}")
    return path
