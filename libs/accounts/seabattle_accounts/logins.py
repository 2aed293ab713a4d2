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
from seabattle_store import contests, sessions
from seabattle_store.database import Database

from . import staff
from .kinds import WAITING
from .passwords import as_drawn, matches, worker_token
from .registry import Standing, called, standings
from .staff import Staff
from .students import login_key

_SECONDS_FOR_A_FAILURE = 0.1
_LONGEST_SECONDS = 2
_FORGIVEN_PER_SECOND = 0.1
_WAITING_AT_ONCE = 20
_SESSION = re.compile(r"([a-z0-9._-]{1,60})\.[0-9a-f]{64}")
SESSION_SECONDS = 14 * 86_400


class Login(NamedTuple):
    name: str  # The account that she acts as, even if she has given her login.
    standing: Standing | None  # None for the organiser, the staff and a worker, who have no account.
    staff: Staff | None = None

    @property
    def key(self) -> str:
        """Whose password it is. Team-mates share a `name`, and not this."""
        return self.standing.person if self.standing else self.name

    @property
    def called(self) -> str:
        return self.staff.name if self.staff else self.name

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
        """Check an account's name, her login or her name as staff.

        A refusal never tells whether one exists.
        """
        name = names.account_of(key := login_key(typed)) or key
        # A token is told by its value, so an account that is called `organiser` still logs in.
        if name in self._tokens and hmac.compare_digest(password.encode(), self._tokens[name].encode()):
            return Login(name, None)
        if login := await self._database.read(_opened_by, typed, name, as_drawn(password)):
            return login
        await self._slow_down(address)
        raise LoginError("the name or the password is wrong")

    async def begin_session(self, login: Login) -> str:
        """Give a cookie's value."""
        cookie = f"{login.key}.{token_hex(32)}"
        await self._database.write(
            sessions.begin, self._session_id(cookie, login), login.key, SESSION_SECONDS
        )
        return cookie

    async def check_session(self, cookie: str) -> Login | None:
        if not (found := _SESSION.fullmatch(cookie)):
            return None
        for login in await self._database.read(_with_key, found[1]):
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
        holder = login.standing or login.staff
        return self.secret_of(f"session {cookie} {holder.password_hash if holder else ''}")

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


def _with_key(connection: Connection, key: str) -> list[Login]:
    if not names.BOT_NAME.fullmatch(key):
        return [Login(key, None, one) for one in staff.serving(connection) if one.key == key]
    standing = standings(connection, [key]).get(key)
    return ([Login(standing.account, standing)] if standing else []) + [Login(key, None)] * (
        key == names.ORGANISER
    )


def _opened_by(connection: Connection, typed: str, name: str, password: str) -> Login | None:
    """Find her account. Several may be called the same, and the password tells them apart."""

    def among(people: list[str]) -> Login | None:
        found = standings(connection, people).values()
        return next((Login(one.account, one) for one in found if matches(password, one.password_hash)), None)

    members = [person for person, team in contests.team_of(connection).items() if team == name]
    if login := among([name, *members] if names.BOT_NAME.fullmatch(name) else []):
        return login
    rows = called(connection, typed)
    if login := among([row.name for row in rows if row.password_hash]):
        return login
    if any(row.kind == WAITING and matches(password, row.password_hash) for row in rows):
        raise LoginError("your account waits for the organiser's approval").coded("awaits_approval")
    for one in staff.serving(connection):
        if login_key(one.name) == login_key(typed) and matches(password, one.password_hash or ""):
            return Login(one.key, None, one)
    return None


def _credentials(header: str) -> tuple[str, str]:
    try:
        name, _, password = base64.b64decode(header[len("basic ") :]).decode().partition(":")
    except ValueError:
        return "", ""
    return name, password
