"""Which version of each bot could play on a ladder now."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection

from seabattle_accounts import hellos
from seabattle_accounts.registry import Account, registered
from seabattle_competition.ladder.events import Contender
from seabattle_competition.ladder.state import Ladder
from seabattle_contest.deadlines import passed_deadlines
from seabattle_protocol import limits, names
from seabattle_protocol.messages import Hello
from seabattle_readmodel.ladder_tables import contender_of, fitness, rated_name
from seabattle_store import jobs, versions
from seabattle_store.versions import Version
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.jobs.forms import Capabilities

_GRACE_MS = 1000 * limits.UPLOAD_GRACE_SECONDS


class Candidate(NamedTuple):
    contender: Contender
    can_play: bool  # For a connection, that is if it is online too.
    language: str | None = None
    may_join: bool = True


@dataclass
class Field:
    """What the arena has that could play on its ladders. An account's last chosen version comes first."""

    accounts: dict[str, Account] = field(default_factory=dict)
    accepted: dict[str, list[Version]] = field(default_factory=dict)
    hellos: dict[str, Hello] = field(default_factory=dict)
    deadlines: dict[str, int] = field(default_factory=dict)  # Those that have passed, by account.
    workers: dict[str, Capabilities | None] = field(default_factory=dict)
    is_busy: bool = False  # No worker has a core to spare.
    # By the time at which a ladder closed: the versions chosen by then, with those that await a verdict.
    in_time: dict[int, dict[str, list[Version]]] = field(default_factory=dict)

    def candidates(self, ladder: Ladder) -> dict[str, Candidate]:
        """An account that has a hand-in plays with that, as it does in a tournament."""
        found = [Candidate(Contender(name, "built-in"), bool(self.workers)) for name in names.BUILT_INS]
        for name, account in self.accounts.items():
            if version := self._hand_in(ladder, name):
                contender = contender_of(account, "hand-in", version.version, version.number)
                has_worker = any(one and one.can_run(version.language) for one in self.workers.values())
                found.append(Candidate(contender, has_worker, version.language))
            elif hello := self.hellos.get(name):
                # A deadline that is older than the ladder is not one of the ladder's.
                may_join = self.deadlines.get(name, 0) <= ladder.created_at
                contender = contender_of(account, "connection", hello.version)
                found.append(Candidate(contender, hello.capacity > 0 and not account.cut_off, None, may_join))
        return {one.contender.bot: one for one in found}

    def _hand_in(self, ladder: Ladder, account: str) -> Version | None:
        if ladder.round or rated_name(account) in ladder.frozen:
            frozen = ladder.hand_in_of(rated_name(account))
            return next((one for one in self.accepted.get(account, []) if one.version == frozen), None)
        return next((version for version, can_play in self._judged(ladder, account) if can_play), None)

    def _judged(self, ladder: Ladder, account: str) -> Iterator[tuple[Version, bool | None]]:
        """Give the versions that count there, and whether each can play. It is None before its verdict."""
        present = ladder.hand_in_of(rated_name(account))
        for one in (self.in_time[ladder.closed_at] if ladder.closed else self.accepted).get(account, []):
            if one.status != "rejected":
                yield one, fitness(one, ladder.setup, present) if one.status == "accepted" else None

    def without_verdict(self, ladder: Ladder) -> list[str]:
        """Give the accounts of which a closed ladder cannot yet tell which version to freeze."""
        return [
            name
            for name in self.accounts
            if not (ladder.is_out(name) or rated_name(name) in ladder.frozen)
            and next((can for _, can in self._judged(ladder, name) if can is not False), False) is None
        ]

    def awaits_uploads(self, ladder: Ladder, at: int) -> bool:
        """Say whether it has closed by itself at a deadline, for which uploads may still be on their way."""
        closes_at = ladder.setup.closes_at or 0
        return any(closes_at <= at < min(due, closes_at) + _GRACE_MS for due in self.deadlines.values())


def read_field(connection: Connection, closed_at: Collection[int]) -> Field:
    """`closed_at` has the times at which those ladders closed whose closing rounds have not begun."""
    accounts, workers = registered(connection), live_workers(connection)
    return Field(
        accounts,
        versions.accepted(connection),
        hellos.latest(connection),
        passed_deadlines(connection, accounts),
        workers,
        bool(workers) and workers.keys() <= jobs.busy_workers(connection),
        {at: _chosen_until(connection, accounts, at) for at in closed_at},
    )


def _chosen_until(
    connection: Connection, accounts: Mapping[str, object], at: int
) -> dict[str, list[Version]]:
    return {
        name: [one for one, pruned in reversed(versions.chosen_until(connection, name, at)) if not pruned]
        for name in accounts
    }
