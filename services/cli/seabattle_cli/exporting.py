"""`audit export` and `audit key`."""

import sys

from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_store import keys, log
from seabattle_store.export import game_lines, tournament_lines

from .wiring import open_arena


async def print_export(name: str) -> None:
    async with open_arena() as arena:
        database = arena.database
        stream = (
            (await database.read(log.find, [name])).get(name) if names.STREAM_ID.fullmatch(name) else None
        )
        if stream is None:
            raise InputError(
                f"there is no game or tournament {name[:100]!r}; see `seabattle tournament list`"
            )
        if stream.is_game:
            sys.stdout.buffer.write(game_lines((await database.read(log.histories, [name]))[name]))
        else:
            async for lines in tournament_lines(database, name):
                sys.stdout.buffer.write(lines)
    if stream.open:
        print(f"{name} is not over, so this export has no receipt and will not verify.", file=sys.stderr)


async def print_keys() -> None:
    async with open_arena() as arena:
        print("\n".join(await arena.database.read(keys.newest_first) or [arena.settings.signer().key]))
