"""The staff's acts on an assignment's deadline. One that comes after a freeze is a ruling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TypeAlias

from sqlalchemy import Connection

from seabattle_accounts.registry import find
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, ByName, OptionalAssignment, OptionalContest
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.events import (
    Actor,
    ContestDescribed,
    ContestEvent,
    DeadlineExtended,
    DeadlineSet,
    HandInsClosed,
)
from seabattle_competition.contest.plan import most_points
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_competition.events import MAIN
from seabattle_errors import ConflictError, InputError
from seabattle_formats.moments import zone_named
from seabattle_store import contests
from seabattle_store.choices import Choices
from seabattle_store.contests import Held
from seabattle_store.database import time_now

from .acting import carry_out
from .freezing import counted_in, follow_accounts, freeze_due
from .windows import Window, assignment_in, window_in, written

_EARLIEST, _LATEST = (int(datetime(year, 1, 1, tzinfo=UTC).timestamp() * 1000) for year in (2000, 3000))

# Gives an act's events at a time. With none, things are as it asks already.
_Act: TypeAlias = Callable[[Contest, Assignment, int], Sequence[ContestEvent]]


@dataclass
class Deadline:
    """`at` is in Unix milliseconds. Null takes it away. A `reason` stays private."""

    at: int | None
    reason: str | None = None


@dataclass
class CommonDeadline(Deadline):
    """`zone` is where it holds, such as `Europe/Helsinki`. A contest that was made with a zone keeps that."""

    zone: str | None = None


@use_case("GET /api/contest/deadline")
async def show_deadline(
    arena: LocalArena,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    name: ByName | None = None,
) -> Window:
    """Everybody's deadline, in the assignment that is named or due next. A `name` stands for her contest.

    The assignment that is due next is then the one that is so for her.
    """

    def read(connection: Connection) -> Window:
        found, at = contests.find(connection, contest_of(connection, contest, name)), time_now(connection)
        return window_in(found, _meant(found, assignment, name, at), None, at)

    return await arena.database.read(read)


@use_case("PUT /api/contest/deadline")
async def set_deadline(
    arena: LocalArena,
    deadline: CommonDeadline,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    dry_run: bool = False,
) -> Window:
    """Sets everybody's deadline. One that is still to come also opens hand-ins again.

    This and the three acts below are on the assignment that is named, or else on the one that is due next.
    With `dry_run`, each only says what it would do.
    """
    check_moment(deadline.at)
    if deadline.zone is not None:
        zone_named(deadline.zone)
    act = partial(_set, deadline)
    return await carry_out(arena, _act, act, contest, assignment, None, deadline.reason, dry_run=dry_run)


@use_case("PUT /api/contest/students/{name}/deadline")
async def extend(
    arena: LocalArena,
    name: BotName,
    until: Deadline,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    dry_run: bool = False,
) -> Window:
    """Gives one student more time, or her team if she has one.

    With null, she has everybody's deadline again.
    """
    check_moment(until.at)
    act = partial(_extend, name, until.at)
    return await carry_out(arena, _act, act, contest, assignment, name, until.reason, dry_run=dry_run)


@use_case("POST /api/contest/open")
async def open_hand_ins(
    arena: LocalArena,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    dry_run: bool = False,
) -> Window:
    """Undoes a closing. If the deadline has passed too, an assignment with points needs a new one instead."""
    return await carry_out(arena, _act, _open, contest, assignment, None, None, dry_run=dry_run)


@use_case("POST /api/contest/close")
async def close_hand_ins(
    arena: LocalArena,
    contest: OptionalContest = None,
    assignment: OptionalAssignment = None,
    dry_run: bool = False,
    reason: str | None = None,
) -> Window:
    """Brings the deadline to now, so that grading begins. Those who have more time keep it.

    While an earlier assignment is being graded, or nobody has handed in since it closed, the next one must
    be named. So a request that is sent twice does not close two.
    """

    def close(connection: Connection, by: Actor) -> Window:
        if assignment is None:
            _check_is_no_repeat(Held(connection, contest))
        return _act(connection, by, _close, contest, assignment, None, reason)

    return await carry_out(arena, close, dry_run=dry_run)


def _check_is_no_repeat(held: Held) -> None:
    contest, at = held.contest, held.at
    present, past = (
        contest.present(None, at),
        [one for one in contest.assignments.values() if one.is_past(None, at)],
    )
    if not past or present in past:
        return
    last, choices = (
        max(past, key=lambda one: one.deadline or 0),
        Choices(held.connection, contest=contest.name),
    )
    closed = [one for one in contest.players(last) if last.is_past(one, at)]
    is_grading = most_points(last.plan) is not None and not contest.ungraded(last).isdisjoint(closed)
    counting = ((last.due(one) or 0, counted_in(present, one, choices)) for one in closed)
    if is_grading or not any(counted and counted.at > due for due, counted in counting):
        raise ConflictError(
            f"{last.name} closed on {written(last.deadline or at, contest.zone)}, so nothing was changed. "
            f"If you do mean to close the next one too, name it: --assignment {present.name}"
        )


def _meant(contest: Contest, wanted: str | None, account: str | None, at: int) -> Assignment:
    """One whose extension still runs has that assignment due next, though the class has moved on."""
    return (
        assignment_in(contest, wanted, at)
        if wanted
        else contest.present(contest.team_of.get(account or "", account), at)
    )


def contest_of(connection: Connection, wanted: str | None, account: str | None, *kinds: str) -> str | None:
    """Give an account's contest, which must be any that is `wanted`. `kinds` are as for `registry.find`."""
    own = find(connection, account, *kinds).contest if account else wanted
    if wanted not in (None, own):
        raise ConflictError(f"{account} is in {own}, and not in {wanted}").coded("other_contest", bot=account)
    return own


