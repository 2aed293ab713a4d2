"""What the commands for accounts say."""

import sys
from collections.abc import Sequence
from typing import Any

from seabattle_arena.arena import BotStatus
from seabattle_contest.roster import Student
from seabattle_contest.roster.comparing import Comparison
from seabattle_contest.roster.students import PRIVATE
from seabattle_contest.students import in_words
from seabattle_protocol.pseudonyms import is_pseudonym

from .output import plain, print_csv, print_json, print_table, short_hash, some_of

OLD_TITLES = "An old title stays in the signed events of the tournaments and ladders that it has played in."


def hand_over(name: str, url: str, password: str, *, as_json: bool) -> None:
    if as_json:
        print_json({"name": name, "url": url, "password": password})
        return
    print(url, flush=True)
    print(
        f"This is the only copy of {name}'s password. The bot reads it from SEABATTLE_BOT_URL.",
        file=sys.stderr,
    )


def hand_over_all(rows: Sequence[dict[str, Any]], *, as_json: bool) -> None:
    if as_json:
        print_json({"bots": rows})
        return
    # With what it takes to tell each student her password.
    columns = ["name", "title", "url"]
    if said := [key for key in PRIVATE if any(row[key] for row in rows)]:
        columns += ["password", *said]
    print_csv([columns, *([row[column] for column in columns] for row in rows)])


def _called(student: Student) -> str:
    return f"{student.name} ({student.full_name})" if student.full_name else student.name


def show_comparison(found: Comparison) -> None:
    """Say what a second roster would do. It goes to standard error, since the passwords go to a file."""
    for note in found.notes:
        print(note, file=sys.stderr)
    new = set(found.new)
    if len(new) == len(found.students) and not found.missing:
        return
    changed = {change.old.name for change in found.changed}
    groups = {
        "New": [
            (is_pseudonym(name) and (one.full_name or one.email or one.roster_id)) or _called(one)
            for one, name in zip(found.students, found.accounts, strict=True)
            if name in new
        ],
        "Changed": list(map(in_words, found.changed)),
        "Missing from this roster, and left as they are": list(map(_called, found.missing)),
    }
    for heading, lines in groups.items():
        if lines:
            print(f"{heading}:", *(f"  {plain(line)}" for line in lines), sep="\n", file=sys.stderr)
    if kept := [name for name in found.accounts if name not in new and name not in changed]:
        print(f"Registered already, and left as they are: {', '.join(kept)}", file=sys.stderr)


def show_bots(bots: Sequence[BotStatus], removed: Sequence[Student]) -> None:
    """A column that hand-ins or a roster would fill is left out while it is empty."""
    more: dict[str, list[str | None]] = {
        "hand-in": [
            f"{one.number} ({short_hash(one.version)})" if (one := bot.hand_in) else None for bot in bots
        ],
        "id": [bot.roster_id for bot in bots],
        "full name": [bot.full_name for bot in bots],
    }
    more = {heading: cells for heading, cells in more.items() if any(cells)}
    rows = (
        [bot.name, _state(bot), bot.capacity, bot.version, bot.title, *(cells[at] for cells in more.values())]
        for at, bot in enumerate(bots)
    )
    print_table(["bot", "state", ">capacity", "version", "title", *more], rows)
    if removed:
        print(f"\nRemoved, for `bot restore` or `bot erase`: {plain(', '.join(map(_called, removed)))}")
    if shown := [bot.name for bot in bots if bot.is_title_telling]:
        print(
            f"\nAnybody can read a real name in the title of {some_of(shown)}. "
            f"To take such titles away: seabattle bot hide-names\n{OLD_TITLES}"
        )


def _state(bot: BotStatus) -> str:
    if bot.cut_off:
        return "cut off for flooding, until `bot reset`"
    return "online" if bot.online else "offline"
