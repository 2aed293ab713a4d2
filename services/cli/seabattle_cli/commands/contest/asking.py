"""What keeps an act from being a surprise: whose contest it is, and the question before a loss."""

import sys
from collections.abc import Callable, Sequence
from typing import Annotated

from typer import Option

from seabattle_accounts.registry import of_every_kind
from seabattle_arena.arena import Arena
from seabattle_competition.events import MAIN
from seabattle_contest.accounts import everybody
from seabattle_contest.acting import GradeChange
from seabattle_contest.assignments import list_contests
from seabattle_contest.teams import list_teams
from seabattle_errors import InputError

from ...arenas import has_own_contest
from ...output import agrees, is_at_terminal, plain, points_text, some_of

NoQuestions = Annotated[bool, Option("--yes", help="Ask nothing at a terminal.")]


def note(text: str) -> None:
    print(plain(text), file=sys.stderr, flush=True)


async def note_other_contests(arena: Arena, named: str | None, taken: str, *, asks: bool = False) -> None:
    """Say so if `main` is taken for want of a name, while there are others.

    With `asks` it is a question at a terminal, unless `main` has accounts.
    """
    if named is None and taken == MAIN and not has_own_contest():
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


async def people_called(arena: Arena, contest: str) -> Callable[[str], str]:
    """Give a function that names an account as the staff know it, such as `Ada Quill (brisk-otter)`."""
    known = {one.name: one.full_name or one.login for one in of_every_kind(await everybody(arena, contest))}
    known |= {one.name: one.label for one in await list_teams(arena, contest)}
    return lambda name: name if known.get(name) in (None, name) else f"{known[name]} ({name})"


def grades_in_words(grades: Sequence[GradeChange], called: Callable[[str], str]) -> list[str]:
    return [
        f"  {called(one.account)}, {one.assignment}: {points_text(one.before) or 'not final'} → "
        f"{points_text(one.after) or 'to be graded'}"
        for one in grades
    ]