def _act(
    connection: Connection,
    by: Actor,
    act: _Act,
    name: str | None,
    wanted: str | None,
    account: str | None,
    reason: str | None,
) -> Window:
    held = Held(connection, contest_of(connection, name, account), by=by)
    follow_accounts(held)
    assignment = _meant(held.contest, wanted, account, held.at)
    account = account and held.contest.hands_in_as(assignment, account)
    freeze_due(held, assignment, patient=False)  # So what counted is kept, though no director has run.
    frozen, events = set(assignment.frozen), act(held.contest, assignment, held.at)
    for event in events:
        held.act(event, reason)
    window, choices = (
        window_in(held.contest, assignment, account, held.at),
        Choices(connection, contest=held.contest.name),
    )
    players = held.contest.players(assignment)
    counting = ((one, counted_in(assignment, one, choices)) for one in sorted(players))
    window.gone = [one for one, counted in counting if counted and counted.gone]
    window.reopened = sorted((frozen - assignment.frozen.keys()) & players)
    return window


def keeps_zone(contest: str, assignment: str, zone: str | None) -> bool:
    """Say whether the zone is the contest's own. `main`, as it comes, takes that of each new deadline."""
    return zone is not None and (contest, assignment) != (MAIN, MAIN)


def _set(wanted: CommonDeadline, contest: Contest, assignment: Assignment, at: int) -> list[ContestEvent]:
    events: list[ContestEvent] = []
    if wanted.zone not in (None, contest.zone) and not keeps_zone(
        contest.name, assignment.name, contest.zone
    ):
        events.append(ContestDescribed(contest.title, wanted.zone, contest.challenges))
    if (opens := assignment.plan.opens) and wanted.at is not None and wanted.at <= opens:
        error = InputError(
            f"{assignment.name} opens on {written(opens, contest.zone)}, so it is due after that"
        )
        raise error.coded("opens_after_deadline")
    if (wanted.at, wanted.at) != (assignment.set_for, assignment.deadline):
        events.append(DeadlineSet(assignment.name, wanted.at))
    return events


def _open(contest: Contest, assignment: Assignment, at: int) -> list[ContestEvent]:
    if not assignment.is_past(None, at):
        return []
    deadline = assignment.set_for
    if deadline is not None and deadline <= at:
        if most_points(assignment.plan) is not None:
            raise ConflictError(
                f"the deadline of {assignment.name} was {written(deadline, contest.zone)}, and without one "
                "it would never be graded. Give a new one, as in "
                f"`seabattle contest open 2d --contest {contest.name} --assignment {assignment.name}`"
            ).coded("needs_deadline", assignment=assignment.name)
        deadline = None
    return [DeadlineSet(assignment.name, deadline)]


def _close(contest: Contest, assignment: Assignment, at: int) -> list[ContestEvent]:
    if not assignment.has_opened(at):
        opens = assignment.plan.opens or at
        error = ConflictError(
            f"{assignment.name} opens on {written(opens, contest.zone)}, so it cannot close yet"
        )
        raise error.coded("not_open_yet", assignment=assignment.name, at=opens)
    return [] if assignment.is_past(None, at) else [HandInsClosed(assignment.name, at)]


def _extend(
    name: str, until: int | None, contest: Contest, assignment: Assignment, at: int
) -> list[ContestEvent]:
    account = contest.hands_in_as(assignment, name)
    if until is not None:
        if assignment.deadline is None:
            raise ConflictError(
                f"there is no deadline, so {account} needs no more time; set a deadline first"
            ).coded("no_deadline")
        if until <= assignment.deadline:
            whose = "" if assignment.name == MAIN else f" for {assignment.name}"
            raise InputError(
                f"more time must end after everybody's deadline{whose}, "
                f"which is {written(assignment.deadline, contest.zone)}"
            ).coded("extension_too_early", at=assignment.deadline)
    if until == assignment.extensions.get(account):
        return []
    return [DeadlineExtended(assignment.name, account, until)]


def check_moment(at: int | None) -> None:
    if at is not None and not _EARLIEST <= at < _LATEST:
        raise InputError("a deadline lies in the years 2000 to 2999, and is sent in Unix milliseconds")
