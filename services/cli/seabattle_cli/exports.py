"""Prints a contest's export, for `contest export` and `audit export`."""

import sys

from seabattle_arena.arena import Arena
from seabattle_contest.exporting import export_contest
from seabattle_store import contests, keys

from .home_lock import served_url
from .output import warn
from .wiring import WiredArena

_UNSIGNED_END = b'"type":"unsigned"}\n'


async def print_contest(arena: Arena, name: str, *, proofs: bool) -> None:
    """With no director running, an embedded arena signs here, and makes its key if it has never had one."""
    if isinstance(arena, WiredArena) and arena.embedded and not served_url(arena.home):
        if name in await arena.database.read(contests.unsigned):
            known = arena.settings.existing_signer()
            await arena.database.read(keys.check, known.key if known else None)
            arena.settings.signer()
        await arena.update_public_log()
    end = b""
    async for lines in await export_contest(arena, name, proofs):
        sys.stdout.buffer.write(lines)
        end = (end + lines)[-len(_UNSIGNED_END) :]
    if end == _UNSIGNED_END:
        warn(
            f"the last acts of {name} are left out, since they are not signed. See that a director is running"
        )
