"""Registered bots: those that connect by themselves."""

from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from seabattle_accounts import hellos
from seabattle_accounts.registry import Registry, registered
from seabattle_protocol import names

from .arena import Arena


@dataclass
class Registration:
    name: str
    title: str | None
    url: str | None  # The only copy of its password. None if it was registered already.


@dataclass
class BotStatus:
    name: str
    title: str | None
    cut_off: bool
    online: bool
    capacity: int | None
    version: str | None


@asynccontextmanager
async def open_registry(arena: Arena) -> AsyncIterator[Registry]:
    """For adding, resetting and removing bots."""
    management = arena.management
    async with arena.bus().connect() as link:
        yield Registry(arena.database, management, link)


async def add_all(registry: Registry, roster: Mapping[str, str | None]) -> AsyncGenerator[Registration]:
    """One at a time, so that a failure half way loses no password.

    Those who are registered already keep theirs, so the same roster can be given again.
    """
    known = await registry.names()
    for name, title in roster.items():
        yield Registration(name, title, None if name in known else await registry.add(name, title))


async def list_bots(arena: Arena) -> list[BotStatus]:
    async with arena.bus().connect() as link:
        accounts, said = await arena.database.read(registered), await arena.database.read(hellos.latest)
        return [
            BotStatus(
                *account,
                online=await link.is_consumed(names.inbox(name)),
                capacity=said[name].capacity if name in said else None,
                version=said[name].version if name in said else None,
            )
            for name, account in accounts.items()
        ]
