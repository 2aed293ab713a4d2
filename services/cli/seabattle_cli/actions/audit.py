"""`audit export` and `audit key`."""

import sys

from seabattle_errors import CommandError

from ..arenas import chosen_arena
from ..settings import read_settings

_END_BYTES = 64


async def print_export(name: str) -> None:
    async with chosen_arena() as arena:
        stream = await arena.stream(name)
        end = b""
        async for lines in arena.export(stream):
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
    print("\n".join(keys or [settings.signer().key]))
