"""Whom a person can play now."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_accounts import hellos
from seabattle_accounts.connections import states_of
from seabattle_accounts.registry import registered
from seabattle_bus.link import Link
from seabattle_protocol.names import BUILT_INS
from seabattle_store import challenges, leases, log
from seabattle_store.database import Database


@dataclass
class Rival:
    name: str
    title: str | None


@dataclass
class Rivals:
    """`accounts` are online, accept challenges, and have room for a game."""

    guests: bool
    built_ins: list[str]
    accounts: list[Rival]

    def has(self, rival: str) -> bool:
        return rival in self.built_ins or rival in (f"@{account.name}" for account in self.accounts)


async def find_rivals(database: Database, link: Link) -> Rivals:
    willing = await database.read(_willing)
    states = await states_of(database, link, [account.name for account in willing])
    built_ins = list(BUILT_INS) if await database.read(leases.members, "worker") else []
    return Rivals(True, built_ins, [account for account in willing if states[account.name] == "online"])


def _willing(connection: Connection) -> list[Rival]:
    said = {name: hello for name, hello in hellos.latest(connection).items() if hello.challenges}
    if not said:
        return []
    busy = Counter(
        account for game in log.open_games(connection) for account in (game.account0, game.account1)
    )
    busy.update(row.rival[1:] for row in challenges.starting(connection) if row.rival and row.rival[0] == "@")
    return [
        Rival(name, account.title)
        for name, account in registered(connection).items()
        if name in said and busy[name] < said[name].capacity and not account.cut_off
    ]
