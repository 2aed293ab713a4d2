"""What the commands for hand-ins share: their options, the question before a ruling, and their wording."""

from typing import Annotated

from typer import Argument, Option

from seabattle_arena.arena import RemoteArena
from seabattle_competition.events import MAIN
from seabattle_contest.coursework import OwnAssignment
from seabattle_contest.uploads import (
    Purpose,
    points_at_stake,
)
from seabattle_store.versions import Version

from ...options import (
    tidied,
)
from ...output import plain, short_hash, some_of
from ..contest.asking import go_ahead
from .previews import preview_lines

Account = Annotated[
    str | None, Option("--as", metavar="NAME", help="The account, if it is not the one in the arena's URL.")
]

Wanted = Annotated[str, Argument(metavar="VERSION", help="Its number, or its hash or the start of that.")]

ForAssignment = Annotated[
    str | None,
    Option(
        "--assignment",
        metavar="NAME",
        callback=tidied,
        help="The one that is due next unless set. The staff may name one that has closed.",
    ),
]


async def agree_to_ruling(arena: RemoteArena, bots: list[str], purpose: Purpose, *, yes: bool) -> None:
    if at_stake := await points_at_stake(arena, bots, purpose):
        each = [
            f"{bot} in {own.name}" + ("" if own.points is None else f" ({own.points:g})")
            for bot, own in at_stake.items()
        ]
        go_ahead(
            [f"This is a ruling. It takes back the points of {some_of(each)}, to grade them again."], yes=yes
        )


def label_of(version: Version) -> str:
    return f"Version {version.number} ({short_hash(version.version)})"


def print_log(log: str) -> None:
    for line in log.splitlines():
        print(plain(line.expandtabs()), flush=True)


def show_preview(version: Version, own: OwnAssignment | None) -> None:
    """`own` is the assignment for which it counts. A bare `main` needs no word."""
    if own is None or (own.name == MAIN and not own.rules and version.chosen):
        return
    print(f"Version {version.number} counts for {own.name}.")
    for line in preview_lines(own):
        print(plain(f"  {line}"))
    if own.previewing:
        print("Its preview is not ready yet. For that: seabattle bot assignments")


def show_absences(version: Version) -> None:
    for one in version.stays_off:
        if one.check:
            said = f"stays off the ladder {one.ladder}. Under {one.check.rules}, {one.check.problem}"
        else:
            said = f"waits to be checked for the ladder {one.ladder}, and joins it if it passes"
        instead = f" Version {one.instead} plays there." if one.instead else ""
        print(plain(f"Version {version.number} {said.rstrip('.')}.{instead}"))
