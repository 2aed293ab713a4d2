"""The person behind an account."""

from dataclasses import dataclass
from unicodedata import category, normalize

from seabattle_errors import InputError
from seabattle_formats.spelling import words_of
from seabattle_protocol.names import TITLE_CHARACTERS, check_title

PRIVATE = ("roster_id", "full_name", "email", "login", "given_name", "family_name", "canvas_id")
DETAILS = ("title", *PRIVATE)


@dataclass(frozen=True)
class Student:
    """`name` is her account, and `title` is public too. The rest is for the organiser alone.

    In a roster's row that gives no public name, `name` is empty until she is given a pseudonym. `login` is
    spelt as the roster has it, and she may sign in with it. `canvas_id` is Canvas's own number for her.
    `team` is the label of her team, such as `Team 3`.
    """

    name: str
    title: str | None = None
    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None
    login: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    canvas_id: str | None = None
    team: str | None = None


def login_key(login: str | None) -> str:
    """Give what is the same for a login however it is typed."""
    return normalize("NFC", login or "").strip().lstrip("@").casefold()


def team_key(label: str | None) -> str:
    """Give what is the same for a team's label however it is typed."""
    return " ".join(words_of(label or ""))


def check_details(student: Student) -> None:
    check_title(student.title)
    for text in (getattr(student, field) or "" for field in (*PRIVATE, "team")):
        if len(text) > TITLE_CHARACTERS or any(category(c) in ("Cc", "Cs") for c in text):
            raise InputError(
                "a person's name, a login, an id, an address or a team is one line of at most "
                f"{TITLE_CHARACTERS} characters, with no control codes"
            )
