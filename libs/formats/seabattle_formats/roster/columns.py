"""Decides which column is read as what."""

from collections import defaultdict
from typing import NamedTuple

from .headings import Kind, key_of, kind_of
from .spelling import ADDRESS, is_legal
from .table import Table

# A plain roster is one that was typed for the arena, with these headings or none. It is read as it stands.
_PLAIN_NAMES = ("name", "bot", "bot name", "login", "имя", "бот", "логин")
_PLAIN_FULL_NAMES = ("full name", "фио")
_IDS = (Kind.IDENTIFIER, Kind.STUDENT_NUMBER, Kind.ID, Kind.SIS_ID)
_NEVER_TITLES = (*_IDS, Kind.EMAIL, Kind.ANSWERED, Kind.UNREAD)


class Columns(NamedTuple):
    """The organiser's own choice. Each is a heading, in any case, or a number from 1."""

    name: str | None = None
    title: str | None = None
    id: str | None = None
    full_name: str | None = None

    def headings(self) -> list[str]:
        return [_tidy(choice) for choice in self if choice and not _number(choice)]


class Layout(NamedTuple):
    """Columns count from 0."""

    width: int
    name: int | None
    name_kind: Kind  # NAME must be legal as typed, a LOGIN is one word, and a BOT may be anything.
    title: int | None = None
    id: int | None = None
    full_name: tuple[int, ...] = ()  # Its parts, with the given name first.
    email: int | None = None
    login: int | None = None  # Tells a form's senders apart, where the account is their bot's name.
    answered: int | None = None
    plain: bool = False
    id_is_enough: bool = False  # Whether a row with nothing else is a student.
    from_canvas: bool = False


def layout_of(table: Table, choice: Columns) -> Layout:
    chosen = _Chosen(*(_column(table, field, given) for field, given in choice._asdict().items()))
    if chosen.title is not None and table.holds_addresses(chosen.title):
        raise table.error(
            f"{table.called(chosen.title)} holds e-mail addresses, and a title is public; "
            "choose another with --title-column"
        )
    return _Headed(table, chosen).layout() if table.heading else _headless(table, chosen)


def described(table: Table, layout: Layout) -> str:
    """One sentence on which column is read as what."""
    full_name = " + ".join(map(table.called, layout.full_name))
    read = {
        "the account": _called(table, layout.name),
        "the public title": _called(table, layout.title),
        "the full name": full_name,
        "the id": _called(table, layout.id),
        "the e-mail address": _called(table, layout.email),
    }
    sentence = "Read " + ", ".join(f"{column} as {what}" for what, column in read.items() if column)
    if not table.heading:
        sentence += f"; line {table.top.line} is a student, not headings"
    if layout.name is not None:
        return f"{sentence}."
    if layout.email is not None:
        return f"{sentence}; accounts are made from the e-mail addresses."
    return (
        f"{sentence}; accounts are public, so they show no real name or id unless --name-column chooses it."
    )


def _called(table: Table, at: int | None) -> str:
    return "" if at is None else table.called(at)


class _Chosen(NamedTuple):
    name: int | None
    title: int | None
    id: int | None
    full_name: int | None

    @property
    def nothing(self) -> bool:
        return all(at is None for at in self)


def _tidy(heading: str) -> str:
    return " ".join(heading.split()).casefold()


def _number(choice: str) -> int:
    return int(choice) if choice.strip().isdecimal() and len(choice) < 10 else 0


def _column(table: Table, field: str, choice: str | None) -> int | None:
    if not choice:
        return None
    option = f"--{field.replace('_', '-')}-column"
    if 0 < _number(choice) <= table.width:
        return _number(choice) - 1
    found = [at for at, cell in enumerate(table.top.cells) if cell.casefold() == _tidy(choice)]
    if not table.heading or not found:
        raise table.error(f"there is no column {choice[:50]!r} for {option}; there are {table.listed()}")
    if len(found) > 1:
        raise table.error(f"the columns {table.listed(found)} have one heading; give {option} a number")
    return found[0]


def _headless(table: Table, chosen: _Chosen) -> Layout:
    if chosen.nothing and table.holds_addresses(0):
        # Beside an address stands its owner's name, which nobody has chosen to show.
        return Layout(2, name=None, name_kind=Kind.LOGIN, email=0, full_name=(1,) if table.width > 1 else ())
    if chosen.nothing:
        return Layout(2, name=0, name_kind=Kind.NAME, title=1, plain=True)
    return Layout(
        table.width,
        name=0 if chosen.name is None and chosen.full_name is None and chosen.id != 0 else chosen.name,
        name_kind=Kind.NAME if chosen.name is None else Kind.BOT,
        title=chosen.title,
        id=chosen.id,
        full_name=() if chosen.full_name is None else (chosen.full_name,),
        email=next((at for at, cell in enumerate(table.top.cells) if ADDRESS.fullmatch(cell)), None),
        id_is_enough=True,
    )


