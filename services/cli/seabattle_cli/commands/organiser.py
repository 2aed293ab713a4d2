"""`organiser token`."""

import sys
from typing import Annotated

from typer import Option

from seabattle_accounts.passwords import worker_token

from ..options import Commands
from ..settings import read_settings

app = Commands()


@app.command()
def token(
    worker: Annotated[bool, Option("--worker", help="A worker's instead, which has far less power.")] = False,
) -> None:
    """Print the token that `--arena` needs, as in http://organiser:TOKEN@HOST:PORT."""
    if (settings := read_settings()).arena_url:
        print(
            "This is this machine's token. For SEABATTLE_ARENA_URL, run this on that arena's.",
            file=sys.stderr,
        )
    elif not (settings.organiser_token or (settings.folder / "organiser.token").exists()):
        print(
            f"{settings.home} had no token yet, so this one is new. An arena elsewhere has another.",
            file=sys.stderr,
        )
    print(worker_token(settings.token()) if worker else settings.token())
