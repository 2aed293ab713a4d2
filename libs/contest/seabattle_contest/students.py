"""Gives a class its accounts from a roster, which may be given again as it changes."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter
from typing import Annotated

from sqlalchemy import Connection

from seabattle_accounts.kinds import ERASED, REGISTERED, REMOVED
from seabattle_accounts.registry import NameTakenError, of_every_kind, refusal_of_name, refuse_twin
from seabattle_accounts.students import DETAILS, PRIVATE, Student, check_details, login_key
from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.ids import OptionalContest
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.contest.events import Actor
from seabattle_competition.events import MAIN
from seabattle_errors import ConflictError, InputError, SeabattleError
from seabattle_formats.files import FILE_BYTES
from seabattle_protocol.names import ORGANISER, WORKER, check_name
from seabattle_protocol.pseudonyms import is_pseudonym, new_pseudonym
from seabattle_store import contests

from .accounts import Password, as_typed, describe, everybody, refuse_login, taken_names
from .assignments import ContestReport, contest_meant, list_contests
from .freezing import follow_accounts
from .roster import ROSTER_BOTS, Roster
from .roster.comparing import Change, Comparison, compare
from .roster.teams import plan_teams
from .teams import Joining, join_team, list_teams

# Whoever had one of these could pass for the arena.
RESERVED = (ORGANISER, WORKER)
_NAME_PARTS = ("given_name", "family_name")


@dataclass
class ChangedStudent:
    """What her account has, beside what the roster says. `confirm` marks one who may be somebody else."""

    old: Student
    new: Student
    confirm: bool


@dataclass
class ReadRoster:
    """`notes` say how it was read. `registered` has the accounts that its students have already.

    `missing` are the students who have an account and are not in it. `contest` is the one that it was
    compared with, and `private_names` says that its new accounts get pseudonyms. `teams` has, by label, the
    accounts that would join each team.
    """

    students: list[Student]
    notes: list[str]
    registered: list[str]
    new: list[str]
    changed: list[ChangedStudent]
    missing: list[Student]
    contest: str
    private_names: bool
    teams: dict[str, list[str]]


@dataclass
class Passwords:
    """`problem` says why the rest were not added, if it failed half way.

    `left_out` has the removed and erased accounts whose rows were passed over.
    """

    passwords: list[Password]
    problem: str | None = None
    left_out: list[str] = field(default_factory=list)


@use_case("POST /api/contest/students", once=True)
async def add_students(
    arena: LocalArena,
    students: Annotated[list[Student], Body(4 * FILE_BYTES)],
    same: list[str] | None = None,
    different: list[str] | None = None,
    only_new: bool = False,
    contest: OptionalContest = None,
    more: bool = False,
) -> Passwords:
    """Adds them to a contest, and saves what has changed. If any of them cannot be added, nobody is.

    One with an empty `name` gets a pseudonym. So does everybody in a contest with points, where a `name`
    is taken for her `login`. Where a row may be another person than its account's owner, name that
    account in `same` to correct her details, or in `different` to add somebody new. Those with the same
    `team` become one.

    With `only_new`, they are added one by one as they stand, and a name that is taken is refused. One
    with a `login` and an empty `name` gets a pseudonym. With `more` as well, the contest's history lists
    them together with those of the next request.
    """
    if len(students) > ROSTER_BOTS:
        raise InputError(f"{ROSTER_BOTS:,} students may be added at once")
    sent, made = list(map(as_typed, students)), Passwords([])
    report = await contest_meant(arena, contest)
    try:
        if only_new:
            await _add_each(arena, sent, report.name, made, more=more)
        else:
            found = await check_roster(arena, Roster(sent, [], is_title_chosen=True), report, different or ())
            made.left_out = found.left_out
            try:
                async for one, new in add_all(arena, found, report.name, same or ()):
                    made.passwords.append(Password(one.name, new or await arena.registry.recall(one.name)))
            finally:
                made.passwords.sort(key=lambda one: found.accounts.index(one.name))
    except SeabattleError as error:
        if not made.passwords:
            raise
        made.problem = str(error)  # To raise would lose the passwords that were made.
    return made


async def doubt_of(arena: Arena, usual: ContestReport) -> str | None:
    """Say why an organiser who names no contest may not mean the usual one. An account can never move."""
    every = (await list_contests(arena)).contests if arena.is_organisers else []
    others = [one for one in every if one.name not in (MAIN, usual.name)]
    said = f"This adds to the contest {usual.name}, and an account cannot move to another."
    if empty := next((one.name for one in others if not one.accounts), None):
        return f"{said} For {empty}, which has no accounts yet, add --contest {empty}."
    if others:
        return f"{said} For {' or '.join(one.name for one in others[:5])}, add --contest NAME."
    return None


async def _add_each(
    arena: LocalArena, students: list[Student], contest: str, made: Passwords, *, more: bool
) -> None:
    try:
        for one in students:
            if one.name in RESERVED:
                raise ConflictError(f"{one.name} is the arena's own name; choose another").coded(
                    "name_taken", name=one.name
                )
            check = partial(_refuse_double, student=one, contest=contest)
            if one.name or not one.login:
                made.passwords.append(Password(one.name, await arena.registry.add(one, contest, check)))
            else:
                made.passwords.append(await add_under_pseudonym(arena, one, contest, check))
    finally:
        if not more:
            with suppress(SeabattleError):  # No password may be lost over it, and the director catches up.
                await arena.database.write(_record, contest, arena.actor)


def _refuse_double(connection: Connection, student: Student, contest: str) -> None:
    refuse_twin(connection, student, contest)
    if not student.name:  # A roster's rows have been compared, and a second Ada may have been confirmed.
        refuse_login(connection, student.login, contest)


async def add_under_pseudonym(
    arena: LocalArena,
    student: Student,
    contest: str,
    also: Callable[[Connection], None],
    kind: str = REGISTERED,
) -> Password:
    """Add her. Pseudonyms follow from the request's secret, so a repeat comes to the one that it made."""
    taken = set[str]()
    while True:
        taken.add(name := new_pseudonym(taken, arena.secret))
        with suppress(NameTakenError):
            return Password(name, await arena.registry.add(replace(student, name=name), contest, also, kind))


