"""What each worker has said of itself. It counts while the worker's lease is alive."""

from sqlalchemy import Connection, delete, select

from . import leases
from .database import upsert
from .tables import workers


def introduce(connection: Connection, holder: str, kit: str) -> None:
    connection.execute(delete(workers).where(workers.c.holder.not_in(leases.members(connection, "worker"))))
    upsert(connection, workers, [{"holder": holder, "kit": kit}])


def kits(connection: Connection) -> dict[str, str | None]:
    """By live worker. It is None for one that is still trying its toolchains."""
    said = dict(connection.execute(select(workers.c.holder, workers.c.kit)).all())
    return {holder: said.get(holder) for holder in leases.members(connection, "worker")}
