"""The routes for signing up with a link, and for signing in."""

from dataclasses import dataclass

from fastapi import Depends, Request, Response

from seabattle_accounts.logins import Login
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalContest
from seabattle_arena.routing import Router
from seabattle_contest import finding, sign_up
from seabattle_errors import ForbiddenError, LoginError, TooManyError
from seabattle_service.rates import Buckets
from seabattle_service.responses import address_of_client, as_json, problems

from .access import Access

# A whole class may share an address.
_TRIES, _TRIES_A_SECOND = 200, 0.2


@dataclass
class SignIn:
    """`name` is an account's, or its owner's login. The organiser gives `organiser` and her token."""

    name: str
    password: str


@dataclass
class SignedIn:
    """`name` is null if nobody is."""

    name: str | None
    organiser: bool


def _shown(login: Login | None) -> SignedIn:
    return SignedIn(login.name, login.is_organiser) if login else SignedIn(None, False)


def sign_in_routes(arena: LocalArena, access: Access) -> Router:
    routes, tries = Router(arena, "signing in", secret_of=access.secret_of), Buckets(_TRIES_A_SECOND)

    async def check_try(code: str, request: Request) -> None:
        access.check_origin(request, needed=False)
        if not tries.take(address_of_client(request), _TRIES):
            raise TooManyError(
                f"one address may try to sign up {_TRIES} times at once, and then once every "
                f"{1 / _TRIES_A_SECOND:.0f} s"
            ).coded("too_many_sign_ups")
        await sign_up.check_link(arena, code)

    async def check_origin(request: Request) -> None:
        access.check_origin(request, needed=True)

    routes.serve(sign_up.check_link, responses=problems(404))
    routes.serve(sign_up.sign_up, responses=problems(403, 404, 409, 429), dependencies=[Depends(check_try)])
    from_page, refusals = [Depends(check_origin)], problems(401, 403, 429)

    @routes.get("/api/session")
    async def show_session(request: Request) -> SignedIn:
        """Who this browser is signed in as."""
        return _shown(await access.signed_in(request))

    @routes.post("/api/session", response_model=SignedIn, responses=refusals, dependencies=from_page)
    async def sign_in(request: Request, given: SignIn) -> Response:
        """Sets a cookie that stands for the password in hand-ins' routes. It needs the page's `Origin`."""
        login = await access.check_password(request, given.name, given.password)
        await access.replace_session(request, response := as_json(_shown(login)), login)
        return response

    @routes.delete("/api/session", response_model=SignedIn, responses=problems(403), dependencies=from_page)
    async def sign_out(request: Request) -> Response:
        """Ends the session, for any copy of the cookie too."""
        await access.replace_session(request, response := as_json(_shown(None)), None)
        return response

    @routes.get("/api/login", responses=refusals, openapi_extra={"security": [{"bot": []}]})
    async def check_login(request: Request) -> None:
        """Answers 204 to a right password or token. A proxy can ask this before it lets a request in."""
        if await access.login(request) is None:
            raise LoginError("this needs a name and a password")

    @routes.serve_as(
        finding.find_account,
        responses=problems(401, 403, 404, 409, 429),
        openapi_extra={"security": [{"bot": []}]},
    )
    async def find_account(
        request: Request, called: str | None = None, contest: OptionalContest = None
    ) -> finding.Found:
        login = await access.require_login(request)
        if login.is_organiser:
            return await finding.find_account(arena, called, contest)
        if login.is_worker:
            raise ForbiddenError("a worker has no account")
        return await arena.database.read(finding.own_account, login.name, called)

    return routes