def _record(connection: Connection, contest: str, by: Actor) -> None:
    follow_accounts(contests.Held(connection, contest), by)


async def add_account(arena: Arena, student: Student, contest: str, *, more: bool = False) -> str:
    """Give the only copy of her password."""
    (made,) = (await add_students(arena, [student], only_new=True, contest=contest, more=more)).passwords
    assert made.password
    return made.password


async def preview_roster(arena: Arena, roster: Roster, contest: ContestReport) -> ReadRoster:
    found = await check_roster(arena, roster, contest)
    changed = [ChangedStudent(one.old, one.new, one.confirm) for one in found.changed]
    registered, notes = sorted({*found.accounts} - {*found.new}), roster.notes + found.notes
    return ReadRoster(
        found.students,
        notes,
        registered,
        found.new,
        changed,
        found.missing,
        contest.name,
        contest.has_points,
        found.teams,
    )


async def check_roster(
    arena: Arena, roster: Roster, contest: ContestReport, different: Collection[str] = ()
) -> Comparison:
    """Say who is new to a contest, who is changed and who is missing. Raise if anybody could not be added."""
    listed = set[str]()
    for student in roster.students:
        check_details(student)
        if student.name or not any(getattr(student, field) for field in PRIVATE):
            check_name(student.name)
            if student.name in listed:
                raise InputError(f"{student.name} is listed twice. Nobody was added")
            listed.add(student.name)
    # The names first, or a row that a repeat of this request adds in between would seem to be a stranger.
    in_arena, people = await taken_names(arena), await everybody(arena, contest.name)
    if contest.has_points:
        people[ERASED] = []  # So that a class that was added under public names can be erased and added anew.
    found = await asyncio.to_thread(  # A gateway has games to carry.
        compare,
        roster.students,
        of_every_kind(people),
        different,
        taken={*RESERVED, *in_arena},
        is_title_chosen=roster.is_title_chosen,
        private_names=contest.has_points,
    )
    _leave_out(found, {one.name: kind for kind in (REMOVED, ERASED) for one in people[kind]})
    registered = set(people[REGISTERED])
    found.missing = [one for one in found.missing if one in registered]
    if contest.has_points and (named := [name for name in found.accounts if not is_pseudonym(name)]):
        found.notes.append(
            f"The names of {len(named):,} of these accounts, such as {named[0]}, are public already, so "
            "anybody can work out their points. For pseudonyms, erase them and add the roster again."
        )
    plan_teams(found, people[REGISTERED], await list_teams(arena, contest.name))
    if found.new and contest.name != MAIN and arena.is_organisers:
        found.notes += _also_in_main(found.students, (await everybody(arena, MAIN))[REGISTERED])
    return found


