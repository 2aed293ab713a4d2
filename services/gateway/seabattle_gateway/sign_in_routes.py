"""The routes for signing up with a link, for signing in, and for changing one's password."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request, Response

from seabattle_accounts.logins import Login
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalAssignment, OptionalContest
from seabattle_arena.routing import Router, caller_of
from seabattle_contest import finding, own_password, sign_up
from seabattle_errors import ForbiddenError, LoginError, TooManyError
from seabattle_service.rates import Buckets
from seabattle_service.responses import address_of_client, as_json, problems

from .access import REFUSALS, Access

# A whole class may share an address.
_TRIES, _TRIES_A_SECOND = 200, 0.2
_CHANGES = 10  # Of one person's password, in a minute.


@dataclass
class SignIn:
    """`name` is an account's, a login, or that of one of the staff.

    The organiser gives `organiser` and her token.
    """

    name: str
    password: str


@dataclass
class SignedIn:
    """`name` is null if nobody is. For one of a team it is the team's account, and `person` is her own.

    For one of the staff it is her name, and `staff_of` is her contest.
    """

    name: str | None
    organiser: bool
    person: str | None = None
    staff_of: str | None = None


def _shown(login: Login | None) -> SignedIn:
    if login is None:
        return SignedIn(None, False)
    return SignedIn(
        login.called, login.is_organiser, login.standing and login.key, login.staff and login.staff.contest
    )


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

    AnyLogin = Annotated[Login, Depends(access.require_login)]
    signed_in = {"responses": problems(*REFUSALS), "openapi_extra": {"security": [{"bot": []}]}}
    changes = Buckets(_CHANGES / 60)

    @routes.serve_as(finding.find_account, **signed_in)
    async def find_account(
        login: AnyLogin,
        called: str | None = None,
        contest: OptionalContest = None,
        assignment: OptionalAssignment = None,
    ) -> finding.Found:
        if login.standing:
            return await arena.database.read(finding.own_account, login.standing, called)
        if login.is_worker:
            raise ForbiddenError("a worker has no account")
        return await finding.find_account(arena, called, contest, assignment)

    routes.serve(own_password.suggest_password)

    @routes.serve_as(own_password.change_password, status_code=204, **signed_in)
    async def change_password(
        request: Request, login: AnyLogin, change: own_password.PasswordChange
    ) -> Response:
        if not changes.take(login.key, _CHANGES):
            raise TooManyError("that is too many tries; wait a minute").coded("too_many_passwords")
        had_session, response = await access.signed_in(request), Response(status_code=204)
        await own_password.change_password(arena.called_by(caller_of(request)), change)
        if had_session:
            await access.replace_session(
                request, response, await access.check_password(request, login.key, change.new)
            )
        return response

    return routes
