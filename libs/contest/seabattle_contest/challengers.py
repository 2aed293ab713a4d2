"""An author's say in whether people may play against her hand-in."""

from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName
from seabattle_arena.use_cases import use_case
from seabattle_store import challenges, contests


@dataclass
class Consent:
    allowed: bool


@dataclass
class Openness:
    """People may play the account's hand-in only if its author and its contest both allow that."""

    allowed: bool
    contest_allows: bool


@use_case("GET /api/bots/{name}/challenges")
async def show_openness(arena: LocalArena, name: BotName) -> Openness:
    """Whether people may play against its hand-in on the Play screen."""
    return await arena.database.read(_openness, name)


@use_case("PUT /api/bots/{name}/challenges")
async def set_openness(arena: LocalArena, name: BotName, consent: Consent) -> Openness:
    """Allows or forbids that. A game that has begun may be finished."""

    def write(connection: Connection) -> Openness:
        challenges.set_allowed(connection, name, allowed=consent.allowed)
        return _openness(connection, name)

    return await arena.database.write(write)


def _openness(connection: Connection, name: str) -> Openness:
    account = registry.find(connection, name)
    return Openness(account.challenges, contests.find(connection, account.contest).challenges)