class _Headed:
    def __init__(self, table: Table, chosen: _Chosen) -> None:
        self.table, self.chosen = table, chosen
        self.headings = [cell.lower() for cell in table.top.cells]
        self.kinds = [kind_of(heading) for heading in self.headings]
        self.found: defaultdict[Kind | None, list[int]] = defaultdict(list)
        for at, kind in enumerate(self.kinds):
            self.found[kind].append(at)
        self.is_form = bool(self.found[Kind.ANSWERED])
        self.plain_name = next((at for at, cell in enumerate(self.headings) if cell in _PLAIN_NAMES), None)

    def layout(self) -> Layout:
        chosen = self.chosen
        name = self._account() if chosen.name is None else chosen.name
        full_name = self._full_name(name) if chosen.full_name is None else (chosen.full_name,)
        title = self._title(name) if chosen.title is None else chosen.title
        id_ = self._id() if chosen.id is None else chosen.id
        email = self._first(Kind.EMAIL)
        identified = id_ is not None and (chosen.id is not None or self.kinds[id_] is Kind.IDENTIFIER)
        if name is None and email is None and not full_name and not identified:
            raise self.table.error(
                f"these look like headings, but none is known to hold logins, e-mail addresses or names: "
                f"{self.table.listed()}. Choose one with --name-column or --full-name-column, "
                "or if this line is a bot, put the line `name,title` above it"
            )
        kind = self.kinds[name] if name is not None and chosen.name is None else None
        private = {id_, email, *full_name} - {None, title}
        return Layout(
            len(self.headings),
            name=name,
            name_kind=kind or Kind.BOT,
            title=title,
            id=id_,
            full_name=full_name,
            email=email,
            login=self._first(Kind.LOGIN),
            answered=self._first(Kind.ANSWERED),
            plain=chosen.nothing and self._is_plain(name) and not private,
            id_is_enough=identified,
            from_canvas="sis login id" in self.headings or {"student", "section"} <= set(self.headings),
        )

    def _first(self, kind: Kind) -> int | None:
        return next(iter(self.found[kind]), None)

    def _only(self, kinds: tuple[Kind, ...], what: str, option: str) -> int | None:
        """The column of the first kind that there is. Between two of one kind, the organiser must choose."""
        for kind in kinds:
            columns = [at for at in self.found[kind] if self.table.values(at)]
            if len(columns) > 1:
                raise self.table.error(
                    f"{what} could be in any of the columns {self.table.listed(columns)}; "
                    f"choose one with {option}"
                )
            if columns:
                return columns[0]
        return None

    def _is_plain(self, name: int | None) -> bool:
        return name is not None and name == self.plain_name and not self.is_form

    def _account(self) -> int | None:
        name = self._first(Kind.NAME)
        if name is not None and name != self.chosen.full_name and self._holds_accounts(name):
            return name
        plain = (at for at, cell in enumerate(self.headings) if cell in _PLAIN_NAMES)
        login = next((at for at in plain if self.kinds[at] is not Kind.NAME), None)
        if login is not None and not self.is_form and self.headings.count(self.headings[login]) == 1:
            return login
        kinds = (Kind.BOT, Kind.LOGIN) if self.is_form else (Kind.LOGIN, Kind.BOT)
        return self._only(kinds, "the account", "--name-column")

    def _holds_accounts(self, name: int) -> bool:
        """Whether a column headed `name` has the accounts, as in a plain roster, or the people."""
        values, found = self.table.values(name), self.found
        as_typed = bool(values) and all(map(is_legal, values))
        legal = sum(is_legal(value.lower()) for value in values)
        if found[Kind.BOT] or found[Kind.LOGIN]:
            if not self._is_plain(name) or found[Kind.IDENTIFIER]:
                return False
            # `Ada,Морской волк` under `name,bot` is an account and its title.
            bots = (bot for at in found[Kind.BOT] for bot in self.table.values(at))
            logins = (login for at in found[Kind.LOGIN] for login in self.table.values(at))
            worded = any(not is_legal(bot.lower()) for bot in bots) or any(" " in login for login in logins)
            titled = len(self.headings) == 2 and worded
            return as_typed or (0 < legal == len(values) and (titled or bool(found[Kind.TITLE])))
        if self.is_form:
            return as_typed and bool(found[Kind.TITLE] or not found[Kind.EMAIL])
        if found[Kind.LAST_NAME] and not found[Kind.FIRST_NAME]:
            return as_typed
        if found[Kind.TITLE] and not found[Kind.EMAIL]:
            return True
        # By the majority, so that one mistyped name is an error and does not rename everybody.
        return 2 * legal > len(values) or (2 * legal == len(values) and not found[Kind.EMAIL])

    def _full_name(self, account: int | None) -> tuple[int, ...]:
        whole = self._only((Kind.FULL_NAME,), "the full name", "--full-name-column")
        if whole is not None:
            return (whole,)
        name = next((at for at in self.found[Kind.NAME] if at != account or at == self.chosen.name), None)
        first, last = self._first(Kind.FIRST_NAME), self._first(Kind.LAST_NAME)
        parts = (name if first is None else first, self._first(Kind.MIDDLE_NAME), last)
        if last is None:
            whole = self._only((Kind.PERSON,), "the full name", "--full-name-column")
        return tuple(at for at in parts if at is not None) if whole is None else (whole,)

    def _id(self) -> int | None:
        # A form's `ID` counts its answers.
        kinds = tuple(kind for kind in _IDS if not (self.is_form and kind is Kind.ID))
        return self._only(kinds, "the id", "--id-column")

    def _title(self, account: int | None) -> int | None:
        """A real name is a title only in a roster that was typed for the arena."""
        others = [at for at in range(len(self.headings)) if at not in (account, *self.chosen)]
        if titles := [at for at in others if self.kinds[at] is Kind.TITLE]:
            return titles[0]
        if account is None or not self._is_plain(account):
            return None
        pair = len(self.headings) == 2 and self.headings[account] != "bot"
        for at in others:
            if self.headings[at] in _PLAIN_FULL_NAMES or (pair and self._may_be_title(at)):
                return at
        return None

    def _may_be_title(self, at: int) -> bool:
        return bool(key_of(self.headings[at])) and self.kinds[at] not in _NEVER_TITLES
