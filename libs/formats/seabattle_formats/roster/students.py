"""One row of a roster as a student."""

import re
from unicodedata import category

import msgspec

from seabattle_errors import InputError
from seabattle_protocol.names import check_name, check_title

from .columns import Layout
from .headings import Kind
from .rows import Row
from .spelling import ADDRESS, account_name_from, given_name_first, is_legal, latin, nameless

_PRIVATE_CHARACTERS = 200
_NOTHING = re.compile(r"[-–—?.]*|#?n/a", re.IGNORECASE)
_DOTTED_LOGIN = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)+")
_SUMMARY = re.compile(
    r"(?:(?:overall|grand|class|group|общее|общий) )?"
    r"(?:points possible|manual posting|totals?|average|mean|median|count|sum"
    r"|итого?|всего|сумма|среднее|средний балл|возможные баллы)"
    r"(?: ?[:(].*| \d.*| (?:students|participants|по|студентов|учеников|участников|человек)\b.*)?",
    re.IGNORECASE,
)
_TEST_STUDENT = re.compile(
    r"test student|тестовый (?:студент|учащийся)|(?:студент|учащийся) тестовый", re.IGNORECASE
)
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")  # Tells the test student in any other language.


class Student(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str  # The account.
    title: str | None = None  # Public: it goes on the page and into signed events.
    # The rest is for the organiser alone.
    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None


def why_nobody(row: Row, layout: Layout, *, last: bool) -> str | None:
    """Why the row is no person, if it is not."""
    login, email, id_ = (_filled(row, at) for at in (layout.name, layout.email, layout.id))
    person = _full_name(row, layout)
    if layout.from_canvas and (_TEST_STUDENT.fullmatch(person) or _TEST_LOGIN.fullmatch(login)):
        return "it is Canvas's test student"
    worded = [cell for cell in row.cells if _has_letters(cell)]
    if (
        worded
        and _SUMMARY.fullmatch(label := worded[0])
        and not (login and label == row.cell(layout.title) != login)
    ):
        if label == login and is_legal(label.lower() if layout.plain else label):
            # A bot may be called `average`.
            is_summary = last and len(worded) == 1 and len(row.cells) > 1
        else:
            is_summary = all(cell == label or not _has_letters(cell) for cell in (login, email, person))
        if is_summary:
            return f"{label[:50]!r} is not a person"
    if not layout.plain and not re.search(r"\w", login + email + id_ + person + row.cell(layout.title)):
        return "it names nobody"
    if login or email or (id_ and (person or layout.id_is_enough)):
        return None
    # Canvas gives everybody an id, and words its other rows in the teacher's language.
    if (layout.from_canvas and layout.id is not None and layout.name is not None) or (
        re.search(r"[\d:]", person) and "@" not in person
    ):
        return f"{(person or max(row.cells))[:50]!r} is not a person"
    return None if person or row.cell(layout.title) else "it names nobody"


def student_in(row: Row, layout: Layout) -> tuple[Student, list[str]]:
    """With whatever the organiser should know about how she was read."""
    if len(row.cells) > layout.width:
        raise InputError(
            f"there are {len(row.cells)} columns, not {layout.width}; quote a title that has a comma"
        )
    login, email, id_ = (_filled(row, at) for at in (layout.name, layout.email, layout.id))
    person, title = _full_name(row, layout), row.cell(layout.title)
    if layout.id_is_enough and " " in id_ and not re.search(r"[\d@]", id_):
        person = person or given_name_first(id_)  # Many teachers give Classroom names for identifiers.
    for what, text in (("an id", id_), ("a full name", person), ("an e-mail address", email)):
        _check_private(what, text)
    check_title(title)
    if not email:
        addresses = (ADDRESS.search(text) for text in (login, row.cell(layout.login), id_, title, person))
        email = next((found[0] for found in addresses if found), "")
        _check_private("an e-mail address", email)
    remarks = []
    if ADDRESS.search(title):
        title = ""
        remarks.append("the title is left out, since it would show an e-mail address")
    if login or layout.name_kind is Kind.NAME:
        name = _account_from_login(login, layout.name_kind)
        if name != login.lower() and "@" not in login:
            remarks.append(f"{login[:50]!r} is spelled {name}")
    else:
        name = _account_without_login(email, person, id_)
        if layout.name is not None:
            remarks.append(f"there is no login, so the account is {name}")
    return Student(name, title or None, id_ or None, person or None, email or None), remarks


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _filled(row: Row, at: int | None) -> str:
    return "" if _NOTHING.fullmatch(cell := row.cell(at)) else cell


def _full_name(row: Row, layout: Layout) -> str:
    parts = [part for at in layout.full_name if (part := _filled(row, at))]
    return given_name_first(parts[0]) if len(parts) == 1 else " ".join(parts)


def _check_private(what: str, text: str) -> None:
    if len(text) > _PRIVATE_CHARACTERS or any(category(c) in ("Cc", "Cs") for c in text):
        raise InputError(f"{what} has at most {_PRIVATE_CHARACTERS} characters, and no control codes")


def _account_from_login(login: str, kind: Kind) -> str:
    if kind is Kind.BOT or ADDRESS.fullmatch(login) or _DOTTED_LOGIN.fullmatch(login.lower()):
        return account_name_from(login)
    if kind is Kind.LOGIN and " " not in login:
        return account_name_from(login)
    try:
        check_name(login.lower())
    except InputError as error:
        hint = ". If the column holds people's names, give it to --full-name-column" if login else ""
        raise InputError(f"{error}{hint}") from None
    return login.lower()


def _account_without_login(email: str, person: str, id_: str) -> str:
    if "@" in email.lstrip("@"):
        return account_name_from(email)
    for text in (person, id_):
        if is_legal(text) and not re.search(r"\d", text):  # In lower case, it was typed as a login.
            return text
    if id_ or person:
        # An account is public, and a student's name and number are not.
        return nameless("student", id_ or " ".join(sorted(latin(person).split())))
    raise InputError("there is no login, e-mail address or full name to make an account of")