def _also_in_main(roster: Sequence[Student], in_main: Sequence[Student]) -> list[str]:
    """Help an organiser who added the class first, and made its contest afterwards."""

    def marks(one: Student) -> set[str]:
        return {login_key(text) for text in (one.login, one.email, one.roster_id, one.full_name) if text}

    listed = {mark for one in roster for mark in marks(one)}
    if not in_main or not all(marks(one) & listed for one in in_main):
        return []
    return [
        f"Everybody in the contest {MAIN} is in this roster too, and keeps that account beside the new one. "
        f"If they were added there by mistake, `seabattle bot erase --all --contest {MAIN}` deletes those."
    ]


def _leave_out(found: Comparison, gone: dict[str, str]) -> None:
    """Pass over the rows of those who were removed or erased, since a course's site may still list them."""
    rows, doubtful = list(zip(found.students, found.accounts, strict=True)), found.doubtful
    for row, name in rows:
        if name in gone:
            who, why = row.full_name or row.login or name, refusal_of_name(name, gone[name])
            other = f". If she is somebody else, add --different {name}" * (name in doubtful)
            if len(rows) == 1:
                raise ConflictError(f"the row of {who} cannot be added: {why}{other}")
            found.left_out.append(name)
            found.notes.append(f"The row of {who} is left out: {why}{other}.")
    found.students = [row for row, name in rows if name not in gone]
    found.accounts = [name for _, name in rows if name not in gone]
    found.changed = [one for one in found.changed if one.old.name not in gone]


def in_words(change: Change) -> str:
    """Set the old beside the new, as in `ada: Ada Quill → Ada Stone`."""
    old, new = vars(change.old), vars(change.new)
    keys = [key for key in DETAILS if new[key] and new[key] != old[key]]
    keys = [key for key in keys if key not in _NAME_PARTS or "full_name" not in keys]
    said = [f"{old[key] or '(none)'} → {new[key]}" for key in keys]
    return f"{change.old.name}: {'; '.join(said or [f'the roster has her as {change.new.name}'])}"


async def add_all(
    arena: Arena, found: Comparison, contest: str, same: Collection[str]
) -> AsyncGenerator[tuple[Student, str | None]]:
    """Give each row with its account and any new password, so that a failure half way loses none.

    Those who are registered already keep theirs, so the same roster can be given again. `same` has the
    accounts whose doubtful rows the organiser has seen, and taken for their owners'.

    They come in the order of their accounts' names. Anybody may watch accounts appear, and the roster's own
    order would tell whose each pseudonym is.
    """
    if doubts := [in_words(one) for one in found.changed if one.confirm and one.old.name not in same]:
        raise ConflictError(
            f"the roster would change who these accounts belong to: {', '.join(doubts[:5])}. "
            "That must be confirmed. Nobody was added or changed"
        )
    if others := set(same) - set(found.accounts):
        raise ConflictError(
            f"no row of the roster is taken for {min(others)[:50]!r}, so read it again. "
            "Nobody was added or changed"
        )
    await describe(arena, [replace(change.new, name=change.old.name) for change in found.changed])
    new = set(found.new)
    try:
        # A request for each, since a whole class's users on the broker would take longer than one may.
        for student, account in sorted(zip(found.students, found.accounts, strict=True), key=itemgetter(1)):
            password = await add_account(arena, student, contest, more=True) if account in new else None
            yield replace(student, name=account), password
    finally:
        with suppress(SeabattleError):  # It records them all in one event.
            await add_students(arena, [], only_new=True, contest=contest)
    for label, members in sorted(found.teams.items(), key=itemgetter(1)):
        await join_team(arena, Joining(members, label), contest)
