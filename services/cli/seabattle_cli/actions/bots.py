"""`bot add`, `reset`, `remove`, `list` and `run`: bots that connect by themselves."""

import asyncio
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from seabattle_bus.bots import bus_for
from seabattle_formats.roster import Roster, Student
from seabattle_organiser import bots
from seabattle_organiser.saved_runs import log_path
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_protocol.names import check_name, check_title
from seabattle_runner.entrants import Entrant, base_seed, brain_of
from seabattle_runner.pool import open_pool
from seabattle_sdk.brains import derived_seed
from seabattle_sdk.client import Client

from ..arenas import chosen_arena
from ..sandboxes import built
from ..settings import read_settings
from ..views import lists
from ..views.narration import Narrated, say
from ..views.output import plain, print_csv, print_json, warn

_FROM_ROSTER = ("roster_id", "full_name", "email")


def _hand_over(bot: bots.Registration, *, as_json: bool) -> None:
    if as_json:
        print_json({"name": bot.name, "url": bot.url, "password": bot.password})
        return
    print(bot.url, flush=True)
    print(
        f"This is the only copy of {bot.name}'s password. The bot reads it from SEABATTLE_BOT_URL.",
        file=sys.stderr,
    )


def _hand_over_all(made: list[tuple[bots.Registration, Student]], *, as_json: bool) -> None:
    rows = [vars(bot) | {key: getattr(student, key) for key in _FROM_ROSTER} for bot, student in made]
    if as_json:
        print_json({"bots": rows})
        return
    # With what it takes to tell each student her password.
    columns = ["name", "title", "url"]
    if said := [key for key in _FROM_ROSTER if any(row[key] for row in rows)]:
        columns += ["password", *said]
    print_csv([columns, *([row[column] for column in columns] for row in rows)])


async def add(name: str, title: str | None, *, as_json: bool) -> None:
    check_name(name)  # Before any server is asked.
    check_title(title)
    async with chosen_arena() as arena:
        _hand_over(await bots.add(arena, name, title), as_json=as_json)


async def add_all(roster: Roster, *, as_json: bool) -> None:
    made = []
    for note in roster.notes:
        print(plain(note), file=sys.stderr)
    async with chosen_arena() as arena:
        try:
            async for registration in bots.add_all(arena, roster.students):
                made.append(registration)
        finally:
            # Even after a failure, or the passwords made so far would be lost.
            if made:
                _hand_over_all(list(zip(made, roster.students, strict=False)), as_json=as_json)
    if kept := [bot.name for bot in made if bot.url is None]:
        print(f"Registered already, and left as they are: {', '.join(kept)}", file=sys.stderr)


async def reset(name: str, *, as_json: bool) -> None:
    async with chosen_arena() as arena:
        _hand_over(await bots.reset(arena, name), as_json=as_json)


async def remove(name: str) -> None:
    async with chosen_arena() as arena:
        await arena.registry.remove(name)
    print(f"{name} is removed. Its games stay.")


async def list_bots(*, as_json: bool) -> None:
    async with chosen_arena() as arena:
        listed = await arena.bots()
    if as_json:
        print_json({"bots": listed})
    else:
        lists.show_bots(listed)


async def run(
    entrant: Entrant,
    url: str,
    capacity: int | None,
    games_at_once: int | None,
    version: str | None,
    seed: str | None,
    *,
    challenges: bool,
    journal: Path | None,
) -> None:
    bus, home = bus_for(url), read_settings().folder
    seeds, account = partial(derived_seed, base_seed(seed)), names.account_of(bus.user) or ""
    version = version and plain(version)
    (entrant,) = await built([entrant])
    async with open_pool(warn) as pool:
        brain = await brain_of(entrant, pool, seeds, partial(log_path, home, bot=account), games_at_once)

        def hello() -> Hello:
            return Hello(entrant.capacity(capacity, brain.games_at_once), version, challenges)

        with suppress(asyncio.CancelledError):
            await Client(bus, Narrated(brain, account), hello, say, journal).run()
