"""Each account's latest `hello`."""

from collections.abc import Collection, Mapping

from msgspec.structs import asdict
from sqlalchemy import Connection, delete, select

from seabattle_protocol.messages import Hello
from seabattle_store.database import notify, upsert
from seabattle_store.tables import hellos


def record(connection: Connection, said: Mapping[str, Hello]) -> None:
    rows = [{"account": account} | asdict(hello) for account, hello in said.items()]
    upsert(connection, hellos, rows)
    notify(connection, "director")


def latest(connection: Connection) -> dict[str, Hello]:
    query = select(hellos.c.account, hellos.c.capacity, hellos.c.version, hellos.c.challenges)
    return {account: Hello(*said) for account, *said in connection.execute(query)}


def forget(connection: Connection, accounts: Collection[str]) -> None:
    connection.execute(delete(hellos).where(hellos.c.account.in_(accounts)))
