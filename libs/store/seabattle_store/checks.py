"""What is known of how a version plays under each ruleset and clock, and what follows from that."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias

import msgspec
from sqlalchemy import Connection

from seabattle_competition.contest.events import AssignmentPlan
from seabattle_competition.events import MAIN
from seabattle_engine import Ruleset, ruleset
from seabattle_protocol.contest_stream import rulesets_in
from seabattle_protocol.hashing import canonical

from . import ladders, log

# `slow` may yet pass with more time. `unclaimed` was not played, since its bot.toml names other rules.
Outcome: TypeAlias = Literal["passed", "failed", "slow", "unclaimed"]


class Clocks(NamedTuple):
    move_ms: int = 5000
    game_ms: int | None = None

    def is_within(self, other: "Clocks") -> bool:
        """Say whether whoever keeps to these keeps to the other too."""
        in_a_game = other.game_ms is None or (self.game_ms is not None and self.game_ms <= other.game_ms)
        return in_a_game and self.move_ms <= other.move_ms


USUAL_CLOCKS = Clocks()


@dataclass(frozen=True)
class Check:
    """How a version did under one ruleset and its clocks. Its times are means for a move.

    `without_built_ins` marks a pass in which it could not import them, or a failure that a ban on them may
    have caused, if it was accepted without one.
    """

    rules: str
    digest: str
    outcome: Outcome
    move_ms: int = USUAL_CLOCKS.move_ms
    game_ms: int | None = None
    problem: str | None = None
    thinking_ms: float | None = None
    cpu_ms: float | None = None
    without_built_ins: bool = False

    @property
    def clocks(self) -> Clocks:
        return Clocks(self.move_ms, self.game_ms)

    def holds_for(self, clocks: Clocks) -> bool:
        if self.outcome == "passed":
            return self.clocks.is_within(clocks)
        return self.outcome != "slow" or clocks.is_within(self.clocks)

    def holds_where(self, built_ins: bool | None) -> bool:
        """Say whether it tells of play in which the built-ins are allowed, forbidden, or left as they are."""
        if built_ins is False:
            return self.without_built_ins or self.outcome != "passed"
        return self.outcome == "passed" or not self.without_built_ins


@dataclass
class Terms:
    """What a ladder plays, as its first event has it."""

    ladder: str
    rules: list[Ruleset]
    move_ms: int
    game_ms: int | None = None
    contest: str = MAIN
    built_ins: bool | None = None
    awaited: Sequence[str] = ()  # The accounts whose checks its closing round is waiting for.
    max_games: int = 0

    @property
    def clocks(self) -> Clocks:
        return Clocks(self.move_ms, self.game_ms)

    def fitness(self, checks: Sequence[Check]) -> Check | bool:
        return fitness(checks, self.rules, self.clocks, self.built_ins)


def open_ladders(connection: Connection, contest: str | None = None) -> list[Terms]:
    """Give the terms of the ladders that have not frozen their versions, oldest first.

    They are one contest's, or else those of all.
    """
    rounds = {
        one.name: one.closing_round
        for one in ladders.summaries(connection)
        if (not one.closing_round.begun if one.closing_round else one.status not in ("closing", "closed"))
    }
    firsts, found = log.first_entries(connection, list(rounds)) if rounds else {}, []
    for name, closing in reversed(rounds.items()):
        # The director sets a corrupt ladder aside, and it must not stop every build.
        with suppress(KeyError, msgspec.DecodeError):
            found.append(msgspec.json.decode(firsts[name].body, type=Terms))
            found[-1].awaited = closing.awaited if closing else ()
    return [terms for terms in found if contest in (None, terms.contest)]


def terms_of(plan: AssignmentPlan) -> Terms:
    """Give what an assignment plays, in the form of a ladder's terms."""
    return Terms(plan.name, rulesets_in(plan), plan.move_ms, plan.game_ms, built_ins=plan.built_ins)


def played(checks: Iterable[Check]) -> list[Check]:
    """Leave out what it has only not claimed, since an assignment plays it anyway."""
    return [one for one in checks if one.outcome != "unclaimed"]


def digest_of(rules: Ruleset) -> str:
    """Users may give any name to rules of their own, so a ruleset is known by all but its name."""
    return sha256(canonical(msgspec.structs.replace(rules, name=""))).hexdigest()[:16]


def find(
    checks: Iterable[Check], rules: Ruleset, clocks: Clocks | None, built_ins: bool | None = None
) -> Check | None:
    """Give the check that settles whether it can play so, or None. With no clocks, any will do."""
    digest = digest_of(rules)
    same = (one for one in checks if one.digest == digest and one.holds_where(built_ins))
    found = [one for one in same if clocks is None or one.holds_for(clocks)]
    return min(found, key=lambda one: one.outcome != "passed", default=None)


def fitness(
    checks: Sequence[Check], rulesets: Iterable[Ruleset], clocks: Clocks | None, built_ins: bool | None = None
) -> Check | bool:
    """Give a check that it did not pass. With none, say whether it has been checked under them all."""
    found = [find(checks, rules, clocks, built_ins) for rules in rulesets]
    return next((one for one in found if one and one.outcome != "passed"), None not in found)


def failure(
    checks: Iterable[Check], rules: Ruleset, clocks: Clocks, built_ins: bool | None = None
) -> Check | None:
    """Give the check that shows that it would lose its games so. What it has only not claimed, it may try."""
    found = find(checks, rules, clocks, built_ins)
    return found if found and found.outcome in ("failed", "slow") else None


def passed_names(checks: Iterable[Check]) -> list[str]:
    return list(dict.fromkeys(one.rules for one in checks if one.outcome == "passed"))


@lru_cache(maxsize=20_000)
def decode(text: str) -> tuple[Check, ...]:
    """Read stored checks. A bare name is that of a preset which it passed with the usual clocks."""
    return tuple(
        Check(one, digest_of(ruleset(one)), "passed") if isinstance(one, str) else one
        for one in msgspec.json.decode(text, type=list[str | Check])
    )
