"""How versions did when they were tried against an assignment's checks. Only their authors see this."""

from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import Connection, select

from seabattle_competition.contest.events import AssignmentPlan, GradedCheck
from seabattle_competition.contest.plan import play_of
from seabattle_protocol.hashing import canonical

from . import versions
from .database import upsert
from .tables import previews


class Tried(NamedTuple):
    """There may be fewer games than the check has, or none, if the bots are slow."""

    wins: int
    games: int


def key_of(plan: AssignmentPlan, check: GradedCheck) -> str:
    """Name all that a result depends on. So it outlives a new threshold, and not new rules."""
    return sha256(canonical([*play_of(plan), check.rival, check.games])).hexdigest()[:16]


def by_key(plan: AssignmentPlan) -> dict[str, GradedCheck]:
    """Checks that differ only in their thresholds share one result."""
    return {key_of(plan, check): check for check in plan.checks}


def of_chosen(connection: Connection, contest: str) -> list[tuple[str, str]]:
    """Give the accounts and keys of the results that a contest's chosen versions have."""
    chosen = versions.chosen_in(contest).subquery()
    same = (previews.c.account == chosen.c.account) & (previews.c.version == chosen.c.version)
    rows = connection.execute(select(previews.c.account, previews.c.key).join(chosen, same))
    return [(account, key) for account, key in rows]


def of_account(connection: Connection, account: str) -> dict[tuple[str, str], Tried]:
    """Give an account's results, by version and key."""
    rows = connection.execute(select(previews).filter_by(account=account))
    return {(row.version, row.key): Tried(row.wins, row.games) for row in rows}


def add(
    connection: Connection, account: str, version: str, found: Mapping[str, Tried], log: str = ""
) -> None:
    """Store results by key, and add what was seen to the version's log. A report may come twice."""
    versions.lock_account(connection, account)
    known, own = of_account(connection, account), {"account": account, "version": version}
    new = [own | {"key": key} | one._asdict() for key, one in found.items() if (version, key) not in known]
    if new and versions.is_kept(connection, account, version):  # Or it has just been erased.
        upsert(connection, previews, new)
        if log:
            versions.add_to_log(connection, account, version, log)
