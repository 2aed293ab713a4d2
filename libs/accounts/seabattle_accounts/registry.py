"""Registered bots: a row, a broker user and an inbox each."""

import asyncio
import hmac
from hashlib import sha256
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from seabattle_bus.link import Link
from seabattle_errors import ConflictError, NotFoundError
from seabattle_protocol import names
from seabattle_protocol.names import check_name, check_title
from seabattle_store.database import Database, upsert
from seabattle_store.tables import accounts

from . import hellos
from .kinds import IS_REGISTERED, REGISTERED
from .management import Management


class Account(NamedTuple):
    name: str
    title: str | None
    cut_off: bool


def registered(connection: Connection) -> dict[str, Account]:
    query = (
        select(accounts.c.name, accounts.c.title, accounts.c.cut_off)
        .where(IS_REGISTERED)
        .order_by(accounts.c.name)
    )
    return {row.name: Account(*row) for row in connection.execute(query)}


def _hashed(password: str, salt: str) -> str:
    # We make each password of 128 random bits, so a slow hash would add nothing.
    return f"sha256${salt}${sha256((salt + password).encode()).hexdigest()}"


def password_holds(connection: Connection, name: str, password: str) -> bool:
    if not names.BOT_NAME.fullmatch(name):
        return False
    stored = connection.scalar(select(accounts.c.password_hash).where(IS_REGISTERED, accounts.c.name == name))
    return stored is not None and hmac.compare_digest(stored, _hashed(password, stored.split("$")[1]))


async def cut_off(database: Database, management: Management, name: str) -> None:
    """Take away a bot's permission to write, until `bot reset`."""
    # Others feel every moment of a flood, so it is stopped without waiting for the permission.
    await asyncio.gather(management.disconnect(name), management.permit(name, write=False))
    # A busy channel of RabbitMQ 3 keeps its old permissions for up to a minute.
    await management.disconnect(name)
    await database.write(
        lambda c: c.execute(update(accounts).where(accounts.c.name == name).values(cut_off=True))
    )


class Registry:
    def __init__(self, database: Database, management: Management, link: Link) -> None:
        self._database = database
        self._management = management
        self._link = link

    async def names(self) -> set[str]:
        return set(await self._database.read(registered))

    async def add(self, name: str, title: str | None = None) -> str:
        """The new bot's URL, which is the only copy of its password."""
        check_name(name)
        check_title(title)
        if name in await self.names():
            raise ConflictError(
                f"{name} is registered already; `seabattle bot reset {name}` gives a new password"
            )
        return await self._issue(name, title)

    async def reset(self, name: str) -> str:
        account = await self._known(name)
        await self._management.delete_user(name)
        return await self._issue(name, account.title)

    async def remove(self, name: str) -> None:
        await self._known(name)
        await self._management.delete_user(name)
        await self._link.delete_inbox(name)
        await self._database.write(hellos.forget, [name])
        await self._database.write(lambda c: c.execute(delete(accounts).where(accounts.c.name == name)))

    async def _known(self, name: str) -> Account:
        account = (await self._database.read(registered)).get(name)
        if account is None:
            raise NotFoundError(f"no bot named {name[:50]!r} is registered", see="seabattle bot list")
        return account

    async def _issue(self, name: str, title: str | None) -> str:
        # The row comes last, so after a failure half way the same command works again.
        password = token_hex(16)
        await self._link.declare_inbox(name)
        await self._management.put_user(name, password)
        await self._management.limit(name)
        row = {
            "name": name,
            "kind": REGISTERED,
            "title": title,
            "password_hash": _hashed(password, token_hex(8)),
            "cut_off": False,
        }
        await self._database.write(upsert, accounts, [row])
        return self._management.bot_url(name, password, public=True)
