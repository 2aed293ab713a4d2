"""`audit export` and `audit key`."""

import sys

from seabattle_readmodel.histories import export, find_stream
from seabattle_store import keys

from ..wiring import open_arena


async def print_export(name: str) -> None:
    async with open_arena() as arena:
        stream = await find_stream(arena.database, name)
        async for lines in export(arena.database, stream):
            sys.stdout.buffer.write(lines)
    if stream.open:
        print(f"{name} is not over, so this export has no receipt and will not verify.", file=sys.stderr)


async def print_keys() -> None:
    async with open_arena() as arena:
        print("\n".join(await arena.database.read(keys.newest_first) or [arena.settings.signer().key]))
