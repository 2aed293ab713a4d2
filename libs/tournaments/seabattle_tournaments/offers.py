"""Which hand-ins people may play against, and why not the others. All that is said of them is public."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import Connection

from seabattle_competition.contest.events import AssignmentPlan
from seabattle_engine import PRESETS
from seabattle_errors import ConflictError, InputError
from seabattle_protocol import limits
from seabattle_protocol.contest_stream import rulesets_in
from seabattle_store import challenges, checks, contests, versions
from seabattle_store.checks import USUAL_CLOCKS, Check, Clocks
from seabattle_store.database import time_now
from seabattle_store.versions import Version

from .jobs.dispatch import live_workers

Why: TypeAlias = Literal[
    "unknown", "disqualified", "idle", "contest", "author", "no_hand_in", "rules", "no_worker", "busy", "full"
]
SHOWN = 12
_WHY: dict[Why, str] = {
    "unknown": "there is no such bot",
    "disqualified": "it is disqualified",
    "idle": "its author plays in a team, or it is a team with no members",
    "contest": "its contest does not let people play its hand-ins",
    "author": "its author does not let people play it",
    "no_hand_in": "it has no accepted hand-in, and no connected bot that is free for people",
    "rules": "it has failed its check under these rules",
    "no_worker": "no worker that can run it is up",
    "busy": "it is playing as many people as it may",
    "full": "hand-ins are playing as many people as the arena allows",
}


@dataclass
class Offer:
    """An account's hand-in. Unless `why` is null it is not offered. `checked` says that it has passed."""

    name: str
    title: str | None
    why: Why | None
    checked: bool = False


@dataclass
class Offers:
    """`hand_ins` are the first few that were `found`, and `named` is the one that was asked for by name.

    Of all the arena's hand-ins so many are `offered`, and the rest are `withheld`, counted by the reason.
    """

    hand_ins: list[Offer]
    found: int
    named: Offer | None
    offered: int
    withheld: dict[Why, int]


class _Fit(NamedTuple):
    clocks: Clocks
    passed: bool | None  # None if it was never checked so.


class Candidate(NamedTuple):
    """`barred` holds under any rules. `fits` are by preset."""

    name: str
    title: str | None
    version: Version | None
    barred: Why | None
    wanting: Why | None
    fits: dict[str, _Fit]

    def why_not(self, rules: str) -> Why | None:
        return self.barred or ("rules" if self.fits[rules].passed is False else self.wanting)

    def offer(self, rules: str) -> Offer:
        why = self.why_not(rules)
        return Offer(self.name, self.title, why, not why and bool(self.fits[rules].passed))


def check_preset(rules: str) -> None:
    if rules not in PRESETS:
        raise InputError(f"rules must be one of {', '.join(PRESETS)}")


def candidates(connection: Connection, name: str | None = None) -> list[Candidate]:
    """Give every registered account, or the one of that name."""
    accounts, found = challenges.rival_accounts(connection, name), list[Candidate]()
    for contest in sorted({one.contest for one in accounts}):
        found += _in_contest(connection, contest, [one for one in accounts if one.contest == contest], name)
    return found


def _in_contest(
    connection: Connection, name: str, accounts: Collection[challenges.RivalAccount], only: str | None
) -> Iterator[Candidate]:
    contest, at = contests.find(connection, name), time_now(connection)
    chosen, struck, idle = (
        versions.playing_in(connection, name, only),
        contest.struck_from(None),
        contest.idle(),
    )
    workers = [one for one in live_workers(connection).values() if one]
    games = Counter(row.rival for row in challenges.against_hand_ins(connection))
    is_full = challenges.sandboxes(connection) >= limits.HAND_IN_GAMES
    clocks = {one.name: _clocks_of(one.plan) for one in contest.assignments.values()}
    for account in accounts:
        version = chosen.get(account.name)
        barred = _first(
            ("disqualified", account.name in struck),
            ("idle", account.name in idle),
            ("no_hand_in", version is None),
            ("contest", not contest.challenges),
            ("author", not account.challenges),
        )
        if barred or version is None:
            yield Candidate(account.name, account.title, version, barred, None, {})
            continue
        wanting = _first(
            ("no_worker", not any(one.can_run(version.language) for one in workers)),
            ("busy", games[f"@{account.name}"] >= limits.GAMES_OF_A_HAND_IN),
            ("full", is_full),
        )
        plan = contest.named_or_present(version.assignment, account.name, at).plan
        fits = _fits(version.checks, clocks[plan.name], plan.built_ins)
        yield Candidate(account.name, account.title, version, None, wanting, fits)


def _first(*reasons: tuple[Why, bool]) -> Why | None:
    return next((why for why, holds in reasons if holds), None)


def _clocks_of(plan: AssignmentPlan) -> tuple[Clocks, ...]:
    """Give each preset's. An assignment's clocks are sized for its own rules, and may not suit others."""
    own, assigned = Clocks(plan.move_ms, plan.game_ms), {checks.digest_of(one) for one in rulesets_in(plan)}
    return tuple(
        own if not assigned or checks.digest_of(rules) in assigned else USUAL_CLOCKS
        for rules in PRESETS.values()
    )


@lru_cache(maxsize=4096)
def _fits(known: tuple[Check, ...], each: tuple[Clocks, ...], built_ins: bool | None) -> dict[str, _Fit]:
    found = {}
    for (name, rules), clocks in zip(PRESETS.items(), each, strict=True):
        check = checks.find(checks.played(known), rules, clocks, built_ins)
        found[name] = _Fit(clocks, check.outcome == "passed" if check else None)
    return found


def offers_among(every: Collection[Candidate], rules: str, search: str, name: str | None) -> Offers:
    """A search also finds those that are not offered, since its maker wants to know why."""
    check_preset(rules)
    wanted, why = search.strip().removeprefix("@").casefold(), {one.name: one.why_not(rules) for one in every}
    found = [
        one
        for one in every
        if (wanted in f"{one.name}\n{one.title or ''}".casefold() if wanted else not why[one.name])
    ]
    found.sort(key=lambda one: (one.name != wanted, bool(why[one.name]), one.name))
    named = next((one.offer(rules) for one in every if one.name == name), None)
    reasons = [why[one.name] for one in every if one.version]
    return Offers(
        [one.offer(rules) for one in found[:SHOWN]],
        len(found),
        named or (Offer(name, None, "unknown") if name else None),
        reasons.count(None),
        dict(Counter(one for one in reasons if one)),
    )


def hand_in_for(connection: Connection, name: str, rules: str) -> tuple[Version, Clocks]:
    """Give the version that plays for an account, with its clocks. Raise unless it is offered."""
    found = next(iter(candidates(connection, name)), None) if name.isprintable() else None
    why = found.why_not(rules) if found else "unknown"
    if why:
        raise not_offered(f"@{name}", why)
    assert found and found.version
    return found.version, found.fits[rules].clocks


def not_offered(rival: str, why: Why) -> Exception:
    return ConflictError(f"{rival[:50]!r} cannot play now: {_WHY[why]}").coded(
        "not_offered", name=rival[:50], why=why
    )
