"""`game export`."""

import sys
from typing import Any

from seabattle_arena.game_export import GameExport
from seabattle_errors import InputError
from seabattle_formats.spreadsheets import csv_lines, csv_of
from seabattle_readmodel.game_tables import TableName

from ..arenas import chosen_arena
from ..views.output import count
from .lists import game_filter, none_fits

_WITHHELD = {
    "games": "so far",
    "shots": "without what would give a fleet away",
    "fleets": "not at all, since fleets are secret until the end",
}


async def print_table(name: str | None, table: TableName, *, own: bool, **typed: Any) -> None:
    wanted = game_filter(**typed)
    if own and (table == "games" or not wanted["bot"]):
        raise InputError("--own needs --bot NAME, and --table shots or fleets")
    async with chosen_arena() as arena:
        export = GameExport(arena, table, wanted, own=own)
        if name is not None:
            await export.narrow_to(name)
        parts = export.parts()
        # The first part settles whether the file needs a mark for other scripts.
        sys.stdout.buffer.write(csv_of([export.columns, *await anext(parts, [])]))
        async for rows in parts:
            sys.stdout.buffer.write(csv_lines(*rows))
    if not export.games:
        print(f"{name} has no such games." if name else none_fits(wanted), file=sys.stderr)
    if export.live:
        print(f"Still in play: {count(export.live, 'game')}, given {_WITHHELD[table]}.", file=sys.stderr)
