"""Giving people accounts, one at a time or from a roster."""

import asyncio
from collections.abc import AsyncGenerator, Collection

from msgspec.structs import replace

from seabattle_accounts.kinds import ERASED, REGISTERED, REMOVED
from seabattle_accounts.registry import of_every_kind, refusal_of_name
from seabattle_arena.arena import Registry
from seabattle_errors import ConflictError, InputError
from seabattle_protocol.names import check_name

from .roster import Roster, Student
from .roster.comparing import Change, Comparison, compare
from .roster.students import DETAILS, PRIVATE, check_details


async def check_roster(registry: Registry, roster: Roster, different: Collection[str] = ()) -> Comparison:
    """Say who is new, who is changed and who is missing. Raise if anybody could not be added."""
    listed = set[str]()
    for student in roster.students:
        check_details(student)
        if student.name or not any(getattr(student, field) for field in PRIVATE):
            check_name(student.name)
            if student.name in listed:
                raise InputError(f"{student.name} is listed twice. Nobody was added")
            listed.add(student.name)
    people = await registry.people()
    known, registered = of_every_kind(people), set(people[REGISTERED])
    found = await asyncio.to_thread(  # A gateway has games to carry.
        compare, roster.students, known, different, is_title_chosen=roster.is_title_chosen
    )
    for kind in (REMOVED, ERASED):
        for name in {one.name for one in people[kind]}.intersection(found.accounts):
            row = found.students[found.accounts.index(name)]
            raise ConflictError(
                f"the row of {row.full_name or name} cannot be added: {refusal_of_name(name, kind)}. "
                "Nobody was added"
            )
    found.missing = [one for one in found.missing if one in registered]
    return found


def in_words(change: Change) -> str:
    """Set the old beside the new, as in `ada: Ada Quill → Ada Stone`."""
    pairs = ((getattr(change.old, field), getattr(change.new, field)) for field in DETAILS)
    said = [f"{old or '(none)'} → {new}" for old, new in pairs if new and new != old]
    return f"{change.old.name}: {'; '.join(said or [f'the roster has her as {change.new.name}'])}"


async def add_all(
    registry: Registry, found: Comparison, same: Collection[str]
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
    await registry.describe([replace(change.new, name=change.old.name) for change in found.changed])
    new = set(found.new)
    for student, account in zip(found.students, found.accounts, strict=True):
        yield replace(student, name=account), await registry.add(student) if account in new else None
