"""The `seabattle` command: the only place that wires the libraries and services together."""

import gc
import io
import os
import sys
from typing import NoReturn

from seabattle_errors import NotFoundError, SeabattleError, codes_of


def main() -> None:
    """Run a command, and turn what we expect to go wrong into one message."""
    gc.set_threshold(200_000)  # Imports make many objects, and no garbage.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]  # httpx's own command is slow to load.
    from .commands import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="seabattle")
    except Exception as failure:
        error: BaseException = failure
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, BrokenPipeError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            sys.exit(141)
        if isinstance(error, OSError):
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
        if isinstance(error, SeabattleError):
            see = f"; see `{error.see}`" if isinstance(error, NotFoundError) and error.see else ""
            _fail(f"{error}{see}", codes_of(error).exit_code)
        raise
    finally:
        gc.freeze()  # Or the interpreter would look through every object as it exits.


def _fail(message: str, exit_code: int) -> NoReturn:
    shown = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in message)
    print(f"seabattle: {shown}", file=sys.stderr)
    sys.exit(exit_code)
