"""The `bot` commands for accounts, and `bot run`."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import asdict

from seabattle_accounts.kinds import REMOVED
from seabattle_accounts.registry import with_telling_titles
from seabattle_arena.arena import Arena
from seabattle_bus.bots import bus_for
from seabattle_contest import students
from seabattle_contest.roster import Roster, Student
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_protocol.names import check_name, check_title, typed_account
from seabattle_runner.entrants import Entrant, base_seed, brain_of
from seabattle_runner.processes.pool import open_pool
from seabattle_sdk.brains import derived_seed
from seabattle_sdk.client import Client
from seabattle_tournaments.saved_runs import log_path

from ..arenas import chosen_arena
from ..sandboxes import built
from ..settings import read_settings
from ..views import accounts as view
from ..views.asking import confirm
from ..views.narration import Narrated, say
from ..views.output import count, plain, print_json, some_of, warn


def _check_address(arena: Arena) -> None:
    """A mistyped address is refused while there is no password to lose."""
    arena.bot_url("name", "")


async def add(name: str, title: str | None, *, as_json: bool) -> None:
    check_name(name)  # Before any server is asked.
    check_title(title)
    async with chosen_arena() as arena:
        _check_address(arena)
        password = await arena.registry.add(Student(name, title))
        view.hand_over(name, arena.bot_url(name, password), password, as_json=as_json)


async def add_all(roster: Roster, different: Sequence[str], *, yes: bool, as_json: bool) -> None:
    for note in roster.notes:
        print(plain(note), file=sys.stderr)
    async with chosen_arena() as arena:
        _check_address(arena)
        found = await students.check_roster(arena.registry, roster, list(map(typed_account, different)))
        view.show_comparison(found)
        if doubtful := [change.old.name for change in found.changed if change.confirm]:
            confirm(
                f"This roster changes who owns {some_of(doubtful)}, and the work there. If a row is another "
                f"person, add --different {doubtful[0]}, which gives her an account of her own",
                yes=yes,
            )
        made = []
        try:
            async for student, password in students.add_all(arena.registry, found, doubtful):
                url = password and arena.bot_url(student.name, password)
                made.append(asdict(student) | {"url": url, "password": password})
        finally:
            # Even after a failure, or the passwords made so far would be lost.
            if made:
                view.hand_over_all(made, as_json=as_json)


async def reset(name: str, *, as_json: bool) -> None:
    async with chosen_arena() as arena:
        _check_address(arena)
        password = await arena.registry.reset(name := typed_account(name))
        view.hand_over(name, arena.bot_url(name, password), password, as_json=as_json)


async def edit(name: str, **details: str | None) -> None:
    if all(text is None for text in details.values()):
        raise InputError("say what to change, with --title, --full-name, --id or --email")
    student = Student(typed_account(name), **{key: text and text.strip() for key, text in details.items()})
    check_name(student.name)
    async with chosen_arena() as arena:
        await arena.registry.describe([student])
    print(f"{student.name} is changed.{'' if student.title is None else f' {view.OLD_TITLES}'}")


async def hide_names() -> None:
    async with chosen_arena() as arena:
        shown = with_telling_titles(await arena.registry.people())
        await arena.registry.describe([Student(name, "") for name in shown])
    if shown:
        print(f"Took away {count(len(shown), 'title')}. {view.OLD_TITLES}")
    else:
        print("No title shows a student's details, as far as a roster has given those.")


async def remove(name: str) -> None:
    async with chosen_arena() as arena:
        await arena.registry.remove(name := typed_account(name))
    print(f"{name} is removed, and its work is kept. To undo this: seabattle bot restore {name}")


async def restore(name: str) -> None:
    async with chosen_arena() as arena:
        await arena.registry.restore(name := typed_account(name))
    print(f"{name} is restored, with its password and its work.")


async def erase(typed: Sequence[str], *, yes: bool) -> None:
    wanted = list(dict.fromkeys(map(typed_account, typed)))
    for name in wanted:
        check_name(name)
    confirm(f"This deletes the code, logs and private details of {some_of(wanted)} for good", yes=yes)
    async with chosen_arena() as arena:
        await arena.erase(wanted)
    print(f"Erased {some_of(wanted)}. Signed games stay, and so does what earlier backups have.")
    print(view.OLD_TITLES)


async def list_bots(*, as_json: bool) -> None:
    async with chosen_arena() as arena:
        listed, removed = await arena.bots(), (await arena.registry.people())[REMOVED]
    if as_json:
        print_json({"bots": listed, "removed": list(map(asdict, removed))})
    else:
        view.show_bots(listed, removed)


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
