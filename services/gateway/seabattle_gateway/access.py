"""Who is asking, and whether it may."""

import re
from hashlib import sha256
from secrets import token_hex
from typing import TypeVar
from urllib.parse import urlsplit

import msgspec
from fastapi import Request, Response
from starlette.requests import ClientDisconnect, HTTPConnection

from seabattle_accounts.logins import Login, Logins
from seabattle_errors import ForbiddenError, InputError, LoginError
from seabattle_service.responses import address_of_client

T = TypeVar("T")

_COOKIE = "seabattle_guest"
_COOKIE_SECONDS = 30 * 86_400


class _NoCookieError(LoginError):
    asks_for_password = False


class Access:
    def __init__(self, logins: Logins, public_url: str | None, *, guests: bool) -> None:
        self.guests = guests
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

    async def require_organiser(self, request: Request) -> None:
        login = await self.login(request)
        if login is None or not login.is_organiser:
            raise (ForbiddenError if login else LoginError)(
                "this needs the organiser's token: put organiser:TOKEN@ in the arena's URL. "
                "`seabattle organiser token` prints it on the arena's machine"
            )
        request.state.is_organiser = True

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
        # With no path, the browser keeps it for the folder of this route, wherever a proxy has put that.
        response.set_cookie(
            _COOKIE,
            _cookie_of(request) or token_hex(16),
            max_age=_COOKIE_SECONDS,
            path=None,
            secure=request.headers["origin"].lower().startswith("https:"),
            httponly=True,
            samesite="strict",
        )

    def _check_guests(self, request: HTTPConnection) -> None:
        self.check_origin(request, needed=True)
        if not self.guests:
            raise ForbiddenError("the organiser has turned guests off")


def _cookie_of(request: HTTPConnection) -> str | None:
    cookie = request.cookies.get(_COOKIE, "")
    return cookie if re.fullmatch("[0-9a-f]{32}", cookie) else None


async def read_body(request: Request, form: type[T], most_bytes: int) -> T:
    body = bytearray()
    try:
        async for part in request.stream():
            body += part
            if len(body) > most_bytes:
                raise InputError(f"this request's body may have {most_bytes:,} bytes")
        return msgspec.json.decode(body, type=form)
    except InputError:
        raise
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise InputError(f"this request's body cannot be read: {str(error)[:200]}") from None
