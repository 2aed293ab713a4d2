"""What a command that hosts a tournament's bots keeps in the arena: its lease, and its bots' accounts."""

import asyncio
from collections import Counter
from typing import Annotated

from msgspec import Meta
from sqlalchemy import Connection

from seabattle_accounts import hellos, kinds
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import ById, TournamentId
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.plan import MAX_BOTS
from seabattle_protocol import names
from seabattle_service.timings import LEASE
from seabattle_store import jobs, leases, log

BotKey = Annotated[str, Meta(pattern=rf"^{names.BOT_NAME.pattern}$(?!\n)")]
BotNames = Annotated[list[BotKey], Meta(max_length=MAX_BOTS), Body(64 * 1024)]


@use_case("GET /api/hosting/{id}/lease")
async def has_host(arena: LocalArena, id: TournamentId) -> bool:
    """Whether some process hosts the tournament's bots, or a worker is about to."""
    database, lease, last_ms = arena.database, names.run_lease(id), 0
    is_left_to_workers = await database.read(jobs.is_whole, id)
    workers = await database.read(leases.members, "worker")
    if is_left_to_workers and (workers or not arena.embedded):
        return True
    # A lease outlives its holder, so it is watched until it is renewed or has run out.
    while (age := (await database.read(leases.ages, [lease])).get(lease)) is not None:
        if age < last_ms or age > LEASE.ms:
            return age < last_ms
        last_ms = age
        await asyncio.sleep(0.05)
    return False


@use_case("PUT /api/hosting/{id}/lease/{holder}")
async def renew_lease(arena: LocalArena, id: TournamentId, holder: ById) -> bool:
    """Takes or keeps the right to host its bots. The answer is false if another has it."""
    return await arena.database.write_autocommit(leases.renew, names.run_lease(id), holder)


@use_case("DELETE /api/hosting/{id}/lease/{holder}")
async def release_lease(arena: LocalArena, id: TournamentId, holder: ById) -> None:
    """Gives that right up."""
    await arena.database.write_autocommit(leases.drop, names.run_lease(id), holder)


@use_case("PUT /api/hosting/{id}/accounts")
async def add_accounts(arena: LocalArena, id: TournamentId, bots: BotNames) -> None:
    """Makes an account for each hosted bot."""

    def add(connection: Connection) -> None:
        # No game starts until our bots have said theirs.
        hellos.forget(connection, kinds.run_accounts(connection, id))
        kinds.add_run_accounts(connection, id, set(bots))

    await arena.database.write(add)


@use_case("DELETE /api/hosting/{id}/accounts")
async def drop_accounts(arena: LocalArena, id: TournamentId) -> None:
    """Deletes those accounts, unless the tournament may go on under some host."""

    def drop(connection: Connection) -> None:
        if not kinds.may_go_on(connection, id):
            kinds.drop(connection, kinds.run_accounts(connection, id))

    await arena.database.write(drop)


@use_case("GET /api/hosting/{id}/rivals")
async def busy_rivals(arena: LocalArena, id: TournamentId) -> list[str] | None:
    """The connected bots that have no room for its waiting games. It is null if no such game waits."""
    return await arena.database.read(_busy_rivals, id)


def _busy_rivals(connection: Connection, tournament: str) -> list[str] | None:
    games = [(row.id, {row.account0 or "", row.account1 or ""}) for row in log.open_games(connection)]
    hosted = kinds.hosted(connection, {account for _, accounts in games for account in accounts})
    said, at_work = hellos.latest(connection), kinds.with_live_hosts(connection)
    ours, others = Counter[str](), Counter[str]()
    for game, accounts in games:
        if names.tournament_of(game) == tournament:
            ours.update(accounts - hosted if accounts & hosted else ())
        elif all(account in at_work and account in said for account in accounts & hosted):
            others.update(accounts)
    if not ours:
        return None
    return [
        bot for bot in ours if others[bot] and bot in said and ours[bot] + others[bot] > said[bot].capacity
    ]
