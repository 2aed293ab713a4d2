"""Which tournaments nothing is playing.

No event says that a process has gone, so this is read from the leases. A report never has it, since the same
events must always give the same report.
"""

from functools import cache

from sqlalchemy import Connection, select

from seabattle_accounts.kinds import RUN
from seabattle_protocol import names
from seabattle_service.holders import is_running
from seabattle_service.timings import LEASE
from seabattle_store.database import now
from seabattle_store.leases import members
from seabattle_store.tables import OPEN, accounts, leases, partitions, streams

# Of a process on another machine we know only its silence, which has to last so many leases.
_SILENT_LEASES = 6


def stopped_tournaments(connection: Connection) -> set[str]:
    """Find the unfinished tournaments whose director is gone, or the host of any of whose bots."""
    ask_system = cache(is_running)

    def is_gone(holder: str | None, silent_ms: int) -> bool:
        if holder is None:  # It gave its lease up.
            return True
        if silent_ms <= LEASE.ms:
            return False
        # On a busy machine leases run out while their holders work on.
        is_there = ask_system(holder)
        return silent_ms > _SILENT_LEASES * LEASE.ms if is_there is None else not is_there

    hosts = (
        select(accounts.c.name, leases.c.holder, now(connection) - leases.c.renewed)
        .outerjoin(leases, leases.c.name == accounts.c.lease)
        .where(accounts.c.kind == RUN)
    )
    unhosted = {
        account.rpartition(".")[0]
        for account, holder, silent_ms in connection.execute(hosts)
        if is_gone(holder, silent_ms)
    }
    directors = (
        select(streams.c.id, partitions.c.holder, now(connection) - partitions.c.expires + LEASE.ms)
        .join(partitions, partitions.c.partition == streams.c.partition)
        .where(OPEN, streams.c.partition < 0)
    )
    has_successor = bool(members(connection, "director"))
    return {
        tournament
        for tournament, holder, silent_ms in connection.execute(directors)
        if (not has_successor and is_gone(holder, silent_ms)) or names.run_lease(tournament) in unhosted
    }
