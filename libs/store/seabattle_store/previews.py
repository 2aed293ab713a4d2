"""How versions did when they were tried against an assignment's checks. Only their authors see this."""

from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection, select

from seabattle_competition.contest.events import AssignmentPlan, GradedCheck
from seabattle_competition.contest.plan import play_of
from seabattle_protocol.hashing import canonical

from .database import upsert
from .tables import previews


class Tried(NamedTuple):
    """There may be fewer games than the check has, if the bots are slow."""

    wins: int
    games: int


def key_of(plan: AssignmentPlan, check: GradedCheck) -> str:
    """Name all that a result depends on. So it outlives a new threshold, and not new rules."""
    return sha256(canonical([*play_of(plan), check.rival, check.games])).hexdigest()[:16]


def of_account(connection: Connection, account: str) -> dict[tuple[str, str], Tried]:
    """Give an account's results, by version and key."""
    rows = connection.execute(select(previews).filter_by(account=account))
    return {(row.version, row.key): Tried(row.wins, row.games) for row in rows}


def add(connection: Connection, account: str, version: str, key: str, tried: Tried) -> None:
    upsert(connection, previews, [{"account": account, "version": version, "key": key} | tried._asdict()])
