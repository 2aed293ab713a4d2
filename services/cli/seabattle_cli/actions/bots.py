"""`bot add`, `reset`, `remove`, `list` and `run`: bots that connect by themselves."""

import asyncio
import sys
from contextlib import suppress
from functools import partial

from seabattle_bus.bots import bus_for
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
from ..settings import read_settings
from ..views import lists
from ..views.narration import Narrated, say
from ..views.output import plain, print_csv, print_json, warn


def _hand_over(bot: bots.Registration, *, as_json: bool) -> None:
    if as_json:
        print_json({"name": bot.name, "url": bot.url, "password": bot.password})
        return
    print(bot.url, flush=True)
    print(
        f"This is the only copy of {bot.name}'s password. The bot reads it from SEABATTLE_BOT_URL.",
        file=sys.stderr,
    )


async def add(name: str, title: str | None, *, as_json: bool) -> None:
    check_name(name)  # Before any server is asked.
    check_title(title)
    async with chosen_arena() as arena:
        _hand_over(await bots.add(arena, name, title), as_json=as_json)


async def add_all(roster: dict[str, str | None], *, as_json: bool) -> None:
    made = []
    async with chosen_arena() as arena:
        try:
            async for registration in bots.add_all(arena, roster):
                made.append(registration)
        finally:
            # Even after a failure, or the passwords made so far would be lost.
            if made and as_json:
                print_json({"bots": made})
            elif made:
                print_csv([["name", "title", "url"], *([bot.name, bot.title, bot.url] for bot in made)])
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
) -> None:
    bus, home = bus_for(url), read_settings().folder
    seeds, account = partial(derived_seed, base_seed(seed)), names.account_of(bus.user) or ""
    version = version and plain(version)
    async with open_pool(warn) as pool:
        brain = await brain_of(entrant, pool, seeds, partial(log_path, home, bot=account), games_at_once)

        def hello() -> Hello:
            return Hello(entrant.capacity(capacity, brain.games_at_once), version, challenges)

        with suppress(asyncio.CancelledError):
            await Client(bus, Narrated(brain, account), hello, say).run()
