"""Which version of each bot could play on a ladder now."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection

from seabattle_accounts import hellos
from seabattle_accounts.registry import Account, contests_of, registered
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_competition.ladder.events import Contender
from seabattle_competition.ladder.state import Ladder
from seabattle_protocol import limits, names
from seabattle_protocol.messages import Hello
from seabattle_readmodel.ladder_tables import contender_of, fitness, rated_name
from seabattle_store import allowances, contests, jobs, versions
from seabattle_store.allowances import Use
from seabattle_store.choices import Choices
from seabattle_store.database import time_now
from seabattle_store.versions import Version
from seabattle_tournaments.daily import ladder_games_a_day, on_ladder
from seabattle_tournaments.jobs.dispatch import live_workers
from seabattle_tournaments.jobs.forms import Capabilities

_GRACE_MS = 1000 * limits.UPLOAD_GRACE_SECONDS
_QUICK_MOVE_MS = 2


class Candidate(NamedTuple):
    contender: Contender
    can_play: bool  # For a connection, that is if it is online too.
    language: str | None = None
    may_join: bool = True
    is_quick: bool = False  # As far as can be told before it has played on the ladder.


@dataclass
class Field:
    """What the arena has that could play on its ladders. An account's last chosen version comes first."""

    accounts: dict[str, Account] = field(default_factory=dict)
    accepted: dict[str, list[Version]] = field(default_factory=dict)
    hellos: dict[str, Hello] = field(default_factory=dict)
    contests: dict[str, Contest] = field(default_factory=dict)
    contest_of: dict[str, str] = field(default_factory=dict)  # By account.
    at: int = 0
    workers: dict[str, Capabilities | None] = field(default_factory=dict)
    is_busy: bool = False  # No worker has a core to spare.
    # By the time at which a ladder closed: the versions chosen by then, with those that await a verdict.
    in_time: dict[int, dict[str, list[Version]]] = field(default_factory=dict)
    # What accounts have had today, by `on_ladder`.
    games_had: dict[str, Use] = field(default_factory=dict)
    versions_had: dict[str, Use] = field(default_factory=dict)

    def has_had_games(self, ladder: Ladder, entry: int) -> bool:
        """Say whether the ladder has played all that it will today for this version's account."""
        account = ladder.entries[entry].contender.account
        use = self.games_had.get(on_ladder(ladder.name, account)) if account else None
        return use is not None and use.spent >= ladder_games_a_day(ladder.setup.max_games)

    def has_had_versions(self, ladder: Ladder, account: str) -> bool:
        use = self.versions_had.get(on_ladder(ladder.name, account))
        return use is not None and use.spent >= limits.CONNECTION_VERSIONS_A_DAY

    def accounts_of(self, ladder: Ladder) -> dict[str, Account]:
        """Give those that take part.

        Whoever has begun a closing round plays it out, so a ruling can be undone.
        """
        own = [name for name in self.accounts if self.contest_of[name] == ladder.setup.contest]
        contest = self.contests.get(ladder.setup.contest)
        playing = contest.on_ladder(ladder.setup.assignment, own) if contest else set(own)
        return {
            name: self.accounts[name] for name in own if name in playing or rated_name(name) in ladder.frozen
        }

    def struck_from(self, ladder: Ladder) -> frozenset[str]:
        contest = self.contests.get(ladder.setup.contest)
        return contest.struck_from(ladder.setup.assignment) if contest else frozenset()

    def _assignment_of(self, ladder: Ladder) -> Assignment | None:
        contest = self.contests.get(ladder.setup.contest)
        return contest.assignments.get(ladder.setup.assignment or "") if contest else None

    def _last_deadline(self, account: str) -> int:
        """Give the time since which an account can hand in no more, or 0."""
        if (contest := self.contests.get(self.contest_of[account])) is None:
            return 0
        due = contest.present(account, self.at).due(account) or 0
        return due if due <= self.at else 0

    def candidates(self, ladder: Ladder) -> dict[str, Candidate]:
        """An account that has a hand-in plays with that, as it does in a tournament."""
        found = [
            Candidate(Contender(name, "built-in"), bool(self.workers), is_quick=True)
            for name in names.BUILT_INS
        ]
        for name, account in self.accounts_of(ladder).items():
            if version := self._hand_in(ladder, name):
                contender = contender_of(account, "hand-in", version.version, version.number)
                has_worker = any(one and one.can_run(version.language) for one in self.workers.values())
                found.append(Candidate(contender, has_worker, version.language, is_quick=_is_quick(version)))
            elif hello := self.hellos.get(name):
                # A deadline that is older than the ladder is not one of the ladder's.
                may_join = self._last_deadline(name) <= ladder.created_at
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
        for one in self._counting(ladder, account):
            if one.status != "rejected":
                yield one, fitness(one, ladder.setup, present) if one.status == "accepted" else None

    def _counting(self, ladder: Ladder, account: str) -> list[Version]:
        """An assignment's ladder closes with the frozen versions, and without whoever has time left."""
        accepted = self.accepted.get(account, [])
        if (assignment := self._assignment_of(ladder)) and (frozen := assignment.frozen.get(account)):
            return [one for one in accepted if frozen.grading and one.version == frozen.grading.version]
        if ladder.closed:
            return [] if assignment else self.in_time[ladder.closed_at].get(account, [])
        return accepted

    def _awaits_freeze(self, ladder: Ladder, account: str) -> bool:
        assignment = self._assignment_of(ladder)
        return bool(assignment and assignment.is_past(account, self.at) and account not in assignment.frozen)

    def without_verdict(self, ladder: Ladder) -> list[str]:
        """Give the accounts of which a closed ladder cannot yet tell which version to freeze."""
        return [
            name
            for name in self.accounts_of(ladder)
            if not (ladder.is_out(name) or rated_name(name) in ladder.frozen)
            and (
                self._awaits_freeze(ladder, name)
                or next((can for _, can in self._judged(ladder, name) if can is not False), False) is None
            )
        ]

    def awaits_uploads(self, ladder: Ladder, at: int) -> bool:
        """Say whether it has closed by itself at a deadline, for which uploads may still be on their way."""
        closes_at = ladder.setup.closes_at or 0
        passed = filter(None, map(self._last_deadline, self.accounts_of(ladder)))
        return any(closes_at <= at < min(due, closes_at) + _GRACE_MS for due in passed)


