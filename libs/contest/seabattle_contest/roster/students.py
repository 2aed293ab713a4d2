"""One row of a roster as a student."""

import re
from unicodedata import normalize

from seabattle_accounts.students import Student, check_details
from seabattle_errors import InputError
from seabattle_formats.spelling import ADDRESS, account_name_from, given_name_first, is_number
from seabattle_protocol.names import BOT_NAME

from .columns import Layout
from .headings import Kind
from .rows import ERROR, Row

_NOTHING = re.compile(rf"[\W_]*|n/a|{ERROR.pattern}", re.IGNORECASE)
# What a gradebook has beside its students.
_NOBODY = re.compile(
    r"(?:(?:overall|grand|class|group|общее|общий) )?"
    r"(?:points possible|manual posting|totals?|average|mean|median|count|sum|test student"
    r"|итого?|всего|сумма|среднее|средний балл|возможные баллы|тестовый (?:студент|учащийся))"
    r"(?: ?[:(].*| \d.*| (?:students|participants|по|студентов|учеников|участников|человек)\b.*)?",
    re.IGNORECASE,
)
_ROW_NUMBER = re.compile(r"\d+[.)] ?")


def why_nobody(row: Row, layout: Layout, *, is_title: bool) -> str | None:
    """Say why the row is no person, if it is not."""
    login, email, id_ = (_filled(row, at) for at in (layout.name, layout.email, layout.id))
    person = _full_name(row, layout)
    if not (login or email or id_ or person):
        return "it names nobody"
    # A bot may be called `average`, but a spreadsheet writes a capital.
    label = person or ("" if login.islower() else login) or ("" if login else id_ or email)
    # Canvas gives everybody an id, and words its other rows in the teacher's language.
    is_remark = is_title or ":" in person or (layout.from_canvas and layout.id is not None)
    if _NOBODY.fullmatch(label) or (is_remark and not (login or email or id_)):
        return f"{label[:50]!r} is not a person"
    return None


def student_in(row: Row, layout: Layout) -> tuple[Student, list[str]]:
    """Read her, with whatever the organiser should know about how she was read."""
    login, email, id_ = (_filled(row, at) for at in (layout.name, layout.email, layout.id))
    id_ = _as_typed(id_)
    title, remarks = _filled(row, layout.title), []
    if address := ADDRESS.search(title):
        title, email = "", email or address[0]
        remarks.append("the title is left out, since it would show an e-mail address")
    if address := ADDRESS.search(login):
        email = email or address[0]
    if layout.name_kind and (address or is_number(login)):
        login, id_ = "", id_ or ("" if address else login)
        remarks.append("the login is an address or a number, so the account gets a pseudonym")
    elif layout.name is not None and not login:
        remarks.append("there is no login, so the account gets a pseudonym")
    is_illegal = login and not BOT_NAME.fullmatch(login.lower().replace(".", "-"))
    if (is_illegal and layout.name_kind is Kind.NAME) or (" " in login and layout.name_kind is Kind.LOGIN):
        raise InputError(
            f"{login[:50]!r} cannot be a bot's name. If it is a person's, put it in a column headed "
            "`full name`, or give its column to --full-name-column"
        )
    if name := login and account_name_from(login):
        remarks += [f"{login[:50]!r} is spelled {name}"] * (name != login.lower())
    student = Student(name, title or None, id_ or None, _full_name(row, layout) or None, email or None)
    check_details(student)
    return student, remarks


def _as_typed(id_: str) -> str:
    """Undo what a spreadsheet does to an id that it takes for a number."""
    id_ = normalize("NFKC", id_)
    if re.fullmatch(r"\d[.,]\d+[eE]\+?\d+", id_):
        raise InputError(
            f"a spreadsheet has rounded the id to {id_}; format its column as text, and save again"
        )
    if re.fullmatch(r"\d{1,3}([ ,.])\d{3}(?:\1\d{3})*", id_):
        return re.sub(r"\D", "", id_)
    return re.sub(r"^(\d+)[.,]00?$", r"\1", id_)


def _filled(row: Row, at: int | None) -> str:
    return "" if _NOTHING.fullmatch(cell := row.cell(at)) else cell


def _full_name(row: Row, layout: Layout) -> str:
    parts = [part for at in layout.full_name if (part := _filled(row, at))]
    if len(parts) != 1:
        return " ".join(parts)
    numbered = _ROW_NUMBER.match(parts[0])
    return given_name_first(parts[0][numbered.end() if numbered else 0 :])
