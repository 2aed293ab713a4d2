"""Which gateway or worker each account plays through, and who is online. The lobby writes this down."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection, delete, select

from seabattle_bus.link import Link
from seabattle_protocol import names
from seabattle_store import leases
from seabattle_store.database import Database, notify, upsert
from seabattle_store.tables import connections

# A stranded account was connected when its gateway went away. With `no_gateway`, it has none to come back to.
State: TypeAlias = Literal["online", "offline", "stranded", "no_gateway"]


class Route(NamedTuple):
    process: str
    number: int
    open: bool


def routes_of(connection: Connection, accounts: Collection[str]) -> dict[str, Route]:
    """Give the gateway or worker that each account plays through.

    An account that has none uses its own inbox.
    """
    query = select(connections).where(connections.c.account.in_(accounts))
    return {account: Route(*route) for account, *route in connection.execute(query)}


def record(connection: Connection, routes: Mapping[str, Route | None]) -> None:
    connection.execute(delete(connections).where(connections.c.account.in_(routes)))
    upsert(
        connection,
        connections,
        [{"account": name} | route._asdict() for name, route in routes.items() if route],
    )
    notify(connection, "presence")


async def states_of(database: Database, link: Link, accounts: Collection[str]) -> dict[str, State]:
    """Say of each registered account whether it is there to play."""
    routes = await database.read(routes_of, accounts) if accounts else {}
    gateways = await database.read(leases.members, "gateway") if routes else []
    states: dict[str, State] = {}
    for account in sorted(accounts):
        if (route := routes.get(account)) is None:
            states[account] = "online" if await link.is_consumed(names.inbox(account)) else "offline"
        elif not route.open:
            states[account] = "offline"
        else:
            states[account] = (
                "online" if route.process in gateways else "stranded" if gateways else "no_gateway"
            )
    return states
