"""`audit export` and `audit key`."""

import sys

from seabattle_errors import CommandError

from ..arenas import chosen_arena
from ..settings import read_settings
from ..views.output import warn

_END_BYTES = 64
_ANOTHER = "For another arena's key, give --arena URL."


async def print_export(name: str, *, proofs: bool) -> None:
    async with chosen_arena() as arena:
        stream = await arena.stream(name)
        end = b""
        async for lines in await arena.export(stream, proofs=proofs):
            sys.stdout.buffer.write(lines)
            end = (end + lines)[-_END_BYTES:]
    # An open ladder is signed as it goes.
    if stream.open and not end.endswith(b'"type":"ladder_signed"}\n'):
        print(f"{name} is not over, so this export has no receipt and will not verify.", file=sys.stderr)


async def print_keys() -> None:
    async with chosen_arena() as arena:
        keys, settings = await arena.keys(), read_settings()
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
