"""Registered bots: those that connect by themselves."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

from seabattle_accounts.registry import check_student
from seabattle_errors import ConflictError, InputError
from seabattle_formats.roster import Student

from .arena import Arena


@dataclass
class Registration:
    """It has the only copy of the password, or None if the bot was registered already."""

    name: str
    title: str | None
    url: str | None
    password: str | None


async def _registration(
    arena: Arena, name: str, title: str | None, new_password: Callable[[], Awaitable[str]]
) -> Registration:
    arena.bot_url(name, "")  # A mistyped address is refused while there is no password to lose.
    password = await new_password()
    return Registration(name, title, arena.bot_url(name, password), password)


async def add(arena: Arena, name: str, title: str | None) -> Registration:
    return await _registration(arena, name, title, partial(arena.registry.add, name, title))


async def reset(arena: Arena, name: str) -> Registration:
    return await _registration(arena, name, None, partial(arena.registry.reset, name))


async def check_roster(arena: Arena, roster: Sequence[Student]) -> set[str]:
    """Gives those who are registered already. Raises if anybody could not be added."""
    listed = set[str]()
    for student in roster:
        check_student(student)
        if student.name in listed:
            raise InputError(f"{student.name} is listed twice. Nobody was added")
        listed.add(student.name)
    known = {bot.name: bot for bot in await arena.bots(listed)}
    for student in roster:
        if (bot := known.get(student.name)) and len({bot.roster_id, student.roster_id} - {None}) > 1:
            raise ConflictError(
                f"{bot.name} is registered already, to somebody with the id {bot.roster_id}, and not "
                f"{student.roster_id}. Nobody was added. Give her another login, or remove that account"
            )
    return set(known)


async def add_all(arena: Arena, roster: Sequence[Student]) -> AsyncGenerator[Registration]:
    """One at a time, so that a failure half way loses no password.

    Those who are registered already keep theirs, so the same roster can be given again.
    """
    known = await check_roster(arena, roster)
    for student in roster:
        name, title = student.name, student.title
        yield Registration(name, title, None, None) if name in known else await add(arena, name, title)
    await arena.registry.describe(roster)
