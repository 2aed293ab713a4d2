"""The organiser's routes for her class: rosters, accounts and passwords."""

import asyncio
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from seabattle_arena.direct import DirectArena
from seabattle_contest import students
from seabattle_contest.class_list import ClassList, Person
from seabattle_contest.roster import ROSTER_BOTS, Columns, Roster, Student
from seabattle_errors import InputError, SeabattleError
from seabattle_formats.files import FILE_BYTES, roster_in
from seabattle_service.responses import as_json

from .access import Access
from .bodies import SIGNED_IN, TAKES_BYTES, read_body, read_bytes, read_form, takes

_STUDENTS_BYTES = 4 * FILE_BYTES
_FORM_BYTES = 64 * 1024

Column = Annotated[str | None, Query(max_length=200)]
Accounts = Annotated[list[str] | None, Query()]  # The limit on a URL's length bounds it.


@dataclass
class ChangedStudent:
    """What her account has, beside what the roster says. `confirm` marks one who may be somebody else."""

    old: Person
    new: Person
    confirm: bool


@dataclass
class ReadRoster:
    """`notes` say how it was read. `registered` has the accounts that its students have already.

    `missing` are the students who have an account and are not in it.
    """

    students: list[Person]
    notes: list[str]
    registered: list[str]
    new: list[str]
    changed: list[ChangedStudent]
    missing: list[Person]


@dataclass
class Details:
    """One that is left out stays as it is, and one that is empty is taken away."""

    title: str | None = None
    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None


@dataclass
class Erasure:
    names: list[str]


@dataclass
class Password:
    """The only copy. It is null for a student who was registered already, and keeps her own."""

    name: str
    password: str | None


@dataclass
class Passwords:
    """`problem` says why the rest were not added, if it failed half way."""

    passwords: list[Password]
    problem: str | None = None


def student_of(sent: Person) -> Student:
    said = {field: (text or "").strip() or None for field, text in vars(sent).items() if field != "name"}
    return Student(sent.name.strip().lower(), **said)


def student_routes(arena: DirectArena, access: Access) -> APIRouter:
    routes = APIRouter()
    takes_students = takes(Person)
    body = takes_students["requestBody"]["content"]["application/json"]
    body["schema"] = {"type": "array", "items": body["schema"], "maxItems": ROSTER_BOTS}
    no_answer: dict[str, Any] = {"status_code": 204, "response_class": Response}

    @routes.post("/roster", response_model=ReadRoster, openapi_extra=SIGNED_IN | TAKES_BYTES)
    async def read_roster(
        request: Request,
        name_column: Column = None,
        title_column: Column = None,
        id_column: Column = None,
        full_name_column: Column = None,
    ) -> Response:
        """Says how a roster's bytes are read, and who is new, changed or missing. It adds nobody."""
        data = await read_bytes(request, FILE_BYTES, InputError(f"a roster may have {FILE_BYTES:,} bytes"))
        chosen = Columns(*(one or None for one in (name_column, title_column, id_column, full_name_column)))
        roster = await asyncio.to_thread(roster_in, data, "the roster", chosen)
        found = await students.check_roster(arena.registry, roster)
        return as_json(
            ReadRoster(
                list(map(Person.of, found.students)),
                roster.notes + found.notes,
                sorted({*found.accounts} - {*found.new}),
                found.new,
                [
                    ChangedStudent(Person.of(one.old), Person.of(one.new), one.confirm)
                    for one in found.changed
                ],
                list(map(Person.of, found.missing)),
            )
        )

    @routes.get("/students", response_model=ClassList, openapi_extra=SIGNED_IN)
    async def class_list(ladder: str | None = None, tournament: str | None = None) -> Response:
        """Every student with the hand-in that counts, the deadline, the link, and what is identical."""
        return as_json(await arena.contest.class_list(ladder, tournament))

    @routes.post("/students", response_model=Passwords, openapi_extra=SIGNED_IN | takes_students)
    async def add(
        request: Request, same: Accounts = None, different: Accounts = None, only_new: bool = False
    ) -> Response:
        """Adds them, and saves what has changed. If any of them cannot be added, nobody is.

        One with an empty `name` gets a pseudonym. Where a row may be another person than its account's
        owner, name that account in `same` to correct her details, or in `different` to add somebody new.
        With `only_new`, they are added one by one as they stand, and a name that is taken is refused.
        """
        sent = list(map(student_of, await read_body(request, list[Person], _STUDENTS_BYTES)))
        if len(sent) > ROSTER_BOTS:
            raise InputError(f"{ROSTER_BOTS:,} students may be added at once")
        registry, made = arena.registry.for_request(access.secret_of(request, sent)), Passwords([])
        try:
            if only_new:
                for one in sent:
                    made.passwords.append(Password(one.name, await registry.add(one)))
            else:
                found = await students.check_roster(
                    registry, Roster(sent, [], is_title_chosen=True), different or ()
                )
                async for one, password in students.add_all(registry, found, same or ()):
                    made.passwords.append(Password(one.name, password or await registry.recall(one.name)))
        except SeabattleError as error:
            if not made.passwords:
                raise
            made.problem = str(error)  # To raise would lose the passwords that were made.
        return as_json(made)

    @routes.patch("/students/{name}", openapi_extra=SIGNED_IN | takes(Details), **no_answer)
    async def edit(name: str, request: Request) -> None:
        """Changes her title or her private details."""
        said = vars(await read_form(request, Details, _FORM_BYTES))
        await arena.registry.describe(
            [Student(name, **{key: text and text.strip() for key, text in said.items()})]
        )

    @routes.post("/students/{name}/password", response_model=Password, openapi_extra=SIGNED_IN)
    async def reset(name: str, request: Request) -> Response:
        """Gives her a new password."""
        return as_json(
            Password(name, await arena.registry.for_request(access.secret_of(request)).reset(name))
        )

    @routes.delete("/students/{name}", openapi_extra=SIGNED_IN, **no_answer)
    async def remove(name: str) -> None:
        """Takes away her sign-in and her place on ladders. Her work is kept, so it can be undone."""
        await arena.registry.remove(name)

    @routes.post("/students/{name}/restore", openapi_extra=SIGNED_IN, **no_answer)
    async def restore(name: str) -> None:
        """Undoes her removal."""
        await arena.registry.restore(name)

    @routes.post("/erase", openapi_extra=SIGNED_IN | takes(Erasure), **no_answer)
    async def erase(request: Request) -> None:
        """Deletes their code, logs and private details for good. Their signed games stay."""
        await arena.erase((await read_form(request, Erasure, _FORM_BYTES)).names)

    return routes
