"""`audit export` and `audit key`."""

import sys
from typing import Annotated

from typer import Option

from seabattle_arena import reading
from seabattle_contest.assignments import list_contests
from seabattle_errors import CommandError, NotFoundError
from seabattle_readmodel.rulings import contests_ruling_on

from ...arenas import chosen_arena
from ...exports import print_contest
from ...home_lock import served_url
from ...options import ArenaUrl, Commands, Id
from ...output import warn
from ...settings import read_settings
from ...wiring import WiredArena

_LADDER_SIGNED = b'"type":"ladder_signed"}\n'
_ANOTHER = "For another arena's key, give --arena URL."

app = Commands()


@app.command()
async def export(
    name: Id,
    proofs: Annotated[bool, Option("--proofs", help="Add proofs that it is in the public log.")] = False,
    _: ArenaUrl = None,
) -> None:
    """Print a game, a tournament, a ladder or a contest as JSON Lines."""
    async with chosen_arena() as arena:
        try:
            stream = await reading.stream_status(arena, name)
        except NotFoundError:
            if all(one.name != name for one in (await list_contests(arena)).contests):
                raise
            await print_contest(arena, name, proofs=proofs)
            return
        if isinstance(arena, WiredArena) and not served_url(arena.home):
            ruling = await arena.database.read(contests_ruling_on, name)  # It is exported once it is signed.
            if proofs or ruling:
                await arena.update_public_log()
        is_signed, end = False, b""  # An open ladder is signed as it goes.
        async for lines in await reading.export(arena, name, proofs):
            sys.stdout.buffer.write(lines)
            is_signed |= _LADDER_SIGNED in (end := end[-len(_LADDER_SIGNED) :] + lines)
    if stream.open and not is_signed:
        print(f"{name} is not over, so this export has no receipt and will not verify.", file=sys.stderr)


@app.command()
async def key(_: ArenaUrl = None) -> None:
    """Print the arena's public keys, newest first."""
    async with chosen_arena() as arena:
        keys, settings = (await reading.public_keys(arena)).keys, read_settings()
    if not keys and settings.arena_url:
        raise CommandError("that arena has no key yet, since no referee has run")
    if not keys:
        if not (signer := settings.existing_signer()):
            raise CommandError(f"there is no key here, since no arena has run in {settings.home}. {_ANOTHER}")
        warn(f"this key has signed nothing in this arena yet. {_ANOTHER}")
        keys = [signer.key]
    elif arena.embedded:
        print(f"This is the key of the arena in {settings.home}. {_ANOTHER}", file=sys.stderr)
    print("\n".join(keys))
