"""Finds a roster's headings, and decides which column is read as what."""

from typing import NamedTuple

from seabattle_errors import InputError
from seabattle_formats.spelling import ADDRESS, is_bots_name

from .headings import HEADING_ROWS, Kind, kind_of
from .rows import Row

_IDS = (Kind.IDENTIFIER, Kind.STUDENT_NUMBER, Kind.ID, Kind.SIS_ID)
_PLAIN_LOGIN = ("login", "логин")  # It comes before other logins, such as GitHub's.
_NO_LOGINS = (Kind.BOT, Kind.TITLE, Kind.FULL_NAME, Kind.PERSON, Kind.FIRST_NAME, Kind.LAST_NAME)
_NO_PEOPLE = {Kind.TEAM, Kind.GROUP, Kind.UNREAD}
_LISTED_COLUMNS = 12


class Columns(NamedTuple):
    """The organiser's own choice. Each is a heading, in any case, or a number from 1.

    A `team` of `none` makes no teams, whatever the headings say.
    """

    name: str | None = None
    title: str | None = None
    id: str | None = None
    full_name: str | None = None
    team: str | None = None


class Layout(NamedTuple):
    """Columns count from 0."""

    name: int | None = None
    title: int | None = None
    id: int | None = None
    full_name: tuple[int, ...] = ()  # Its parts, with the given name first.
    email: int | None = None
    answered: int | None = None
    # A NAME must be legal as typed, and a LOGIN one word. A BOT may be anything, as may a chosen column.
    name_kind: Kind | None = Kind.NAME
    from_canvas: bool = False
    is_title_chosen: bool = False
    login: int | None = None
    given_name: int | None = None
    family_name: int | None = None
    canvas_id: int | None = None
    private_names: bool = False  # If so, `name` is only a login.
    team: int | None = None


