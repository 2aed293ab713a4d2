"""The options that the `contest` commands share."""

from typing import Annotated

from typer import Argument, Option

from ...options import tidied

Name = Annotated[
    str, Argument(metavar="NAME", help="An account's name, its owner's login, or a team's label.")
]
Contest = Annotated[
    str | None,
    Option(
        metavar="NAME", callback=tidied, help="Unless set, the only contest that has accounts, or else main."
    ),
]
NextAssignment = Annotated[
    str | None, Option(metavar="NAME", callback=tidied, help="Unless set, the assignment that is due next.")
]
AnyAssignment = Annotated[str | None, Option(metavar="NAME", callback=tidied, help="Only this assignment.")]
Ladder = Annotated[
    str | None, Option(metavar="NAME", callback=tidied, help="Add each student's rating on this ladder.")
]
Tournament = Annotated[
    str | None, Option(metavar="ID", callback=tidied, help="Add each student's place in this tournament.")
]
Reason = Annotated[
    str | None, Option(metavar="TEXT", help="Why, for the history. Only the staff can read it.")
]
