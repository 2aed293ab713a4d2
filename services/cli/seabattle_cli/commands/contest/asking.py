"""The question before an act that loses something."""

import sys
from collections.abc import Sequence
from typing import Annotated

from typer import Option

from seabattle_errors import InputError

from ...output import agrees, is_at_terminal, plain

NoQuestions = Annotated[bool, Option("--yes", help="Ask nothing at a terminal.")]


def go_ahead(losses: Sequence[str], *, yes: bool) -> None:
    """Say what will be lost. At a terminal, go on only with a yes."""
    for loss in losses:
        print(plain(loss), file=sys.stderr, flush=True)
    if losses and not yes and is_at_terminal() and not agrees("Go ahead?"):
        raise InputError("nothing was changed")
