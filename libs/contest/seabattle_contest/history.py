"""A contest's acts, as its staff read them: who did what, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Connection

from seabattle_accounts import staff
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import ByName, OptionalAssignment, OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.events import (
    AccountsChanged,
    AssignmentSet,
    ContestDescribed,
    ContestEvent,
    PointsGiven,
    StaffChanged,
    TableRecorded,
    TeamChanged,
    VersionAdmitted,
    VersionsFrozen,
)
from seabattle_competition.contest.rulings import RulingFinder, assignment_of
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_errors import NotFoundError
from seabattle_protocol.contest_stream import CONTEST_EVENTS, ContestStream
from seabattle_protocol.entries import read_stamp
from seabattle_store import contests, versions

from .history_words import in_words


@dataclass
class Act:
    """An event of the contest's stream, with its `type` and `details` as they are there.

    `accounts` are those that it names, and `text` says it in English. A `ruling` changed a grade or a table,
    and `taken_back` has the points that it took from. It is `by` the `organiser`, an `author`, the `arena`,
    or one of the staff, whose number in the stream is then `staff`.
    """

    seq: int
    at: int
    by: str
    type: str
    assignment: str | None
    accounts: list[str]
    text: str
    details: dict[str, Any]
    ruling: bool
    taken_back: dict[str, float]
    reason: str | None
    staff: int | None


@dataclass
class History:
    """Oldest first. `zone` is the contest's."""

    contest: str
    acts: list[Act]
    zone: str | None = None


@use_case("GET /api/contest/history")
async def show_history(
    arena: LocalArena,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    name: ByName | None = None,
) -> History:
    """A contest's acts, and who did them. With a `name`, they are those of her contest that bear on her."""
    return await arena.database.read(_history, contest, assignment, name)


def _history(
    connection: Connection, wanted: str | None, assignment: str | None, account: str | None
) -> History:
    if account and not wanted:
        wanted = contests.name_of(connection, account)
    contest = contests.find(connection, wanted)
    name = contest.name
    acts = list(acts_of(connection, name, account))
    if assignment and not (acts := [act for act in acts if act.assignment == assignment]):
        raise NotFoundError.named("assignment", assignment, see=f"seabattle contest status --contest {name}")
    if account and not any(act.accounts for act in acts) and account not in contest.accounts:
        raise NotFoundError(f"{name} has had no account {account!r}", see="seabattle bot list")
    return History(name, acts, contest.zone)


def acts_of(connection: Connection, name: str, account: str | None = None) -> Iterator[Act]:
    """With an `account`, give the acts that bear on it or on any team that it has been in."""
    entries, reasons = contests.entries(connection, name), contests.reasons_in(connection, name)
    called = {one.number: one.name for one in staff.ever_of(connection, name)}
    teams = contests.find(connection, name).teams
    hers = {account, *(team for team, ever in teams.items() if account in ever)} if account else set()
    finder = RulingFinder(contest := ContestStream(entries[0]).contest)
    for entry, event in CONTEST_EVENTS.decode_all(entries):
        at, named = read_stamp(entry.body).at, assignment_of(event)
        assignment = contest.assignments.get(named or "")
        is_change = assignment is not None or (isinstance(event, ContestDescribed) and entry.seq > 1)
        if isinstance(event, TableRecorded):
            is_change = bool(assignment and assignment.table)
        changed, ruled = _changed_keys(contest, assignment, event), finder.evolve(event, at)
        is_change = ruled is not None if isinstance(event, PointsGiven) else is_change
        if hers and (accounts := _accounts_in(event)) and hers.isdisjoint(accounts):
            continue
        event = _only_hers(event, hers) if hers else event
        details = (
            msgspec.to_builtins(event) | {"is_change": is_change} | ({"changed": changed} if changed else {})
        )
        if isinstance(event, AssignmentSet):  # The plan's own may have been moved since.
            details["deadline"] = contest.assignments[event.plan.name].deadline
        if isinstance(event, VersionAdmitted):
            details["number"] = versions.number_of(connection, event.account, event.version)
        if isinstance(event, StaffChanged):
            details["name"] = called.get(event.number)
        if text := in_words(event, details, contest.zone):
            had = ruled.had if ruled else {}
            taken_back = {
                one: float(was) for one, was in had.items() if was is not None and (not hers or one in hers)
            }
            number = event.by if isinstance(event.by, int) else None
            said = (text, details, ruled is not None, taken_back, reasons.get(entry.seq), number)
            by = called.get(number, f"staff {number}") if number else str(event.by)
            yield Act(entry.seq, at, by, entry.type, named, _accounts_in(event), *said)


def _changed_keys(contest: Contest, before: Assignment | None, event: ContestEvent) -> list[str]:
    if isinstance(event, ContestDescribed):
        return [
            key for key in ("title", "zone", "challenges") if getattr(event, key) != getattr(contest, key)
        ]
    if not (before and isinstance(event, AssignmentSet)):
        return []
    return [
        key for key in event.plan.__struct_fields__ if getattr(event.plan, key) != getattr(before.plan, key)
    ]


def _accounts_in(event: ContestEvent) -> list[str]:
    match event:
        case AccountsChanged():
            return [*event.added, *event.removed, *event.erased]
        case TeamChanged():
            return [event.team, *event.joined, *event.left]
        case VersionsFrozen():
            return list(event.counted)
        case PointsGiven():
            return list(event.points)
    return [account] if (account := getattr(event, "account", None)) else []


def _only_hers(event: ContestEvent, hers: set[str]) -> ContestEvent:
    match event:
        case AccountsChanged():
            added, removed, erased = (
                tuple(filter(hers.__contains__, some)) for some in (event.added, event.removed, event.erased)
            )
            return AccountsChanged(added, removed, erased, by=event.by)
        case VersionsFrozen():
            return VersionsFrozen(
                event.assignment, {one: event.counted[one] for one in event.counted if one in hers}
            )
        case PointsGiven():
            return PointsGiven(
                event.assignment, {one: event.points[one] for one in event.points if one in hers}
            )
    return event
