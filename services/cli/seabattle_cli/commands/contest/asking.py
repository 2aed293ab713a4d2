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


async def note_other_contests(arena: Arena, named: str | None, taken: str) -> None:
    """Say so if `main` is taken for want of a name, while there are others."""
    if named is None and taken == MAIN:
        others = [one.name for one in (await list_contests(arena)).contests if one.name != MAIN]
        if others:
            note(f"This is the contest {MAIN}. For {some_of(others)}, add --contest NAME.")


def go_ahead(losses: Sequence[str], *, yes: bool) -> None:
    """Say what will be lost. At a terminal, go on only with a yes."""
    for loss in losses:
        note(loss)
    if losses and not yes and is_at_terminal() and not agrees("Go ahead?"):
        raise InputError("nothing was changed")
