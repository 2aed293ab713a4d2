"""Who is asking, and whether it may."""

import re
from contextlib import suppress
from hashlib import sha256
from secrets import token_hex
from urllib.parse import urlsplit

from fastapi import Request, Response
from starlette.requests import HTTPConnection

from seabattle_accounts.logins import SESSION_SECONDS, Login, Logins
from seabattle_arena.arena import Caller
from seabattle_contest.finding import not_yours
from seabattle_errors import ForbiddenError, LoginError, TooManyError
from seabattle_service.responses import address_of_client, is_secure
from seabattle_store.database import Database

from .jurisdiction import check_named

_COOKIE = "seabattle_guest"
_COOKIE_SECONDS = 30 * 86_400
_SESSION = "seabattle_session"
REFUSALS = (401, 403, 404, 409, 429)  # What a route that needs a login may answer.


class _NoCookieError(LoginError):
    asks_for_password = False


class Access:
    def __init__(self, database: Database, logins: Logins, public_url: str | None, *, guests: bool) -> None:
        self.guests = guests
        self._database = database
        self._logins = logins
        self._public_host = urlsplit(public_url or "").netloc.lower()

    def check_origin(self, request: HTTPConnection, *, needed: bool) -> None:
        """A browser sends its cookies and remembered passwords on any site's behalf, and names that site."""
        origin = request.headers.get("origin")
        if origin is None and not needed:
            return
        scheme, _, host = (origin or "").lower().partition("://")
        usual_port = ":443" if scheme == "https" else ":80"
        ours = {
            one.removesuffix(usual_port)
            for one in (request.headers.get("host", "").lower(), self._public_host)
        }
        if not host or host.removesuffix(usual_port) not in ours:
            raise ForbiddenError(
                "this request's Origin is not the arena's own page; a proxy must pass Host on"
            )

    async def login(self, request: HTTPConnection) -> Login | None:
        self.check_origin(request, needed=False)
        return await self._logins.check(request.headers.get("authorization", ""), address_of_client(request))

    async def require_staff(self, request: Request) -> Login:
        """Let in the organiser, or one of the staff within her contest, by session or else by password."""
        login = await self.signed_in(request)
        if login and (login.is_organiser or login.staff):
            self.check_origin(request, needed=request.method != "GET")
        else:
            login = await self.login(request) or login
        if login is None or not (login.is_organiser or login.staff):
            raise (ForbiddenError if login else LoginError)(
                "this needs the organiser's token or a password of the staff: put organiser:TOKEN@ or "
                "NAME:PASSWORD@ in the arena's URL. `seabattle organiser token` prints the token on the "
                "arena's machine"
            )
        return await self._let_in(request, login)

    async def require_organiser(self, request: Request) -> None:
        if not (await self.require_staff(request)).is_organiser:
            raise ForbiddenError("only the organiser may do this, and not the staff").coded("organiser_only")

    async def _let_in(self, request: Request, login: Login) -> Login:
        if login.staff:
            named = [*request.path_params.items(), *request.query_params.multi_items()]
            await self._database.read(check_named, login.staff, named)
        own = login.standing
        request.state.caller = Caller(
            login.is_organiser, None, own and own.account, own and own.person, login.staff
        )
        return login

    async def require_worker(self, request: Request) -> None:
        login = await self.login(request)
        if login is None or not login.is_worker:
            raise (ForbiddenError if login else LoginError)(
                "this needs a worker's token, which `seabattle organiser token --worker` prints"
            )

    async def require_login(self, request: Request) -> Login:
        """Say who is asking. A session comes first, since a password may be a proxy's."""
        if login := await self.signed_in(request):
            self.check_origin(request, needed=request.method != "GET")
        elif (login := await self.login(request)) is None:
            raise LoginError(
                "this needs the account's password: sign in, or put NAME:PASSWORD@ in the arena's URL"
            )
        return await self._let_in(request, login)

    async def require_author(self, name: str, request: Request) -> Login:
        """Let in its owner or its members, the staff of its contest, or the organiser."""
        login = await self.require_login(request)
        if not (login.is_organiser or login.staff or (login.standing and name in (login.name, login.key))):
            raise not_yours(name, login.name)
        return login

    async def author_if_any(self, request: Request) -> str | None:
        """Give the account that is asking, on a route that refuses nobody."""
        with suppress(LoginError, ForbiddenError, TooManyError):
            if (login := await self.signed_in(request) or await self.login(request)) and login.standing:
                return login.name
        return None

    async def signed_in(self, request: Request) -> Login | None:
        return await self._logins.check_session(_cookie(request, _SESSION))

    async def check_password(self, request: Request, name: str, password: str) -> Login:
        """As a person types them."""
        login = await self._logins.check_password(name, password.strip(), address_of_client(request))
        if login.is_worker:
            raise ForbiddenError("a worker's token is of no use on the page")
        return login

    async def replace_session(self, request: Request, response: Response, login: Login | None) -> None:
        """End this browser's session, for any copy of its cookie too. With a `login`, begin another."""
        await self._logins.end_session(_cookie(request, _SESSION))
        value, seconds = (await self._logins.begin_session(login), SESSION_SECONDS) if login else ("", 0)
        _set_cookie(request, response, _SESSION, value, seconds)

    def secret_of(self, request: Request, asked: object) -> str:
        """Give a secret that is the same only for a request that is sent again under its Idempotency-Key.

        The ids and passwords that a request makes follow from it. So a repeat finds its own work, even after
        a crash or at another gateway, and no answer need be stored.
        """
        key = request.headers.get("idempotency-key") or token_hex(16)
        return self._logins.secret_of(f"request {key!r} {request.url.path!r} {asked!r}")

    def address(self, request: HTTPConnection) -> str:
        """Give what stands for a client's address in the database, from which it cannot be worked out."""
        return self._logins.secret_of(f"address {address_of_client(request)}")[:32]

    def guest(self, request: HTTPConnection) -> str | None:
        """The hash of its cookie, which is all that the arena stores."""
        cookie = _cookie_of(request)
        return cookie and sha256(cookie.encode()).hexdigest()

    def require_guest(self, request: HTTPConnection) -> str:
        """For a write."""
        self._check_guests(request)
        return self.require_cookie(request)

    def require_cookie(self, request: HTTPConnection) -> str:
        """For a WebSocket. A game that is under way when guests are turned off may be finished."""
        self.check_origin(request, needed=True)
        if guest := self.guest(request):
            return guest
        raise _NoCookieError("playing needs the cookie from POST /api/guest")

    def give_cookie(self, request: Request, response: Response) -> None:
        self._check_guests(request)
        _set_cookie(request, response, _COOKIE, _cookie_of(request) or token_hex(16), _COOKIE_SECONDS)

    def _check_guests(self, request: HTTPConnection) -> None:
        self.check_origin(request, needed=True)
        if not self.guests:
            raise ForbiddenError("the organiser has turned guests off").coded("guests_off")


def _own_name(request: HTTPConnection, name: str) -> str:
    """Browsers keep cookies by host and path alone, so the name tells two arenas on one host apart.

    It has the scheme too, since a page without TLS may not replace a cookie that was set with it.
    """
    port = re.search(r":([0-9]{1,5})$", request.headers.get("host", ""))
    scheme = "https" if is_secure(request) else "http"
    return f"{name}_{scheme}{port[1] if port else ''}"


def _cookie(request: HTTPConnection, name: str) -> str:
    return request.cookies.get(_own_name(request, name), "")


def _cookie_of(request: HTTPConnection) -> str | None:
    cookie = _cookie(request, _COOKIE)
    return cookie if re.fullmatch("[0-9a-f]{32}", cookie) else None


def _set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    # With no path, the browser keeps it for the folder of this route, wherever a proxy has put that.
    secure = request.headers["origin"].lower().startswith("https:")
    response.set_cookie(
        _own_name(request, name),
        value,
        max_age=seconds,
        path=None,
        secure=secure,
        httponly=True,
        samesite="strict",
    )
