"""The options that the `contest` commands share."""

from typing import Annotated

from typer import Option

from ...options import (
    tidied,
)

Ladder = Annotated[
    str | None, Option(metavar="NAME", callback=tidied, help="Add each student's rating on this ladder.")
]
Tournament = Annotated[
    str | None, Option(metavar="ID", callback=tidied, help="Add each student's place in this tournament.")
]
