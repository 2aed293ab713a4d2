"""The organiser's routes for her class: rosters, accounts and passwords."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from msgspec.structs import asdict

from seabattle_errors import InputError, SeabattleError
from seabattle_formats.roster import ROSTER_BOTS, Columns, Student
from seabattle_organiser import bots
from seabattle_organiser.class_list import ClassList
from seabattle_organiser.direct import DirectArena
from seabattle_organiser.files import FILE_BYTES, read_sent_roster
from seabattle_service.responses import as_json

from .bodies import SIGNED_IN, TAKES_BYTES, read_body, read_bytes, takes

_STUDENTS_BYTES = 4 * FILE_BYTES

Column = Annotated[str | None, Query(max_length=200)]


@dataclass
class NewStudent:
    """`name` is the account, and `title` is public too. The rest is for the organiser alone."""

    name: str
    title: str | None = None
    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None

    def student(self) -> Student:
        said = {field: (text or "").strip() or None for field, text in vars(self).items() if field != "name"}
        return Student(self.name.strip().lower(), **said)


@dataclass
class ReadRoster:
    """`notes` say how it was read. `registered` has those of its students who have accounts already."""

    students: list[NewStudent]
    notes: list[str]
    registered: list[str]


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


def student_routes(arena: DirectArena) -> APIRouter:
    routes = APIRouter()
    takes_students = takes(NewStudent)
    body = takes_students["requestBody"]["content"]["application/json"]
    body["schema"] = {"type": "array", "items": body["schema"], "maxItems": ROSTER_BOTS}

    @routes.post("/roster", response_model=ReadRoster, openapi_extra=SIGNED_IN | TAKES_BYTES)
    async def read_roster(
        request: Request,
        name_column: Column = None,
        title_column: Column = None,
        id_column: Column = None,
        full_name_column: Column = None,
    ) -> Response:
        """Says how a roster's bytes are read, and adds nobody."""
        data = await read_bytes(request, FILE_BYTES, InputError(f"a roster may have {FILE_BYTES:,} bytes"))
        chosen = (name_column, title_column, id_column, full_name_column)
        roster = await asyncio.to_thread(read_sent_roster, data, Columns(*(one or None for one in chosen)))
        known = await bots.check_roster(arena, roster.students)
        students = [NewStudent(**asdict(student)) for student in roster.students]
        return as_json(ReadRoster(students, roster.notes, sorted(known)))

    @routes.get("/students", response_model=ClassList, openapi_extra=SIGNED_IN)
    async def class_list(ladder: str | None = None, tournament: str | None = None) -> Response:
        """Every student with the hand-in that counts, the deadline, the link, and what is identical."""
        return as_json(await arena.contest.class_list(ladder, tournament))

    @routes.post("/students", response_model=Passwords, openapi_extra=SIGNED_IN | takes_students)
    async def add(request: Request) -> Response:
        """Adds them. If any of them cannot be added, nobody is."""
        sent = await read_body(request, list[NewStudent], _STUDENTS_BYTES)
        if len(sent) > ROSTER_BOTS:
            raise InputError(f"{ROSTER_BOTS:,} students may be added at once")
        made = Passwords([])
        try:
            async for one in bots.add_all(arena, [new.student() for new in sent]):
                made.passwords.append(Password(one.name, one.password))
        except SeabattleError as error:
            if not made.passwords:
                raise
            made.problem = str(error)  # To raise would lose the passwords that were made.
        return as_json(made)

    @routes.post("/students/{name}/password", response_model=Password, openapi_extra=SIGNED_IN)
    async def reset(name: str) -> Response:
        """Gives her a new password."""
        return as_json(Password(name, await arena.registry.reset(name)))

    @routes.delete("/students/{name}", status_code=204, openapi_extra=SIGNED_IN)
    async def remove(name: str) -> Response:
        """Deletes her account, with its versions and logs. Its games stay."""
        await arena.registry.remove(name)
        return Response(status_code=204)

    return routes
