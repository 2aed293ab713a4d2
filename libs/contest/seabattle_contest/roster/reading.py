"""A whole roster: who is in it, and what was made of the rest."""

import re
from typing import NamedTuple
from unicodedata import normalize

from seabattle_accounts.students import Student, check_details, login_key
from seabattle_errors import InputError
from seabattle_formats.moments import readings
from seabattle_formats.spelling import (
    ADDRESS,
    account_name_from,
    given_name_first,
    is_number,
    name_key,
    name_parts,
)
from seabattle_protocol.names import BOT_NAME

from .columns import Columns, Layout, Table
from .headings import Kind
from .rows import ERROR, Row, rows_of

_NOTHING = re.compile(rf"[\W_]*|n/a|{ERROR.pattern}", re.IGNORECASE)
# What a gradebook has beside its students.
_NOBODY = re.compile(
    r"(?:(?:overall|grand|class|group|общее|общий) )?"
    r"(?:points possible|manual posting|totals?|average|mean|median|count|sum|test student"
    r"|итого?|всего|сумма|среднее|средний балл|возможные баллы|тестовый (?:студент|учащийся))"
    r"(?: ?[:(].*| \d.*| (?:students|participants|по|студентов|учеников|участников|человек)\b.*)?",
    re.IGNORECASE,
)
_NO_TEAM = re.compile(
    r"none|no|no (?:teams?|groups?)|not in (?:a|any) group|solo|alone|individual"
    r"|нет|нет групп|без (?:команды|группы)",
    re.IGNORECASE,
)
_ROW_NUMBER = re.compile(r"^\d+[.)] ?")
ROSTER_BOTS = 1024
_ROWS = 8 * ROSTER_BOTS  # Leaves room for a form's repeated answers.
_NO_CHOICE = Columns()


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
        if not layout.private_names:
            remarks.append("the login is an address or a number, so the account gets a pseudonym")
    elif layout.name is not None and not login:
        then = "she signs in with her" if layout.private_names else "the account gets a"
        remarks.append(f"there is no login, so {then} pseudonym")
    is_illegal = login and not BOT_NAME.fullmatch(login.lower().replace(".", "-"))
    if (is_illegal and layout.name_kind is Kind.NAME) or (" " in login and layout.name_kind is Kind.LOGIN):
        what = "a login" if layout.private_names else "a bot's name"
        raise InputError(
            f"{login[:50]!r} cannot be {what}. "
            "If it is a person's name, put it in a column headed `full name`, or give its column to "
            "--full-name-column"
        )
    if name := "" if layout.private_names else login and account_name_from(login):
        remarks += [f"{login[:50]!r} is spelled {name}"] * (name != login.lower())
    said: tuple[str, ...] = (title, id_, _full_name(row, layout), email, _filled(row, layout.login))
    said += (*_name_parts(row, layout), _as_typed(_filled(row, layout.canvas_id)), _team(row, layout))
    student = Student(name, *(text or None for text in said))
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


def _team(row: Row, layout: Layout) -> str:
    label = _filled(row, layout.team)
    return "" if _NO_TEAM.fullmatch(label) else re.sub(r"^(\d+)[.,]00?$", r"\1", label)


def _filled(row: Row, at: int | None) -> str:
    return "" if _NOTHING.fullmatch(cell := row.cell(at)) else cell


def _full_name(row: Row, layout: Layout) -> str:
    parts = [part for at in layout.full_name if (part := _filled(row, at))]
    return given_name_first(_ROW_NUMBER.sub("", parts[0])) if len(parts) == 1 else " ".join(parts)


def _name_parts(row: Row, layout: Layout) -> tuple[str, str]:
    """Give her given name and her family name, if the roster has them apart."""
    if layout.family_name is not None:
        return _filled(row, layout.given_name), _filled(row, layout.family_name)
    whole = _filled(row, layout.full_name[0]) if len(layout.full_name) == 1 else ""
    return name_parts(_ROW_NUMBER.sub("", whole)) or ("", "")


