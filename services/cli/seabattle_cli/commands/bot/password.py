"""`bot password`: an author changes her own."""

import asyncio
import sys
from urllib.parse import quote

from seabattle_contest.own_password import PasswordChange, change_password, suggest_password
from seabattle_errors import InputError, UnavailableError

from ...arenas import authors_arena
from ...options import ArenaUrl, Commands, Json
from ...output import print_json, warn
from ..contest.asking import NoQuestions, go_ahead

app = Commands()


@app.command()
async def password(yes: NoQuestions = False, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Change your own password for a new one, and print your new URL."""
    async with authors_arena(None) as arena:
        if not (address := arena.api.address).name or arena.is_organisers:
            raise InputError(
                "this changes the password in the arena's URL, which needs your account, as in "
                f"{address.public.url('http', 'NAME:PASSWORD')}. The staff change a student's with "
                "`seabattle bot reset NAME`"
            )
        new = (await suggest_password(arena)).password
        url = address.url("http", f"{quote(address.name, safe='')}:{new}")
        go_ahead(["Your present password will stop working."], yes=yes)
        try:
            await change_password(arena, PasswordChange(address.password, new))
        except (UnavailableError, asyncio.CancelledError):
            warn(f"If your old password no longer works, this is your new URL: {url}")
            raise
    if as_json:
        print_json({"name": address.name, "url": url, "password": new})
    else:
        print(url, flush=True)
        print("This is the only copy of your password. Put it wherever the old URL was.", file=sys.stderr)
