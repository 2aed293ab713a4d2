"""What kind each account is. It is stored, and never read from the spelling of a name."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, exists, select

from seabattle_protocol import names
from seabattle_store.database import upsert
from seabattle_store.tables import OPEN, accounts, requests, streams

# A bot that its author runs, and logs in with a password.
REGISTERED = "registered"
# A bot that a command of ours runs, for one tournament.
RUN = "run"

IS_REGISTERED = accounts.c.kind == REGISTERED


def add_run_accounts(connection: Connection, tournament: str, bots: Collection[str]) -> None:
    """Before they can connect, since a referee asks for an account's kind only once."""
    same = {"kind": RUN, "lease": names.run_lease(tournament), "cut_off": False}
    upsert(connection, accounts, [{"name": names.run_account(tournament, bot)} | same for bot in bots])


def drop_run_accounts(connection: Connection, tournament: str) -> None:
    """Unless the tournament may go on: without these rows, its waiting games would be lost on time."""
    may_go_on = exists().where(OPEN, streams.c.id == tournament) | exists().where(
        requests.c.tournament == tournament
    )
    connection.execute(delete(accounts).where(accounts.c.lease == names.run_lease(tournament), ~may_go_on))


def run_leases(connection: Connection, wanted: Collection[str]) -> dict[str, str]:
    """For those of the accounts that are a run's own, the lease that their run renews."""
    query = select(accounts.c.name, accounts.c.lease).where(
        accounts.c.kind == RUN, accounts.c.name.in_(wanted)
    )
    return {row.name: row.lease for row in connection.execute(query)}