class Roster(NamedTuple):
    students: list[Student]
    notes: list[str]  # Sentences for the organiser alone.
    is_title_chosen: bool  # If so, a title stays even where it shows who somebody is.


def parse_roster(data: bytes, chosen: Columns = _NO_CHOICE, *, private_names: bool = False) -> Roster:
    """Read a roster. With `private_names`, no row gives a public name."""
    rows = rows_of(data)
    _check_size(len(rows), _ROWS)
    table = Table(rows, chosen, private_names=private_names)
    _check_size(len(table.body), _ROWS)
    layout = table.layout()
    skipped = {row.line: "it is above the headings" for row in table.above}
    remarks: dict[int, list[str]] = {}
    people: list[tuple[Row, Student]] = []
    for row in table.body:
        if table.heading and row.cells == table.heading.cells:
            skipped[row.line] = "it repeats the headings"
        elif why := why_nobody(row, layout, is_title=row is table.title):
            skipped[row.line] = why
        else:
            try:
                if len(row.cells) > table.width:
                    raise InputError(
                        f"there are {len(row.cells)} columns, not {table.width}; quote text that has a comma"
                    )
                student, remarks[row.line] = student_in(row, layout)
            except InputError as error:
                raise InputError(f"line {row.line}: {error}") from None
            people.append((row, student))
    if layout.answered is not None:
        skipped |= _replaced_answers(people, layout.answered)
    people = [(row, student) for row, student in people if row.line not in skipped]
    _check_size(len(people), ROSTER_BOTS)
    _check_distinct(people)
    notes = [*filter(None, (table.described(layout), table.unread_groups(layout)))]
    for row in rows:
        if row.line in skipped:
            notes.append(f"Skipped line {row.line}: {skipped[row.line]}.")
        else:
            notes += [f"On line {row.line}, {remark}." for remark in remarks.get(row.line, ())]
    return Roster([student for _, student in people], notes, layout.is_title_chosen)


def _replaced_answers(answers: list[tuple[Row, Student]], answered: int) -> dict[int, str]:
    """Find the lines of a form's answers that their senders replaced."""
    last: dict[str, Row] = {}
    senders = [(row, _sender(student)) for row, student in answers]
    for row, sender in senders:
        if sender not in last or not _is_earlier(row.cell(answered), last[sender].cell(answered)):
            last[sender] = row
    return {
        row.line: f"the same person answered later, on line {last[sender].line}"
        for row, sender in senders
        if last[sender] is not row
    }


def _sender(student: Student) -> str:
    """A class may well have two Adas, so a given name alone is one person only with the same bot."""
    person = name_key(student.full_name)
    bot = student.name or student.login or ""
    known = student.email or student.roster_id or (person if " " in person else f"{person}@{bot}")
    return known.casefold()


def _is_earlier(one: str, other: str) -> bool:
    """A sheet may have been sorted. Its order decides only where it matters whether 1/2 is in January."""
    mine, hers = ([found.replace(tzinfo=None) for found, _ in readings(text[:50])] for text in (one, other))
    return bool(mine and hers) and max(mine) < min(hers)


def _check_size(count: int, most: int) -> None:
    if not 0 < count <= most:
        raise InputError(f"line 1: a roster has 1 to {ROSTER_BOTS:,} bots, and this one has {count:,}")


def _check_distinct(people: list[tuple[Row, Student]]) -> None:
    """Numbering namesakes would give one of them the other's account when the roster next changes."""
    lines: dict[str, int] = {}
    for row, student in people:
        known_as = student.name or student.login or student.roster_id or student.email
        key = login_key(known_as) if known_as else f" {name_key(student.full_name)}"
        if (first := lines.setdefault(key, row.line)) != row.line:
            raise InputError(
                f"line {row.line}: {known_as or student.full_name} is listed twice, here and on line "
                f"{first}; if they are two people, tell them apart in a column headed `login` or `student id`"
            )


def roster_in(data: bytes, source: str, columns: Columns, *, private_names: bool) -> Roster:
    try:
        return parse_roster(data, columns, private_names=private_names)
    except InputError as error:
        raise InputError(f"{source}, {error}. Nobody was added.") from None
