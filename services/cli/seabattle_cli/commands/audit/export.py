"""`audit export` and `audit key`."""

import sys
from typing import Annotated

from typer import Option

from seabattle_arena import reading
from seabattle_contest.assignments import list_contests
from seabattle_errors import CommandError, NotFoundError

from ...arenas import chosen_arena
from ...exports import print_contest
from ...home_lock import served_url
from ...options import ArenaUrl, Commands, Id
from ...output import warn
from ...settings import read_settings
from ...wiring import WiredArena

_END_BYTES = 64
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
        if proofs and isinstance(arena, WiredArena) and not served_url(arena.home):
            await arena.update_public_log()
        end = b""
        async for lines in await reading.export(arena, name, proofs):
            sys.stdout.buffer.write(lines)
            end = (end + lines)[-_END_BYTES:]
    # An open ladder is signed as it goes.
    if stream.open and not end.endswith(b'"type":"ladder_signed"}\n'):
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
