"""`contest sign-up`: the link with which students make their own accounts."""

import sys
from typing import Annotated

from typer import Option

from seabattle_contest.sign_up import NewLink, renew_link, revoke_link
from seabattle_contest.students import contest_meant
from seabattle_errors import InputError

from ...arenas import chosen_arena
from ...options import (
    ArenaUrl,
    Commands,
    Json,
)
from ...output import count, print_json
from .asking import note_other_contests
from .options import Contest

app = Commands()


@app.command("sign-up")
async def sign_up(
    places: Annotated[
        int | None, Option(metavar="N", help="The accounts that it can make; 200 unless set.")
    ] = None,
    revoke: Annotated[bool, Option("--revoke", help="Leave no link that works.")] = False,
    contest: Contest = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Print a new link with which students make their own accounts. The one before it stops working."""
    if revoke and places is not None:
        raise InputError("give either --places, or --revoke")
    async with chosen_arena() as arena:
        joins = (await contest_meant(arena, contest)).name
        await note_other_contests(arena, contest, joins, asks=True)
        if revoke:
            await revoke_link(arena, contest)
            print("{}" if as_json else "No sign-up link works now. The accounts that were made stay.")
            return
        link = await renew_link(arena, NewLink() if places is None else NewLink(places), contest)
        url = link.url(arena.web_address)
    if as_json:
        print_json(vars(link) | {"url": url, "contest": joins})
    else:
        print(url, flush=True)
        print(
            f"Whoever has this link can make an account in {joins}. It has {count(link.places, 'place')}.",
            file=sys.stderr,
        )
