"""`bot add`, `reset`, `remove`, `list` and `run`: bots that connect by themselves."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from secrets import token_hex

from seabattle_accounts import hellos
from seabattle_accounts.registry import Registry, registered
from seabattle_accounts.validation import check_name, check_title
from seabattle_bus.rabbitmq import RabbitBus
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_runner.launcher import open_launcher
from seabattle_sdk.brains import derived_seed
from seabattle_sdk.client import Client

from .entrants import Entrant, brain_of
from .output import plain, print_csv, print_json, print_table
from .runs import log_path
from .settings import read_settings
from .wiring import open_arena


@asynccontextmanager
async def _registry() -> AsyncIterator[Registry]:
    async with open_arena() as arena:
        management = arena.management
        async with arena.bus().connect() as link:
            yield Registry(arena.database, management, link)


def _hand_over(name: str, url: str, *, as_json: bool) -> None:
    if as_json:
        print_json({"name": name, "url": url})
        return
    print(url, flush=True)
    print(
        f"This is the only copy of {name}'s password. The bot reads it from SEABATTLE_BOT_URL.",
        file=sys.stderr,
    )


async def add(name: str, title: str | None, *, as_json: bool) -> None:
    check_name(name)
    check_title(title)
    async with _registry() as registry:
        _hand_over(name, await registry.add(name, title), as_json=as_json)


async def add_all(roster: dict[str, str | None], *, as_json: bool) -> None:
    """Those who are registered already keep their passwords, so the same file can be given again."""
    made: list[dict[str, str | None]] = []
    async with _registry() as registry:
        known = await registry.names()
        try:
            for name, title in roster.items():
                made.append(
                    {
                        "name": name,
                        "title": title,
                        "url": None if name in known else await registry.add(name, title),
                    }
                )
        finally:
            # Even after a failure, or the passwords made so far would be lost.
            if as_json:
                print_json({"bots": made})
            else:
                print_csv([["name", "title", "url"], *(list(row.values()) for row in made)])
    if kept := [name for name in roster if name in known]:
        print(f"Registered already, and left as they are: {', '.join(kept)}", file=sys.stderr)


async def reset(name: str, *, as_json: bool) -> None:
    async with _registry() as registry:
        _hand_over(name, await registry.reset(name), as_json=as_json)


async def remove(name: str) -> None:
    async with _registry() as registry:
        await registry.remove(name)
    print(f"{name} is removed. Its games stay.")


async def list_bots(*, as_json: bool) -> None:
    async with open_arena() as arena, arena.bus().connect() as link:
        accounts, said = await arena.database.read(registered), await arena.database.read(hellos.latest)
        bots = [
            account._asdict()
            | {
                "online": await link.is_consumed(names.inbox(name)),
                "capacity": said[name].capacity if name in said else None,
                "version": said[name].version if name in said else None,
            }
            for name, account in accounts.items()
        ]
    if as_json:
        print_json({"bots": bots})
        return
    cut_off = "cut off for flooding, until `bot reset`"
    rows = (
        [bot["name"], cut_off if bot["cut_off"] else "online" if bot["online"] else "offline"]
        + [bot[key] for key in ("capacity", "version", "title")]
        for bot in bots
    )
    print_table(["bot", "state", ">capacity", "version", "title"], rows)


async def run(
    entrant: Entrant, url: str, capacity: int | None, version: str | None, seed: str | None
) -> None:
    bus, home = RabbitBus(url.strip()), read_settings().folder
    seeds = partial(derived_seed, token_hex(16) if seed is None else ascii(seed))
    async with open_launcher() as launcher:
        brain = await brain_of(
            entrant, launcher, seeds, partial(log_path, home, bot=names.account_of(bus.user) or "")
        )
        hello = Hello(entrant.capacity(capacity), version and plain(version))
        with suppress(asyncio.CancelledError):
            await Client(bus, brain, hello, lambda line: print(plain(line), file=sys.stderr)).run()
