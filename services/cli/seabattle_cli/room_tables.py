"""What `db usage` prints."""

from seabattle_arena.room import PartName, Usage

from .output import count, print_table, size, span

_MEANINGS: dict[PartName, str] = {
    "packed": "packed games and tournaments",
    "unpacked": "unpacked events, and room that they have left",
    "public_log": "the public log",
    "lists": "lists and records",
    "hand_ins": "hand-ins",
    "bot_logs": "hand-ins' logs",
    "other": "the rest of the database",
    "free_pages": "free room inside the database",
    "write_ahead": "the database's write-ahead log",
    "runs": "runs: local bots' logs and files",
    "builds": "builds: the worker's cache",
}
_WORTH_PACKING = 5_000_000
_YEARS_WORTH_SAYING = 10


def print_usage(usage: Usage) -> None:
    rows = [(_MEANINGS[part.name], size(part.bytes)) for part in usage.parts if part.bytes >= 1000]
    print_table(["what", ">takes"], [*rows, ("in all", size(usage.bytes))])
    print(
        f"\nIt has {count(usage.packed_games, 'packed game')}. "
        f"The last 24 hours added {count(usage.games_a_day, 'game')}, and {size(usage.bytes_a_day)} in all."
    )
    if usage.unpacked_games:
        print(f"Those figures leave out {count(usage.unpacked_games, 'game')} not packed yet.")
    if usage.free_bytes is None:
        print("The arena cannot see its database's disk. For a forecast, set SEABATTLE_DISK_GB to its size.")
    elif usage.days_left is None:
        print(f"The disk has {size(usage.free_bytes)} free.")
    elif not usage.days_left:
        print(
            f"The disk is nearly full. It has {size(usage.free_bytes)} free, "
            f"and fast play needs {size(usage.working_bytes)} to work in."
        )
    else:
        is_far = usage.days_left > 365 * _YEARS_WORTH_SAYING
        lasts = f"over {_YEARS_WORTH_SAYING} years" if is_far else span(usage.days_left * 86_400)
        print(f"The disk has {size(usage.free_bytes)} free, which lasts {lasts} at that pace.")
    spare = sum(part.bytes for part in usage.parts if part.name in ("unpacked", "free_pages"))
    if spare > _WORTH_PACKING:
        print(f"`seabattle db pack` can give up to {size(spare)} back to the disk.")