class Table:
    def __init__(self, rows: list[Row], choice: Columns, *, private_names: bool = False) -> None:
        self._has_no_teams = _tidy(choice.team or "") == "none"
        self._choice = choice = choice._replace(team=None) if self._has_no_teams else choice
        self._private_names = private_names
        place = _heading_among(rows, {_tidy(one) for one in choice if one and not _number(one)})
        self.heading = None if place is None else rows[place]
        self.above, self.body = ([], rows) if place is None else (rows[:place], rows[place + 1 :])
        self._top = self.heading or rows[0]
        self._kinds = [kind_of(cell) for cell in self.heading.cells] if self.heading else []
        if self.heading:
            self.width = len(self.heading.cells)
        else:
            self.width = max(len(row.cells) for row in rows) if any(choice) else 2

    @property
    def title(self) -> Row | None:
        """The first line of a bare list, if it is like `Class 7B` and the next is not."""
        has_digits = [any(map(str.isdecimal, row.cells[0].lstrip("0123456789"))) for row in self.body[:2]]
        return self._top if not self.heading and has_digits == [True, False] else None

    def layout(self) -> Layout:
        layout = self._people()
        login, headings = self._login(layout), list(map(_tidy, self._top.cells))
        family = self._first(Kind.LAST_NAME)
        given = self._first(Kind.FIRST_NAME) if Kind.FIRST_NAME in self._kinds else self._first(Kind.NAME)
        if given is not None and family is not None and (given != layout.name or self._choice.name):
            layout = layout._replace(given_name=given, family_name=family)
        if layout.from_canvas and "id" in headings:
            layout = layout._replace(canvas_id=headings.index("id"))
        if self._private_names and login != layout.name:
            layout = layout._replace(name=login, name_kind=Kind.LOGIN)
        return layout._replace(login=login, private_names=self._private_names, team=self._team(layout))

    def _team(self, layout: Layout) -> int | None:
        """A column of groups may hold whole classes, so it gives teams only if it is chosen."""
        if self._has_no_teams or self._choice.team:
            return self._chosen("team", self._choice.team)
        return self._only([Kind.TEAM], "team", "--team-column", but=(layout.name, layout.title))

    def unread_groups(self, layout: Layout) -> str | None:
        """Say that a column of groups gives no teams, and how it could."""
        groups = [at for at in self._columns(Kind.GROUP) if self._values(at)]
        if layout.team is not None or self._has_no_teams or not groups:
            return None
        return (
            f"The column {self._called(groups[0])} is not used. "
            "If each of its groups hands in one bot together, "
            f"choose it as the column of teams: --team-column {groups[0] + 1}"
        )

    def _login(self, layout: Layout) -> int | None:
        """Find the column of logins. A bot's or a person's name is one only if it is kept private."""
        kind = self._kinds[layout.name] if self._kinds and layout.name is not None else None
        if kind not in _NO_LOGINS or (self._private_names and self._choice.name):
            return layout.name
        logins = [at for at in self._columns(Kind.LOGIN) if self._values(at)]
        return logins[0] if len(logins) == 1 else layout.name if self._private_names else None

    def _people(self) -> Layout:
        name, title, id_, full_name = (
            self._chosen(*field) for field in [*self._choice._asdict().items()][:4]
        )
        if title is not None and self._holds_addresses(title):
            raise self._error(
                f"{self._called(title)} holds e-mail addresses, and a title is public; "
                "choose another with --title-column"
            )
        email = next((at for at in self._columns(Kind.EMAIL) if at != name), None)
        if not self.heading:
            if not any(self._choice):
                return self._bare_list()
            email = next(filter(self._holds_addresses, range(self.width)), None)
        answered = self._first(Kind.ANSWERED)
        account = self._account(but=(id_, full_name)) if name is None else name
        parts = self._full_name(but=account if name is None else None) if full_name is None else (full_name,)
        if id_ is None:  # A form's `ID` counts its answers.
            id_ = self._only([one for one in _IDS if answered is None or one != Kind.ID], "id", "--id-column")
        if account is None and email is None and id_ is None and not parts:
            raise self._no_names()
        is_title_chosen, title = title is not None, self._first(Kind.TITLE) if title is None else title
        from_canvas = "sis login id" in map(str.lower, self._top.cells)
        kind = self._kinds[account] if self._kinds and account is not None else Kind.NAME
        return Layout(
            account,
            title,
            id_,
            parts,
            email,
            answered,
            kind if name is None else None,
            from_canvas,
            is_title_chosen,
        )

    def described(self, layout: Layout) -> str:
        """Say in one sentence which column is read as what."""
        read = {
            "the account": (None if layout.private_names else layout.name,),
            "the login": (layout.login if layout.private_names or layout.login != layout.name else None,),
            "the public title": (layout.title,),
            "the full name": layout.full_name,
            "the id": (layout.id,),
            "the e-mail address": (layout.email,),
            "the team": (layout.team,),
        }
        sentence = "Read " + ", ".join(
            f"{called} as {what}"
            for what, columns in read.items()
            if (called := " + ".join(self._called(at) for at in columns if at is not None))
        )
        if not self.heading:
            sentence += f"; line {self._top.line} is no heading"
        if layout.private_names:
            sentence += "; anybody can work out an account's points, so accounts get pseudonyms"
        elif layout.name is None:
            sentence += "; accounts are public, so they get pseudonyms unless --name-column chooses a column"
        return f"{sentence}."

    def _bare_list(self) -> Layout:
        """With no heading, a line has a person's name, or an account or an address and then her name."""
        beside = (1,) if any(len(row.cells) > 1 for row in self.body) else ()
        if self._holds_addresses(0):
            return Layout(email=0, full_name=beside)
        if self._holds_accounts(0):
            is_address = beside and self._holds_addresses(1)
            return Layout(name=0, email=1) if is_address else Layout(name=0, full_name=beside)
        if beside:
            raise self._no_names()
        return Layout(full_name=(0,))

    def _account(self, but: tuple[int | None, ...]) -> int | None:
        if not self.heading:
            return 0 if 0 not in but and self._holds_accounts(0) else None
        logins = [at for at in self._columns(Kind.LOGIN) if self._values(at)]
        if any(_tidy(self.heading.cell(at)) in _PLAIN_LOGIN for at in logins):
            but += tuple(at for at in logins if _tidy(self.heading.cell(at)) not in _PLAIN_LOGIN)
        kinds = [Kind.LOGIN, Kind.BOT] if self._first(Kind.ANSWERED) is None else [Kind.BOT, Kind.LOGIN]
        if (found := self._only(kinds, "account", "--name-column", but)) is not None:
            return found
        # `name` heads accounts and people alike.
        name = self._first(Kind.NAME)
        is_given_name = self._first(Kind.LAST_NAME) is not None
        if name is None or name in but or is_given_name:
            return None
        has_titles = [kind for kind in self._kinds if kind not in (Kind.NAME, *_NO_PEOPLE, None)] == [
            Kind.TITLE
        ]
        return name if has_titles or self._holds_accounts(name) else None

    def _full_name(self, but: int | None) -> tuple[int, ...]:
        last = self._first(Kind.LAST_NAME)
        kinds = [Kind.FULL_NAME, Kind.PERSON] if last is None else [Kind.FULL_NAME]
        if (whole := self._only(kinds, "full name", "--full-name-column")) is not None:
            return (whole,)
        given = [at for at in (*self._columns(Kind.FIRST_NAME), *self._columns(Kind.NAME)) if at != but]
        return tuple(at for at in (*given[:1], self._first(Kind.MIDDLE_NAME), last) if at is not None)

    def _columns(self, kind: Kind) -> list[int]:
        return [at for at, found in enumerate(self._kinds) if found is kind]

    def _first(self, kind: Kind) -> int | None:
        return next(iter(self._columns(kind)), None)

    def _only(
        self, kinds: list[Kind], what: str, option: str, but: tuple[int | None, ...] = ()
    ) -> int | None:
        """The column of the first kind that there is. Between two of one kind, the organiser must choose."""
        for kind in kinds:
            columns = [at for at in self._columns(kind) if at not in but and self._values(at)]
            if len(columns) > 1:
                raise self._error(
                    f"the {what} could be in any of the columns {self._listed(columns)}; "
                    f"choose one with {option}"
                )
            if columns:
                return columns[0]
        return None

    def _chosen(self, field: str, choice: str | None) -> int | None:
        if not choice:
            return None
        option = f"--{field.replace('_', '-')}-column"
        if 0 < _number(choice) <= self.width:
            return _number(choice) - 1
        found = [at for at, cell in enumerate(self._top.cells) if cell.casefold() == _tidy(choice)]
        if not found:
            raise self._error(f"there is no column {choice[:50]!r} for {option}; there are {self._listed()}")
        if len(found) > 1:
            raise self._error(f"the columns {self._listed(found)} have one heading; give {option} a number")
        return found[0]

    def _values(self, at: int) -> list[str]:
        return [row.cell(at) for row in self.body if row.cell(at)]

    def _holds_addresses(self, at: int) -> bool:
        values = self._values(at)
        return 2 * sum(ADDRESS.fullmatch(value) is not None for value in values) > len(values)

    def _holds_accounts(self, at: int) -> bool:
        """A person's name has a capital, a space or another script."""
        values = self._values(at)
        return any(map(is_bots_name, values)) and 2 * sum(map(is_bots_name, values)) >= len(values)

    def _called(self, at: int) -> str:
        return repr(self.heading.cell(at)[:50]) if self.heading else f"column {at + 1}"

    def _listed(self, columns: list[int] | None = None) -> str:
        columns = columns or list(range(len(self._top.cells)))
        shown = ", ".join(f"{at + 1} {self._top.cell(at)[:50]!r}" for at in columns[:_LISTED_COLUMNS])
        return shown + (", …" if len(columns) > _LISTED_COLUMNS else "")

    def _no_names(self) -> InputError:
        return self._error(
            f"none of the columns {self._listed()} is known to hold logins, e-mail addresses or names. "
            "Head them `login` and `full name`, or choose with --name-column or --full-name-column"
        )

    def _error(self, problem: str) -> InputError:
        return InputError(f"line {self._top.line}: {problem}")


def _heading_among(rows: list[Row], asked: set[str]) -> int | None:
    """Find the row with the most headings. Below a list of accounts, one such word is an account too."""
    best, most = None, (0, 0)
    for place, row in enumerate(rows[:HEADING_ROWS]):
        # Nick is a person, unless he has a heading beside him.
        kinds = {kind_of(cell) for cell in row.cells if _tidy(cell) != "nick"} - {None}
        fit = sum(cell.casefold() in asked for cell in row.cells), len(kinds)
        is_among_accounts = any(is_bots_name(one.cells[0]) for one in rows[:place])
        is_doubtful = not fit[0] and len(kinds) == 1 and (is_among_accounts or kinds <= _NO_PEOPLE)
        if fit > most and not is_doubtful:
            best, most = place, fit
    return best


def _tidy(heading: str) -> str:
    return " ".join(heading.split()).casefold()


def _number(choice: str) -> int:
    return int(choice) if choice.strip().isdecimal() and len(choice) < 10 else 0
