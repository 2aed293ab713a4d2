"""What keeps an act from being a surprise: whose contest it is, and the question before a loss."""

import sys
from collections.abc import Sequence
from typing import Annotated

from typer import Option

from seabattle_arena.arena import Arena
from seabattle_competition.events import MAIN
from seabattle_contest.assignments import list_contests
from seabattle_errors import InputError

from ...output import agrees, is_at_terminal, plain, some_of

NoQuestions = Annotated[bool, Option("--yes", help="Ask nothing at a terminal.")]


def note(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


async def note_other_contests(arena: Arena, named: str | None, taken: str, *, asks: bool = False) -> None:
    """Say so if `main` is taken for want of a name, while there are others.

    With `asks` it is a question at a terminal, unless `main` has accounts.
    """
    if named is None and taken == MAIN:
        every = {one.name: one.accounts for one in (await list_contests(arena)).contests}
        if others := [name for name in every if name != MAIN]:
            said = f"This is the contest {MAIN}. For {some_of(others)}, add --contest NAME."
            go_ahead([said], yes=not asks or every[MAIN] > 0)


def go_ahead(losses: Sequence[str], *, yes: bool) -> None:
    """Say what will be lost. At a terminal, go on only with a yes."""
    for loss in losses:
        note(loss)
    if losses:
        ask_at_terminal(yes=yes)


def ask_at_terminal(*, yes: bool) -> None:
    if not yes and is_at_terminal() and not agrees("Go ahead?"):
        raise InputError("nothing was changed")