def _is_quick(version: Version) -> bool:
    paces = [check.thinking_ms for check in version.checks if check.thinking_ms is not None]
    return bool(paces) and max(paces) <= _QUICK_MOVE_MS


def read_field(connection: Connection, closed_at: Collection[int]) -> Field:
    """`closed_at` has the times at which those ladders closed whose closing rounds have not begun."""
    # The contests come first, so that each version which they have frozen is among the accepted ones.
    streams, workers = list(contests.stored(connection)), live_workers(connection)
    accounts, contest_of = registered(connection), contests_of(connection)
    return Field(
        {name: one for name, one in accounts.items() if name in contest_of},
        versions.accepted(connection),
        hellos.latest(connection),
        {stream.contest.name: stream.contest for stream in streams},
        contest_of,
        time_now(connection),
        workers,
        bool(workers) and workers.keys() <= jobs.busy_workers(connection),
        {at: _chosen_until(connection, contest_of, at) for at in closed_at},
        allowances.of_kind(connection, "ladder games"),
        allowances.of_kind(connection, "ladder versions"),
    )


def _chosen_until(connection: Connection, contest_of: Mapping[str, str], at: int) -> dict[str, list[Version]]:
    choices = {name: Choices(connection, contest=name) for name in set(contest_of.values())}
    return {
        account: [one for one, pruned in choices[contest].in_time(account, at) if not pruned]
        for account, contest in contest_of.items()
    }
