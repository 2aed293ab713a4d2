"""Gives a class its accounts from a roster, which may be given again as it changes."""

import asyncio
from collections.abc import AsyncGenerator, Collection
from dataclasses import dataclass, replace
from typing import Annotated

from seabattle_accounts.kinds import ERASED, REGISTERED, REMOVED
from seabattle_accounts.registry import of_every_kind, refusal_of_name
from seabattle_accounts.students import DETAILS, PRIVATE, Student, check_details
from seabattle_arena.arena import Arena, LocalArena
from seabattle_arena.use_cases import Body, use_case
from seabattle_errors import ConflictError, InputError, SeabattleError
from seabattle_formats.files import FILE_BYTES
from seabattle_protocol.names import check_name

from .accounts import Password, as_typed, describe, everybody
from .roster import ROSTER_BOTS, Roster
from .roster.comparing import Change, Comparison, compare


@dataclass
class ChangedStudent:
    """What her account has, beside what the roster says. `confirm` marks one who may be somebody else."""

    old: Student
    new: Student
    confirm: bool


@dataclass
class ReadRoster:
    """`notes` say how it was read. `registered` has the accounts that its students have already.

    `missing` are the students who have an account and are not in it.
    """

    students: list[Student]
    notes: list[str]
    registered: list[str]
    new: list[str]
    changed: list[ChangedStudent]
    missing: list[Student]


@dataclass
class Passwords:
    """`problem` says why the rest were not added, if it failed half way."""

    passwords: list[Password]
    problem: str | None = None


@use_case("POST /api/contest/students", once=True)
async def add_students(
    arena: LocalArena,
    students: Annotated[list[Student], Body(4 * FILE_BYTES)],
    same: list[str] | None = None,
    different: list[str] | None = None,
    only_new: bool = False,
) -> Passwords:
    """Adds them, and saves what has changed. If any of them cannot be added, nobody is.

    One with an empty `name` gets a pseudonym. Where a row may be another person than its account's
    owner, name that account in `same` to correct her details, or in `different` to add somebody new.
    With `only_new`, they are added one by one as they stand, and a name that is taken is refused.
    """
    if len(students) > ROSTER_BOTS:
        raise InputError(f"{ROSTER_BOTS:,} students may be added at once")
    sent, made = list(map(as_typed, students)), Passwords([])
    try:
        if only_new:
            for one in sent:
                made.passwords.append(Password(one.name, await arena.registry.add(one)))
        else:
            found = await check_roster(arena, Roster(sent, [], is_title_chosen=True), different or ())
            async for one, password in add_all(arena, found, same or ()):
                made.passwords.append(Password(one.name, password or await arena.registry.recall(one.name)))
    except SeabattleError as error:
        if not made.passwords:
            raise
        made.problem = str(error)  # To raise would lose the passwords that were made.
    return made


async def add_account(arena: Arena, student: Student) -> str:
    """Give the only copy of her password."""
    (made,) = (await add_students(arena, [student], only_new=True)).passwords
    assert made.password
    return made.password


async def preview_roster(arena: Arena, roster: Roster) -> ReadRoster:
    found = await check_roster(arena, roster)
    changed = [ChangedStudent(one.old, one.new, one.confirm) for one in found.changed]
    registered = sorted({*found.accounts} - {*found.new})
    return ReadRoster(
        found.students, roster.notes + found.notes, registered, found.new, changed, found.missing
    )


async def check_roster(arena: Arena, roster: Roster, different: Collection[str] = ()) -> Comparison:
    """Say who is new, who is changed and who is missing. Raise if anybody could not be added."""
    listed = set[str]()
    for student in roster.students:
        check_details(student)
        if student.name or not any(getattr(student, field) for field in PRIVATE):
            check_name(student.name)
            if student.name in listed:
                raise InputError(f"{student.name} is listed twice. Nobody was added")
            listed.add(student.name)
    people = await everybody(arena)
    known, registered = of_every_kind(people), set(people[REGISTERED])
    found = await asyncio.to_thread(  # A gateway has games to carry.
        compare, roster.students, known, different, is_title_chosen=roster.is_title_chosen
    )
    for kind in (REMOVED, ERASED):
        for name in {one.name for one in people[kind]}.intersection(found.accounts):
            row = found.students[found.accounts.index(name)]
            raise ConflictError(
                f"the row of {row.full_name or name} cannot be added: {refusal_of_name(name, kind)}. "
                "Nobody was added. If she has left the class, delete her row"
            )
    found.missing = [one for one in found.missing if one in registered]
    return found


def in_words(change: Change) -> str:
    """Set the old beside the new, as in `ada: Ada Quill → Ada Stone`."""
    pairs = ((getattr(change.old, field), getattr(change.new, field)) for field in DETAILS)
    said = [f"{old or '(none)'} → {new}" for old, new in pairs if new and new != old]
    return f"{change.old.name}: {'; '.join(said or [f'the roster has her as {change.new.name}'])}"


async def add_all(
    arena: Arena, found: Comparison, same: Collection[str]
) -> AsyncGenerator[tuple[Student, str | None]]:
    """Give each row with its account and any new password, so that a failure half way loses none.

    Those who are registered already keep theirs, so the same roster can be given again. `same` has the
    accounts whose doubtful rows the organiser has seen, and taken for their owners'.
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
    for student, account in zip(found.students, found.accounts, strict=True):
        yield replace(student, name=account), await add_account(arena, student) if account in new else None
