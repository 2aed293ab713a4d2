"""Questions, which are asked only at a terminal."""

import sys

from seabattle_errors import InputError


def is_at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes", "д", "да")


def confirm(consequence: str, *, yes: bool) -> None:
    """Go on only with --yes, or with a yes at the terminal."""
    if yes:
        return
    if not is_at_terminal():
        raise InputError(f"nothing was changed. {consequence}. To go ahead, add --yes")
    if not agrees(f"{consequence}. Go ahead?"):
        raise InputError("nothing was changed")
