"""Registered bots: those that connect by themselves."""

from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass

from .arena import Arena


@dataclass
class Registration:
    """It has the only copy of the password, or None if the bot was registered already."""

    name: str
    title: str | None
    url: str | None
    password: str | None


async def add(arena: Arena, name: str, title: str | None) -> Registration:
    password = await arena.registry.add(name, title)
    return Registration(name, title, arena.bot_url(name, password), password)


async def reset(arena: Arena, name: str) -> Registration:
    password = await arena.registry.reset(name)
    return Registration(name, None, arena.bot_url(name, password), password)


async def add_all(arena: Arena, roster: Mapping[str, str | None]) -> AsyncGenerator[Registration]:
    """One at a time, so that a failure half way loses no password.

    Those who are registered already keep theirs, so the same roster can be given again.
    """
    known = {bot.name for bot in await arena.bots(roster)}
    for name, title in roster.items():
        yield Registration(name, title, None, None) if name in known else await add(arena, name, title)
