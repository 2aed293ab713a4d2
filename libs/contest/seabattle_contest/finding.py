"""Finds the account that somebody means by its name or by its owner's login."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_accounts.kinds import ERASED
from seabattle_accounts.registry import Standing
from seabattle_accounts.students import login_key
from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.ids import OptionalAssignment, OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_errors import ConflictError, ForbiddenError, InputError, LoginError, NotFoundError
from seabattle_protocol.names import typed_account
from seabattle_protocol.pseudonyms import is_pseudonym
from seabattle_store import contests
from seabattle_store.database import time_now

_LISTED = 5


@dataclass
class Found:
    """`name` is the account, and `player` the one that takes its hand-ins, which is a team for its members.

    An author who names nobody gets her team's as both. `person` is then her own account.
    """

    name: str
    contest: str
    player: str
    person: str | None = None


@use_case("GET /api/account")
async def find_account(
    arena: LocalArena,
    called: str | None = None,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
) -> Found:
    """An author's own account, or for the staff the one that is `called` so, by its name, login or label.

    `@NAME` is only ever an account's name. Unless a contest is named, it may be in any.
    Her `player` is that of the `assignment`, or else of the one that is due next.
    """
    if called is None:
        raise InputError("the staff have no account of their own; say whose is meant, as with --as NAME")
    return await arena.database.read(_find, called, contest, assignment)


def player_for(connection: Connection, account: str, assignment: str | None) -> str:
    """Give the account that takes this one's hand-ins for an assignment, or for the one that is due next."""
    contest, at = contests.of_account(connection, account), time_now(connection)
    return contest.hands_in_as(
        contest.named_or_present(assignment, contest.team_of.get(account, account), at), account
    )


async def account_called(arena: Arena, typed: str, contest: str | None = None) -> str:
    """Give the name of the account that the organiser means. `typed` must still have any `@`."""
    return (await find_account(arena, typed, contest)).name


async def player_called(arena: Arena, typed: str, players: Collection[str]) -> str:
    """Give the player who has that name, or else whose login it is. Failing both, give it as it is."""
    if (name := typed_account(typed)) in players:
        return name
    try:
        found = await find_account(arena, typed)
        return next((one for one in (found.name, found.player) if one in players), name)
    except (NotFoundError, LoginError, ForbiddenError):
        return name


def _find(connection: Connection, typed: str, contest: str | None, assignment: str | None) -> Found:
    if contest:
        contests.find(connection, contest)
    rows = registry.called(connection, typed, contest)
    named = [row for row in rows if row.name == login_key(typed)]
    # Whoever signs up with a classmate's pseudonym as her login must not get in that one's way.
    if typed.strip().startswith("@") or (named and is_pseudonym(named[0].name)):
        rows = named
    rows = [row for row in rows if row.kind != ERASED] or rows
    if not rows:
        raise NotFoundError(
            f"no bot named {login_key(typed)[:50]!r} is registered{f' in {contest}' if contest else ''}, "
            "by its name or by a login",
            see=f"seabattle bot list{f' --contest {contest}' if contest else ''}",
        )
    if len(rows) > 1:
        listed = " or ".join(
            f"@{row.name} ({f'{row.full_name}, ' if row.full_name else ''}in {row.contest})"
            for row in rows[:_LISTED]
        )
        raise ConflictError(f"{typed[:50]!r} could be {listed}; give the account with its @").coded(
            "several_accounts", name=typed[:50], accounts=", ".join(row.name for row in rows[:_LISTED])
        )
    return Found(rows[0].name, rows[0].contest, player_for(connection, rows[0].name, assignment))


def own_account(connection: Connection, own: Standing, typed: str | None) -> Found:
    """Answer an author, who must learn nothing of any other account."""
    row = registry.find(connection, own.person)
    if typed and login_key(typed) not in (own.account, own.person, login_key(row.login or row.email)):
        raise not_yours(typed, own.account)
    return Found(
        own.person if login_key(typed) == own.person else own.account, row.contest, own.account, own.person
    )


def not_yours(typed: str, own: str) -> ForbiddenError:
    """Give the same refusal whether or not there is such an account or login."""
    error = ForbiddenError(f"only its author and the staff may do this for {typed[:50]!r}; you are {own}")
    return error.coded("not_yours", name=typed[:50])
