"""What kind each account is. It is stored, and never read from the spelling of a name.

A name must never pass to a second person, so a registered account's row is never deleted.
"""

from collections.abc import Collection

from sqlalchemy import Connection, delete, func, select

from seabattle_protocol import names
from seabattle_service.timings import LEASE
from seabattle_store import requests
from seabattle_store.database import now, upsert
from seabattle_store.tables import accounts, connections, hellos, leases

# A bot that its author runs, and logs in with a password.
REGISTERED = "registered"
# One that has lost its sign-in and its place in tables, and can be restored.
REMOVED = "removed"
# One of which only the name is left, so that nobody else is given it.
ERASED = "erased"
# One whose owner has signed up, and waits for approval. Nothing of it is public yet, so it may be deleted.
WAITING = "waiting"
# A bot that a command of ours runs, for one tournament.
RUN = "run"
# A person's seat in one game.
GUEST = "guest"

IS_REGISTERED = accounts.c.kind == REGISTERED


def add_run_accounts(
    connection: Connection, tournament: str, bots: Collection[str], lease: str | None = None
) -> None:
    """Add the accounts of a tournament's hosted bots.

    Do it before they can connect, since a referee asks for an account's kind only once.
    """
    same = {"kind": RUN, "lease": lease or names.run_lease(tournament), "cut_off": False}
    upsert(connection, accounts, [{"name": names.run_account(tournament, bot)} | same for bot in bots])


def may_go_on(connection: Connection, tournament: str) -> bool:
    """Say whether a tournament may go on, and so still needs its accounts."""
    return bool(connection.scalar(select(requests.may_go_on(tournament))))


def run_accounts(connection: Connection, tournament: str) -> list[str]:
    return list(
        connection.scalars(select(accounts.c.name).where(accounts.c.lease == names.run_lease(tournament)))
    )


def add_guests(connection: Connection, seats: Collection[str]) -> None:
    upsert(connection, accounts, [{"name": seat, "kind": GUEST, "cut_off": False} for seat in seats])


def drop(connection: Connection, gone: Collection[str]) -> None:
    """Delete the accounts, with their hellos and their connections."""
    for column in (hellos.c.account, connections.c.account, accounts.c.name):
        connection.execute(delete(column.table).where(column.in_(gone)))


def erasures(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(accounts.c.kind == ERASED)) or 0


def kinds_of(connection: Connection, wanted: Collection[str]) -> dict[str, str]:
    query = select(accounts.c.name, accounts.c.kind).where(accounts.c.name.in_(wanted))
    return {row.name: row.kind for row in connection.execute(query)}


def hosted(connection: Connection, wanted: Collection[str]) -> set[str]:
    """Give those of the accounts whose bots a process of ours runs, and times."""
    return {account for account, kind in kinds_of(connection, wanted).items() if kind == RUN}


def leases_of(connection: Connection, wanted: Collection[str]) -> dict[str, str]:
    """Give the lease of each hosted account's host."""
    query = select(accounts.c.name, accounts.c.lease).where(
        accounts.c.name.in_(wanted), accounts.c.kind == RUN
    )
    return {name: lease for name, lease in connection.execute(query) if lease}


def with_live_hosts(connection: Connection) -> set[str]:
    alive = (leases.c.name == accounts.c.lease) & (leases.c.renewed > now(connection) - LEASE.ms)
    return set(connection.scalars(select(accounts.c.name).join(leases, alive)))
