"""The person behind an account."""

from dataclasses import dataclass
from unicodedata import category

from seabattle_errors import InputError
from seabattle_protocol.names import TITLE_CHARACTERS, check_title

PRIVATE = ("roster_id", "full_name", "email")
DETAILS = ("title", *PRIVATE)


@dataclass(frozen=True)
class Student:
    """`name` is her account, and `title` is public too. The rest is for the organiser alone.

    In a roster's row that has no login, `name` is empty until she is given a pseudonym.
    """

    name: str
    title: str | None = None
    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None


def check_details(student: Student) -> None:
    check_title(student.title)
    for text in (getattr(student, field) or "" for field in PRIVATE):
        if len(text) > TITLE_CHARACTERS or any(category(c) in ("Cc", "Cs") for c in text):
            raise InputError(
                f"a full name, an id or an address is one line of at most {TITLE_CHARACTERS} characters"
            )
