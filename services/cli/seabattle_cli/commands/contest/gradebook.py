"""`contest gradebook` and `code`: what a teacher takes away."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seabattle_contest.class_code import everyones_code
from seabattle_contest.class_list import class_list
from seabattle_contest.gradebook import gradebook
from seabattle_errors import InputError

from ...arenas import chosen_arena
from ...options import (
    ArenaUrl,
    Commands,
)
from .options import Ladder, Tournament
from .wording import warn_of_gone

app = Commands()


@app.command()
async def code(
    file: Annotated[Path, Argument(metavar="[FILE]")] = Path("hand-ins.zip"), _: ArenaUrl = None
) -> None:
    """Save everyone's code as of her deadline, as a zip with a folder for each account."""
    try:
        file.touch(0o600, exist_ok=False)  # It has the class's names.
    except FileExistsError:
        raise InputError(f"{file} exists already; name another file") from None
    try:
        with file.open("wb") as written:
            async with chosen_arena() as arena:
                listed = (await class_list(arena)).students
                warn_of_gone([one.name for one in listed if one.hand_in and one.hand_in.gone])
                async for part in await everyones_code(arena):
                    written.write(part)
    except BaseException:
        file.unlink()  # Half a class could be taken for the whole.
        raise
    print(f"Wrote {file}")


@app.command("gradebook")
async def print_gradebook(
    ladder: Ladder = None,
    tournament: Tournament = None,
    semicolons: Annotated[
        bool, Option("--semicolons", help="For a spreadsheet whose language writes a half as 0,5.")
    ] = False,
    _: ArenaUrl = None,
) -> None:
    """Print a CSV row for every student, those who handed in nothing included."""
    async with chosen_arena() as arena:
        listed = await class_list(arena, ladder, tournament)
    sys.stdout.buffer.write(gradebook(listed, None, semicolons=semicolons))
