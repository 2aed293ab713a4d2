"""Daily allowances, which bound what one account or address can add to a log that never shrinks.

An act is charged in its own transaction. So one that fails costs nothing, and all gateways count together.
A holder's day begins with her first charge.
"""

from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, case, delete, select, tuple_

from .database import insert_into, now, time_now
from .tables import allowances

Kind: TypeAlias = Literal[
    "trials", "hand-ins", "ladder returns", "ladder games", "ladder versions", "address", "guests"
]

DAY_MS = 86_400_000
_C = allowances.c


class Use(NamedTuple):
    """So much has been spent of an allowance that is whole again at `until`."""

    spent: int
    until: int

    @property
    def minute(self) -> int:
        """The first whole minute at which it is, for a message."""
        return -(-self.until // 60_000) * 60_000


def spend(connection: Connection, kind: Kind, holder: str, amount: int = 1) -> Use:
    """Add to what is spent, and hold its row. A caller that finds it too much raises, which takes it back."""
    at = time_now(connection)
    is_new_day, until = _C.until <= at, at + DAY_MS
    query = insert_into(connection, allowances).values(kind=kind, holder=holder, spent=amount, until=until)
    changes = {
        "spent": case((is_new_day, query.excluded.spent), else_=_C.spent + query.excluded.spent),
        "until": case((is_new_day, query.excluded.until), else_=_C.until),
    }
    charged = query.on_conflict_do_update(index_elements=allowances.primary_key, set_=changes)
    return Use(*connection.execute(charged.returning(_C.spent, _C.until)).one())


def of_kind(connection: Connection, kind: Kind, holder: str | None = None) -> dict[str, Use]:
    """Give the uses whose day is not over, by holder."""
    query = select(_C.holder, _C.spent, _C.until).where(_C.kind == kind, _C.until > now(connection))
    rows = connection.execute(query if holder is None else query.where(_C.holder == holder))
    return {name: Use(spent, until) for name, spent, until in rows}


def sweep(connection: Connection) -> None:
    """Delete those whose day is over. It waits for no row, so it cannot deadlock with a charge."""
    lapsed = select(_C.kind, _C.holder).where(_C.until <= now(connection)).with_for_update(skip_locked=True)
    connection.execute(delete(allowances).where(tuple_(_C.kind, _C.holder).in_(lapsed)))
