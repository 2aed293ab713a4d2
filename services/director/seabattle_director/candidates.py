"""Who could be on a ladder now, and the workers that could run them."""

from typing import NamedTuple

from sqlalchemy import Connection

from seabattle_accounts import hellos
from seabattle_accounts.registry import registered
from seabattle_competition.ladder.events import Contender
from seabattle_organiser.dispatch import live_kits
from seabattle_protocol import names
from seabattle_readmodel.ladders import contender_of
from seabattle_store import versions


class Candidate(NamedTuple):
    contender: Contender
    can_play: bool  # For a connection, that is if it is online too.
    language: str | None = None


class Candidates(NamedTuple):
    by_bot: dict[str, Candidate]
    accounts: set[str]
    workers: int


def read_candidates(connection: Connection) -> Candidates:
    """An account that has a hand-in plays with that, as it does in a tournament."""
    kits, accounts = live_kits(connection), registered(connection)
    chosen, said = versions.chosen(connection), hellos.latest(connection)
    found = [Candidate(Contender(name, "built-in"), bool(kits)) for name in names.BUILT_INS]
    for name, account in accounts.items():
        if version := chosen.get(name):
            contender = contender_of(account, "hand-in", version.version, version.number)
            has_worker = any(kit and kit.can_run(version.language) for kit in kits.values())
            found.append(Candidate(contender, has_worker, version.language))
        elif hello := said.get(name):
            contender = contender_of(account, "connection", hello.version)
            found.append(Candidate(contender, hello.capacity > 0 and not account.cut_off))
    return Candidates({one.contender.bot: one for one in found}, set(accounts), len(kits))
