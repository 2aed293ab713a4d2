"""Runs a command, and turns what we expect to go wrong into one message."""

import io
import os
import sys


class InputError(ValueError):
    """What the user gave cannot be used."""


class CommandError(Exception):
    """The command could not be carried out."""


def main() -> None:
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
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        elif type(error).__module__.startswith("seabattle_"):
            message = str(error)
        else:
            raise
        shown = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in message)
        print(f"seabattle: {shown}", file=sys.stderr)
        sys.exit(2 if isinstance(error, ValueError) else 1)
