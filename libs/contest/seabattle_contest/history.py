"""A contest's acts, as its organiser reads them: who did what, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import msgspec
from sqlalchemy import Connection

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import ByName, OptionalAssignment, OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.events import (
    AccountsChanged,
    Actor,
    AssignmentDropped,
    AssignmentSet,
    ContestDescribed,
    ContestEvent,
    Counted,
    DeadlineExtended,
    DeadlineSet,
    HandInsClosed,
    LadderAttached,
    PointsGiven,
    TableRecorded,
    VersionAdmitted,
    VersionsFrozen,
)
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_errors import NotFoundError
from seabattle_protocol.contest_stream import CONTEST_EVENTS, ContestStream
from seabattle_protocol.entries import read_stamp
from seabattle_store import contests

from .windows import written

_NAMED = 5


@dataclass
class Act:
    """An event of the contest's stream, with its `type` and `details` as they are there.

    `accounts` are those that it names, and `text` says it in English. A `ruling` took frozen versions back,
    and `taken_back` has the points that their accounts had.
    """

    seq: int
    at: int
    by: Actor
    type: str
    assignment: str | None
    accounts: list[str]
    text: str
    details: dict[str, Any]
    ruling: bool
    taken_back: dict[str, float]
    reason: str | None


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
    acts = list(_acts(connection, name, account))
    if assignment and not (acts := [act for act in acts if act.assignment == assignment]):
        raise NotFoundError.named("assignment", assignment, see=f"seabattle contest status --contest {name}")
    if account and not any(act.accounts for act in acts) and account not in contest.accounts:
        raise NotFoundError(f"{name} has had no account {account!r}", see="seabattle bot list")
    return History(name, acts, contest.zone)


def _acts(connection: Connection, name: str, account: str | None) -> Iterator[Act]:
    entries, reasons = contests.entries(connection, name), contests.reasons_in(connection, name)
    stream = ContestStream(entries[0])
    for entry, event in CONTEST_EVENTS.decode_all(entries):
        at, named = read_stamp(entry.body).at, _assignment_of(event)
        assignment, frozen, points = stream.contest.assignments.get(named or ""), 0, dict[str, Decimal]()
        if assignment and isinstance(event, DeadlineSet | HandInsClosed | DeadlineExtended | VersionAdmitted):
            frozen, points = len(assignment.frozen), dict(assignment.points)
        is_change = assignment is not None or (isinstance(event, ContestDescribed) and entry.seq > 1)
        changed = _changed_keys(assignment, event)
        stream.apply(event, at)
        if account and (accounts := _accounts_in(event)) and account not in accounts:
            continue
        event = _only_hers(event, account) if account else event
        if text := _in_words(stream.contest, event, changed, is_change=is_change):
            taken_back = {
                one: float(had)
                for one, had in points.items()
                if assignment and one not in assignment.points and account in (None, one)
            }
            is_ruling = bool(assignment and len(assignment.frozen) < frozen)
            details = msgspec.to_builtins(event) | {"is_change": is_change}
            details |= {"changed": changed} if changed else {}
            if isinstance(event, AssignmentSet):  # The plan's own may have been moved since.
                details["deadline"] = stream.contest.assignments[event.plan.name].deadline
            said = (text, details, is_ruling, taken_back, reasons.get(entry.seq))
            yield Act(entry.seq, at, event.by, entry.type, named, _accounts_in(event), *said)


def _changed_keys(before: Assignment | None, event: ContestEvent) -> list[str]:
    if not (before and isinstance(event, AssignmentSet)):
        return []
    return [
        key for key in event.plan.__struct_fields__ if getattr(event.plan, key) != getattr(before.plan, key)
    ]


def _assignment_of(event: ContestEvent) -> str | None:
    return event.plan.name if isinstance(event, AssignmentSet) else getattr(event, "assignment", None)


def _accounts_in(event: ContestEvent) -> list[str]:
    match event:
        case AccountsChanged():
            return [*event.added, *event.removed, *event.erased]
        case DeadlineExtended() | VersionAdmitted():
            return [event.account]
        case VersionsFrozen():
            return list(event.counted)
        case PointsGiven():
            return list(event.points)
    return []


def _only_hers(event: ContestEvent, account: str) -> ContestEvent:
    match event:
        case AccountsChanged():
            added, removed, erased = (
                (account,) * (account in some) for some in (event.added, event.removed, event.erased)
            )
            return AccountsChanged(added, removed, erased, by=event.by)
        case VersionsFrozen():
            return VersionsFrozen(event.assignment, {account: event.counted[account]})
        case PointsGiven():
            return PointsGiven(event.assignment, {account: event.points[account]})
    return event


def _some_of(parts: list[str]) -> str:
    return ", ".join(parts[:_NAMED]) + (f" and {len(parts) - _NAMED:,} more" if len(parts) > _NAMED else "")


def _version_in_words(one: Counted | None) -> str:
    if one is None:
        return "nothing"
    return f"version {one.number}" + ("" if one.status == "accepted" else f", {one.status}")


def _in_words(contest: Contest, event: ContestEvent, changed: list[str], *, is_change: bool) -> str | None:
    """Give None for what is no act: a signature, or one match of a grading."""

    def when(at: int | None) -> str:
        return "none" if at is None else written(at, contest.zone)

    match event:
        case ContestDescribed():
            return (
                f"set the title to {event.title or 'none'}, and the zone to {event.zone or 'none'}"
                if is_change
                else "made the contest"
            )
        case AccountsChanged():
            kinds = (("added", event.added), ("removed", event.removed), ("erased", event.erased))
            return "; ".join(f"{verb} {_some_of(list(some))}" for verb, some in kinds if some)
        case AssignmentSet():
            deadline = when(contest.assignments[event.plan.name].deadline)
            act = f"changed {', '.join(changed) or 'nothing'} in" if is_change else "made"
            return f"{act} {event.plan.name}; its deadline is {deadline}"
        case AssignmentDropped():
            return f"dropped {event.assignment}"
        case DeadlineSet(deadline=None):
            return f"left {event.assignment} open, with no deadline"
        case DeadlineSet():
            return f"set the deadline of {event.assignment} to {when(event.deadline)}"
        case HandInsClosed():
            return f"closed {event.assignment} on {when(event.since)}"
        case DeadlineExtended() if event.until:
            return f"gave {event.account} until {when(event.until)} for {event.assignment}"
        case DeadlineExtended():
            return f"took back the extension of {event.account} for {event.assignment}"
        case VersionAdmitted():
            verb = "took in an upload that began in time:" if event.by == "arena" else "handed in"
            return f"{verb} {event.version[:12]} of {event.account}, for {event.assignment}"
        case VersionsFrozen():
            each = [f"{name} ({_version_in_words(one)})" for name, one in event.counted.items()]
            return f"froze {event.assignment} for {_some_of(each)}"
        case LadderAttached():
            return f"opened the ladder {event.name} for {event.assignment}"
        case TableRecorded():
            return f"took the final table for {event.assignment}"
        case PointsGiven():
            each = [f"{name} {points}" for name, points in event.points.items()]
            return f"graded {event.assignment}: {_some_of(each)}"
    return None
