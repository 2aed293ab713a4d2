"""Who is behind a request's HTTP Basic header."""

import asyncio
import base64
import hmac
from collections import Counter
from typing import NamedTuple

from seabattle_errors import LoginError, TooManyError
from seabattle_protocol import names
from seabattle_service.rates import Buckets
from seabattle_store.database import Database

from .passwords import matches
from .registry import Standing, standings

_SECONDS_FOR_A_FAILURE = 0.1
_LONGEST_SECONDS = 2
_FORGIVEN_PER_SECOND = 0.1
_WAITING_AT_ONCE = 20


class Login(NamedTuple):
    name: str
    standing: Standing | None  # None for the organiser, who has no account.

    @property
    def is_organiser(self) -> bool:
        return self.standing is None


class Logins:
    """Wrong passwords are answered ever more slowly. A right one never is: a class shares an address."""

    def __init__(self, database: Database, organiser_token: str | None = None) -> None:
        self._database = database
        self._token = organiser_token
        self._failures = Buckets(_FORGIVEN_PER_SECOND)
        self._waiting: Counter[str] = Counter()

    async def check(self, header: str, address: str) -> Login | None:
        """None if the header offers no password."""
        if not header.lower().startswith("basic "):
            return None
        name, password = _credentials(header)
        # The token is told by its value, so an account that is called `organiser` still logs in.
        if (
            self._token
            and name == names.ORGANISER
            and hmac.compare_digest(password.encode(), self._token.encode())
        ):
            return Login(name, None)
        if names.BOT_NAME.fullmatch(name):
            standing = (await self._database.read(standings, name)).get(name)
            if standing and matches(password, standing.password_hash):
                return Login(name, standing)
        await self._slow_down(address)
        raise LoginError("the name or the password is wrong")

    async def _slow_down(self, address: str) -> None:
        if self._waiting[address] >= _WAITING_AT_ONCE:
            raise TooManyError("too many wrong passwords come from this address")
        seconds = _SECONDS_FOR_A_FAILURE * self._failures.add(address, 0)
        self._failures.add(address, seconds < _LONGEST_SECONDS)
        self._waiting[address] += 1
        try:
            await asyncio.sleep(seconds + _SECONDS_FOR_A_FAILURE)
        finally:
            self._waiting[address] -= 1
            if not self._waiting[address]:
                del self._waiting[address]


def _credentials(header: str) -> tuple[str, str]:
    try:
        name, _, password = base64.b64decode(header[len("basic ") :]).decode().partition(":")
    except ValueError:
        return "", ""
    return names.account_of(name) or name, password
