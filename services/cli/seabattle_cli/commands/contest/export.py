"""`contest export`."""

from typing import Annotated

from typer import Option

from ...arenas import chosen_arena, public_contest
from ...exports import print_contest
from ...options import ArenaUrl, Commands
from .asking import note_other_contests
from .options import Contest

app = Commands()


@app.command()
async def export(
    contest: Contest = None,
    proofs: Annotated[bool, Option(help="Add proofs that it is in the public log.")] = True,
    _: ArenaUrl = None,
) -> None:
    """Print a contest's history and graded games as JSON Lines, for `audit verify`."""
    async with chosen_arena() as arena:
        await note_other_contests(arena, contest, meant := await public_contest(arena, contest))
        await print_contest(arena, meant, proofs=proofs)
