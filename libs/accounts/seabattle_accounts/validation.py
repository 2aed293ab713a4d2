"""What a name and a title may be."""

from unicodedata import category

from seabattle_errors import InputError
from seabattle_protocol import names

TITLE_CHARACTERS = 200


class AccountError(InputError):
    """The account cannot be made or found."""


def check_name(name: str) -> None:
    if not names.BOT_NAME.fullmatch(name):
        raise AccountError(
            f"{name[:50]!r} cannot be a bot's name: use 1 to 40 of a-z, 0-9, _ and -, "
            "starting with a letter or a digit"
        )


def check_title(title: str | None) -> None:
    if title and (len(title) > TITLE_CHARACTERS or any(category(c) in ("Cc", "Cs") for c in title)):
        raise AccountError(
            f"a title is one line of at most {TITLE_CHARACTERS} characters, with no control codes"
        )
