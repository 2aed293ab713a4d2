"""Who is behind a request's HTTP Basic header."""

import asyncio
import base64
import hmac
import re
from collections import Counter
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import Connection

from seabattle_errors import LoginError, TooManyError
from seabattle_protocol import names
from seabattle_service.rates import Buckets
from seabattle_store import sessions
from seabattle_store.database import Database

from .kinds import REGISTERED
from .passwords import matches, worker_token
from .registry import Standing, called, standings
from .students import login_key

_SECONDS_FOR_A_FAILURE = 0.1
_LONGEST_SECONDS = 2
_FORGIVEN_PER_SECOND = 0.1
_WAITING_AT_ONCE = 20
_SESSION = re.compile(rf"({names.BOT_NAME.pattern})\.[0-9a-f]{{64}}")
SESSION_SECONDS = 14 * 86_400


class Login(NamedTuple):
    name: str  # The account's, even if she has given her login.
    standing: Standing | None  # None for the organiser and for a worker, who have no account.

    @property
    def is_organiser(self) -> bool:
        return self.standing is None and self.name == names.ORGANISER

    @property
    def is_worker(self) -> bool:
        return self.standing is None and self.name == names.WORKER


class Logins:
    """Checks passwords, tokens and sessions.

    Wrong passwords are answered ever more slowly. A right one never is: a class shares an address.
    """

    def __init__(self, database: Database, organiser_token: str | None = None) -> None:
        self._database = database
        self._tokens = (
            {names.ORGANISER: organiser_token, names.WORKER: worker_token(organiser_token)}
            if organiser_token
            else {}
        )
        self._failures = Buckets(_FORGIVEN_PER_SECOND)
        self._waiting: Counter[str] = Counter()

    async def check(self, header: str, address: str) -> Login | None:
        """Give the login that a header proves, or None if it offers no password."""
        if not header.lower().startswith("basic "):
            return None
        return await self.check_password(*_credentials(header), address)

    async def check_password(self, typed: str, password: str, address: str) -> Login:
        """Check an account's name or her login, in any case. A refusal never tells whether either exists."""
        name = names.account_of(key := login_key(typed)) or key
        # A token is told by its value, so an account that is called `organiser` still logs in.
        if name in self._tokens and hmac.compare_digest(password.encode(), self._tokens[name].encode()):
            return Login(name, None)
        if login := await self._database.read(_opened_by, typed, name, password):
            return login
        await self._slow_down(address)
        raise LoginError("the name or the password is wrong")

    async def begin_session(self, login: Login) -> str:
        """Give a cookie's value."""
        cookie = f"{login.name}.{token_hex(32)}"
        await self._database.write(
            sessions.begin, self._session_id(cookie, login), login.name, SESSION_SECONDS
        )
        return cookie

    async def check_session(self, cookie: str) -> Login | None:
        if not (found := _SESSION.fullmatch(cookie)):
            return None
        name = found[1]
        standing = (await self._database.read(standings, name)).get(name)
        logins = [Login(name, standing)] * bool(standing) + [Login(name, None)] * (name == names.ORGANISER)
        for login in logins:
            if await self._database.read(sessions.is_open, self._session_id(cookie, login)):
                return login
        return None

    async def end_session(self, cookie: str) -> None:
        if login := await self.check_session(cookie):
            await self._database.write(sessions.end, self._session_id(cookie, login))

    def _session_id(self, cookie: str, login: Login) -> str:
        """Give the id under which a session is stored.

        It changes with the password and the token, so that a session lapses with either.
        """
        return self.secret_of(f"session {cookie} {login.standing.password_hash if login.standing else ''}")

    def secret_of(self, text: str) -> str:
        """Give 64 hex digits that every gateway of this arena can work out, and nobody else."""
        return hmac.new(self._tokens[names.ORGANISER].encode(), ascii(text).encode(), "sha256").hexdigest()

    async def _slow_down(self, address: str) -> None:
        if self._waiting[address] >= _WAITING_AT_ONCE:
            raise TooManyError("too many wrong passwords come from this address").coded("too_many_passwords")
        seconds = _SECONDS_FOR_A_FAILURE * self._failures.add(address, 0)
        self._failures.add(address, seconds < _LONGEST_SECONDS)
        self._waiting[address] += 1
        try:
            await asyncio.sleep(seconds + _SECONDS_FOR_A_FAILURE)
        finally:
            self._waiting[address] -= 1
            if not self._waiting[address]:
                del self._waiting[address]


def _opened_by(connection: Connection, typed: str, name: str, password: str) -> Login | None:
    """Find her account. Several may be called the same, and the password tells them apart."""
    standing = standings(connection, name).get(name) if names.BOT_NAME.fullmatch(name) else None
    if standing and matches(password, standing.password_hash):
        return Login(name, standing)
    for row in called(connection, typed):
        if row.kind == REGISTERED and row.password_hash and matches(password, row.password_hash):
            return Login(row.name, Standing(row.password_hash, row.cut_off))
    return None


def _credentials(header: str) -> tuple[str, str]:
    try:
        name, _, password = base64.b64decode(header[len("basic ") :]).decode().partition(":")
    except ValueError:
        return "", ""
    return name, password
