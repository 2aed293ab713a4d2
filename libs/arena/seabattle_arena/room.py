"""What takes the room on an arena's disk, and how long the disk will last."""

import asyncio
from dataclasses import dataclass
from typing import Literal, TypeAlias

from seabattle_store import tables, usage
from seabattle_store.packer import games_left

from .arena import LocalArena
from .use_cases import use_case

PartName: TypeAlias = Literal[
    "packed", "unpacked", "public_log", "lists", "hand_ins", "bot_logs", "other", "free_pages", "write_ahead",
    "runs", "builds",
]  # fmt: skip

_TABLES: dict[PartName, tuple[object, ...]] = {
    "packed": (tables.packs, tables.streams),
    "unpacked": (tables.events,),
    "public_log": (tables.public_leaves, tables.public_tiles),
    "lists": (tables.games, tables.tournaments, tables.records, tables.meetings, tables.ladder_meetings),
    "hand_ins": (tables.archives, tables.versions, tables.choices, *tables.DRAFT_TABLES),
    "bot_logs": (tables.bot_logs,),
}
_GROWING_WITH_GAMES: tuple[PartName, ...] = ("packed", "public_log", "lists")
# Fast play needs this much beside the packs: for rows, and for the write-ahead log.
_WORKING_PARTS: tuple[PartName, ...] = ("unpacked", "free_pages", "write_ahead")
_EMBEDDED_WORKING_BYTES, _WORKING_BYTES = 150_000_000, 1_500_000_000
_FOLDERS: tuple[PartName, ...] = ("runs", "builds")


@dataclass
class Part:
    name: PartName
    bytes: int


@dataclass
class Usage:
    """`parts` are the database's, and the folders `runs` and `builds` in the arena's home, largest first.

    `bytes_a_day` is what the packed games and the hand-ins of the last 24 hours take. `days_left` is the time
    until the disk has no more than the `working_bytes` that fast play needs. `free_bytes` is null where the
    database's disk cannot be seen, and `days_left` is then null too, as it is when nothing is being added.
    """

    bytes: int
    parts: list[Part]
    packed_games: int
    unpacked_games: int
    games_a_day: int
    bytes_a_day: int
    free_bytes: int | None
    working_bytes: int
    days_left: float | None


@use_case("GET /api/usage", patient=True)
async def show_usage(arena: LocalArena) -> Usage:
    """What takes the room, and how long the disk will last at the pace of the last 24 hours."""
    sizes, pace = await usage.sizes(arena.database), await arena.database.read(usage.pace)
    parts = {name: sum(sizes.tables.get(str(one), 0) for one in some) for name, some in _TABLES.items()}
    growing = sum(parts[name] for name in _GROWING_WITH_GAMES) or sizes.used
    a_day = growing * pace.recent_bytes // max(1, pace.bytes) + pace.recent_hand_in_bytes
    parts["other"] = max(0, sizes.used - sum(parts.values()))
    parts |= {"free_pages": sizes.free_pages, "write_ahead": sizes.write_ahead}
    free = usage.free_bytes(arena.disk_bytes, sizes)
    working = _EMBEDDED_WORKING_BYTES if arena.embedded else _WORKING_BYTES
    for name in _FOLDERS:
        parts[name] = await asyncio.to_thread(usage.bytes_in, arena.home / name)
    return Usage(
        sum(parts.values()),
        sorted((Part(*part) for part in parts.items()), key=lambda part: -part.bytes),
        pace.games,
        await arena.database.read(games_left),
        pace.recent_games,
        a_day,
        free,
        working,
        None if free is None else _days(free + sum(parts[name] for name in _WORKING_PARTS) - working, a_day),
    )


def _days(spare: int, a_day: int) -> float | None:
    return 0 if spare <= 0 else round(spare / a_day, 2) if a_day else None


async def database_bytes(arena: LocalArena) -> int:
    sizes = await usage.sizes(arena.database, by_table=False)
    return sizes.used + sizes.free_pages


async def kept_bytes(arena: LocalArena) -> int:
    """Give about what the database takes with no free room, and no events in rows."""
    sizes = await usage.sizes(arena.database)
    return sizes.used - sizes.tables.get(tables.events.name, 0)
