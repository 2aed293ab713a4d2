"""Signing in on the page."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from seabattle_accounts.logins import Login
from seabattle_service.responses import as_json, problems

from .access import Access
from .bodies import read_body, takes

_BODY_BYTES = 2048


@dataclass
class SignIn:
    """The organiser gives `organiser` and her token."""

    name: str
    password: str


@dataclass
class SignedIn:
    """`name` is null if nobody is."""

    name: str | None
    organiser: bool


def _shown(login: Login | None) -> Response:
    return as_json(SignedIn(login.name, login.is_organiser) if login else SignedIn(None, False))


def session_routes(access: Access) -> APIRouter:
    routes = APIRouter(prefix="/api/session", tags=["hand-ins"], responses=problems(503))

    @routes.get("", response_model=SignedIn)
    async def show(request: Request) -> Response:
        """Who this browser is signed in as."""
        return _shown(await access.signed_in(request))

    @routes.post("", response_model=SignedIn, responses=problems(401, 403, 429), openapi_extra=takes(SignIn))
    async def sign_in(request: Request) -> Response:
        """Sets a cookie that stands for the password in hand-ins' routes. It needs the page's `Origin`."""
        access.check_origin(request, needed=True)
        given = await read_body(request, SignIn, _BODY_BYTES)
        login = await access.check_password(request, given.name, given.password)
        await access.replace_session(request, response := _shown(login), login)
        return response

    @routes.delete("", response_model=SignedIn, responses=problems(403))
    async def sign_out(request: Request) -> Response:
        """Ends the session, for any copy of the cookie too."""
        access.check_origin(request, needed=True)
        await access.replace_session(request, response := _shown(None), None)
        return response

    return routes
