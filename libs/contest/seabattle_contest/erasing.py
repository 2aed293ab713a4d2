"""Erasing accounts for good: from the database, from its free pages, and from the home."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import not_
from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from sqlalchemy import Connection

from seabattle_accounts import erasure, registry
from seabattle_accounts.kinds import ERASED, REMOVED, WAITING, drop
from seabattle_accounts.students import Student
from seabattle_arena.arena import LocalArena
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.contest.events import TeamChanged
from seabattle_errors import CommandError
from seabattle_protocol.names import build_lease
from seabattle_runner.builds.cache import Builds
from seabattle_service.tasks import poll
from seabattle_service.timings import LEASE
from seabattle_store import contests, leases, tables, versions
from seabattle_store.database import StoreError
from seabattle_tournaments.saved_runs import saved_run

from .class_entries import Entry, match_entries
from .freezing import record_accounts

_PATIENCE_SECONDS = 10


@dataclass
class Erasure:
    names: list[str]


@use_case("POST /api/contest/erase", patient=True)
async def erase(arena: LocalArena, wanted: Annotated[Erasure, Body(64 * 1024)]) -> None:
    """Deletes their code, logs and private details for good. Their signed games stay.

    A team keeps its work until all who have ever been in it are erased. It may be done again, which finishes
    what a failure left.
    """
    database, home = arena.database, arena.home
    kinds = {
        name: (await database.read(registry.find, name, REMOVED, ERASED, WAITING)).kind
        for name in wanted.names
    }
    await database.write(
        drop, [name for name in kinds if kinds[name] == WAITING]
    )  # Nothing of theirs is public.
    names = await database.write(_with_teams, [name for name in kinds if kinds[name] != WAITING])
    found = [await database.read(registry.find, name, REMOVED, ERASED) for name in names]
    for row in found:
        if row.kind != ERASED:
            await arena.registry.remove(row.name)
    # A match that is cut off would give its rival games that it had not won.
    await poll(partial(database.read, _any_plays, names), _PATIENCE_SECONDS, until=not_)
    for contest in {row.contest for row in found}:  # One who is in two would match neither of her accounts.
        people = registry.of_every_kind(await database.read(registry.people, contest))
        await asyncio.to_thread(_erase_from_runs, home, names, people)
    erased = await database.write(_erase, names)
    for one in {row.contest: row.name for row in found}.values():
        await database.write(record_accounts, one)
    try:
        await database.rewrite([tables.accounts, tables.hellos, *versions.OWN_TABLES])
    except StoreError as error:
        raise CommandError(
            f"the accounts are erased, but traces may be left in free pages: {error}. Erase them again"
        ) from None
    builds = Builds(home / "builds")
    building = [build_lease(name, version) for name, own in erased.items() for version in own]

    async def is_built() -> bool:
        ages = await database.read(leases.ages, building)
        gone = await database.read(versions.not_kept, builds.versions())
        await asyncio.to_thread(builds.discard, gone)
        is_in_use = any(own & gone & builds.versions() for own in erased.values())
        return is_in_use or any(age < LEASE.ms for age in ages.values())

    # Until this home's worker lets go. Others sweep their own.
    await poll(is_built, _PATIENCE_SECONDS, until=not_)


def _with_teams(connection: Connection, names: Sequence[str]) -> list[str]:
    """Add the teams that nobody else has worked in, and take any members out of those that are named."""
    wanted = dict.fromkeys(names)
    for contest in sorted(set(registry.contests_among(connection, names).values())):
        held = contests.Held(connection, contest, by="organiser")
        gone = registry.names_by_kind(connection, contest)[ERASED] | wanted.keys()
        for team, ever in list(held.contest.teams.items()):
            if ever <= gone and not ever.isdisjoint(names):
                wanted[team] = None
            members = sorted(one for one in ever - gone if held.contest.team_of.get(one) == team)
            if team in wanted and members:
                held.act(TeamChanged(team, left=tuple(members)))
    return list(wanted)


def _erase_from_runs(home: Path, names: Sequence[str], people: Sequence[Student]) -> None:
    """A tournament of `handin/*` keeps each entry's label, a copy of its files, and its logs."""
    for folder in home.glob("runs/*"):
        if run := saved_run(home, folder.name):
            local = [bot for bot in run.entrants if bot.sandboxed or bot.label]
            labels = [bot.label or Path(bot.command or "").name for bot in local]
            matches = match_entries([Entry(label, {label: b""}) for label in labels], people) if local else []
            for bot in (bot for bot, match in zip(local, matches, strict=True) if match.account in names):
                for path in (folder / f"{bot.name}.zip", *folder.glob(f"*.{bot.name}.log*")):
                    path.unlink(missing_ok=True)
                run.entrants[run.entrants.index(bot)] = replace(bot, command="erased", label=None)
                run.save(home)


def _any_plays(connection: Connection, names: Sequence[str]) -> bool:
    return bool(leases.members(connection, "worker")) and any(
        versions.in_play(connection, one) for one in names
    )


def _erase(connection: Connection, names: Sequence[str]) -> dict[str, set[str]]:
    return {name: erasure.erase(connection, name) for name in sorted(names)}
