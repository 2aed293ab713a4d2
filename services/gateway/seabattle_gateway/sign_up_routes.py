"""The routes behind a sign-up link, which are open to whoever has its code."""

from fastapi import APIRouter, Request, Response

from seabattle_arena.direct import DirectArena
from seabattle_contest import sign_up
from seabattle_contest.class_list import Person
from seabattle_errors import TooManyError
from seabattle_service.rates import Buckets
from seabattle_service.responses import address_of_client, as_json, problems

from .access import Access
from .bodies import read_form, takes
from .student_routes import Password, student_of

_BODY_BYTES = 4096
# A whole class may share an address.
_TRIES, _TRIES_A_SECOND = 200, 0.2


def sign_up_routes(arena: DirectArena, access: Access) -> APIRouter:
    routes = APIRouter(prefix="/sign-up/{code}", tags=["contest"], responses=problems(403, 404, 409, 429))
    tries = Buckets(_TRIES_A_SECOND)

    @routes.get("", response_model=sign_up.Link)
    async def show(code: str) -> Response:
        """Whether the link works, and how many places it has left."""
        return as_json(await arena.database.read(sign_up.find, code))

    @routes.post("", response_model=Password, openapi_extra=takes(Person))
    async def join(code: str, request: Request) -> Response:
        """Makes an account, which needs a `full_name`, and gives the only copy of its password."""
        access.check_origin(request, needed=False)
        if not tries.take(address_of_client(request), _TRIES):
            raise TooManyError(
                f"one address may try to sign up {_TRIES} times at once, and then once every "
                f"{1 / _TRIES_A_SECOND:.0f} s"
            )
        await arena.database.read(sign_up.find, code)
        student = student_of(await read_form(request, Person, _BODY_BYTES))
        registry = arena.registry.for_request(access.secret_of(request, student))
        password = await sign_up.sign_up(arena.database, registry, code, student)
        return as_json(Password(student.name, password))

    return routes
