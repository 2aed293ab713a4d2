"""The tournaments that are unfinished, and that nothing is playing. No event says so: their leases do."""

from sqlalchemy import Connection, select

from seabattle_accounts.kinds import RUN, with_live_hosts
from seabattle_protocol import names
from seabattle_store.database import now
from seabattle_store.tables import OPEN, accounts, partitions, streams


def stopped_tournaments(connection: Connection) -> set[str]:
    """One is stopped while its director is gone, or the host of any of its bots."""
    hosted = set(connection.scalars(select(accounts.c.name).where(accounts.c.kind == RUN)))
    unhosted = {account.rpartition(".")[0] for account in hosted - with_live_hosts(connection)}
    query = (
        select(streams.c.id, partitions.c.expires < now(connection))
        .join(partitions, partitions.c.partition == streams.c.partition)
        .where(OPEN, streams.c.partition < 0)
    )
    return {
        tournament
        for tournament, has_no_director in connection.execute(query)
        if has_no_director or names.run_lease(tournament) in unhosted
    }
