"""The root of all our errors, and what each kind means to a shell and to an HTTP client.

An error's text is written for the user. Anything that is not a `SeabattleError` is a bug of ours.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple, Self


class SeabattleError(Exception):
    """Something that we expect to go wrong."""

    code: str = ""
    values: Mapping[str, object] = MappingProxyType({})

    def coded(self, code: str, /, **values: object) -> Self:
        """Name the refusal and give its particulars, so that the page can say it in another language."""
        self.code, self.values = code, values
        return self


class InputError(SeabattleError):
    """What the user gave cannot be used."""


class NotFoundError(InputError):
    """There is no such game, tournament or bot."""

    def __init__(self, message: str, see: str = "") -> None:
        """`see` is a command that lists those that there are."""
        super().__init__(message)
        self.see = see

    @classmethod
    def named(cls, kind: str, name: str, see: str = "") -> Self:
        return cls(f"there is no {kind} {name[:100]!r}", see)


class ConflictError(InputError):
    """The request is well formed, but does not fit how things stand."""


class LoginError(SeabattleError):
    """The name or the password is wrong."""

    asks_for_password = True  # Whether a browser should then show its own dialogue.


class ForbiddenError(SeabattleError):
    """Whoever asks may not do this."""


class TooManyError(SeabattleError):
    """A limit on rates or numbers is reached. It may be allowed later."""


class CommandError(SeabattleError):
    """The command could not be carried out."""


class UnavailableError(SeabattleError):
    """A server cannot be used now. Trying again may help."""

    # The error's own text names the server's address, which is for operators alone.
    public_message = "a server is out of reach; try again"


class Codes(NamedTuple):
    exit_code: int
    http_status: int


_CODES: dict[type[SeabattleError], Codes] = {
    NotFoundError: Codes(2, 404),
    ConflictError: Codes(2, 409),
    InputError: Codes(2, 422),
    LoginError: Codes(1, 401),
    ForbiddenError: Codes(1, 403),
    TooManyError: Codes(1, 429),
    UnavailableError: Codes(1, 503),
    SeabattleError: Codes(1, 500),
}


def codes_of(error: SeabattleError) -> Codes:
    """Those of its nearest base in the table."""
    return next(_CODES[kind] for kind in type(error).__mro__ if kind in _CODES)


def error_with(http_status: int, message: str) -> SeabattleError:
    """An error that another process raised, as the kind that has this status."""
    kinds = (kind for kind, codes in _CODES.items() if codes.http_status == http_status)
    return next(kinds, SeabattleError)(message)
