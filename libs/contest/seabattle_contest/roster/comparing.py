"""Sets a roster beside the accounts that there are: who is new, who is changed, and who is missing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

from seabattle_accounts.registry import of_every_kind
from seabattle_accounts.students import DETAILS, PRIVATE, Student, login_key
from seabattle_errors import InputError
from seabattle_formats.spelling import ADDRESS, account_name_from, is_number, name_key, words_of
from seabattle_protocol.pseudonyms import is_pseudonym, new_pseudonym

from ..teams import Team

_ALIKE = 0.85


@dataclass
class Change:
    """What the account has, beside what the roster says. `confirm` marks one that may be another person."""

    old: Student
    new: Student
    confirm: bool


@dataclass
class Comparison:
    """`students` are the roster's rows, and `accounts` has the account that each is or would get.

    `teams` has, by label, the accounts that are to join each team. Those that are `moved` exist already.
    """

    students: list[Student] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    missing: list[Student] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    teams: dict[str, list[str]] = field(default_factory=dict)
    moved: list[str] = field(default_factory=list)

    @property
    def doubtful(self) -> list[str]:
        """The accounts whose rows may be other people's."""
        return [change.old.name for change in self.changed if change.confirm]


class PrivateDetails:
    """Tells which public titles show who somebody is."""

    def __init__(self, people: Iterable[Student]) -> None:
        self._marks: defaultdict[str, list[set[str]]] = defaultdict(list)  # By one of their words.
        for one in people:
            for words in (
                words_of(text or "") for text in (one.full_name, one.roster_id, _secret_login(one))
            ):
                if len(words) > 1 or any(map(is_number, words)):  # A lone `Wolf` or `7` points to nobody.
                    self._marks[max(words, key=len)].append(set(words))

    def shown_by(self, owner: Student) -> bool:
        """Whether her title is made of her own details, or holds anybody's whole name or id."""
        title, full_name = set(words_of(owner.title or "")), set(words_of(owner.full_name or ""))
        said = vars(owner) | {"login": _secret_login(owner)}
        own = {word for field in PRIVATE for word in words_of(said[field] or "")}
        return bool(title) and (
            title <= own
            or (bool(full_name) and full_name <= title)
            or bool(_like(name_key(owner.title), [name_key(owner.full_name)]))
            or any(mark <= title for word in title for mark in self._marks.get(word, ()))
        )


def _secret_login(student: Student) -> str | None:
    """Give her login, unless her public name shows it anyway."""
    return None if student.login and account_name_from(student.login) == student.name else student.login


def compare(
    roster: Sequence[Student],
    known: Sequence[Student],
    different: Collection[str] = (),
    *,
    taken: Collection[str] = (),
    is_title_chosen: bool = False,
    private_names: bool = False,
) -> Comparison:
    """Match each row to one of a contest's accounts. A row that was taken for one in `different` is new.

    Nobody new gets a name that is `taken` in the arena. With `private_names`, each gets a pseudonym.
    """
    by_name = {one.name: one for one in known}
    if private_names:
        roster = [_with_private_name(row, by_name) for row in roster]
    matched = _match(roster, known)
    if unmatched := set(different) - by_name.keys():
        raise InputError(f"no row of the roster was taken for {min(unmatched)[:50]!r}")
    used, found = {*taken, *by_name, *(row.name for row in roster)}, Comparison()
    private = PrivateDetails([*known, *roster])
    for place, row in enumerate(roster):
        account = matched.get(place)
        # A roster of titles alone cannot show that one of them is her real name, but her account can.
        owners = (row, replace(account or row, title=row.title))
        if not is_title_chosen and any(map(private.shown_by, owners)):
            found.notes.append(
                f"The title of {row.name or row.full_name or row.login or row.roster_id or row.email} "
                "is left out, since it shows a student's name or id; --title-column would keep it."
            )
            row = replace(row, title=None)
        is_doubtful = account is not None and _is_doubtful(row, account)
        if account and account.name in different:
            if not is_doubtful:
                raise InputError(f"the row of {account.name} agrees with her account, so it is nobody else's")
            account = None
        if account and not is_doubtful:
            row = replace(row, name=account.name, **_with_zeros(row, account))
        elif not row.name or (not account and (row.name in by_name or row.name in taken)):
            used.add(name := new_pseudonym(used))
            if _has_chosen_name(row):
                row = replace(row, login=row.login or row.name)
                found.notes.append(
                    f"The name {row.name} is taken, so her account is {name}. She can sign in as {row.login}."
                )
            row = replace(row, name=name)
        found.students.append(row)
        found.accounts.append(account.name if account else row.name)
        if not account:
            found.new.append(row.name)
        elif is_doubtful or any(getattr(row, key) not in (None, getattr(account, key)) for key in DETAILS):
            found.changed.append(Change(account, row, is_doubtful))
    listed = set(found.accounts)
    found.missing = [one for one in known if one.name not in listed]
    return found


def _with_private_name(row: Student, known: Mapping[str, Student]) -> Student:
    """Make a login of the row's name. It keeps a name only if that is a pseudonym, or is public already."""
    if _has_chosen_name(row) and row.name not in known:
        row = replace(row, name="", login=row.login or row.name)
    if row.name or not row.login or ADDRESS.search(row.login):
        return row
    account = known.get(account_name_from(row.login))
    if account and is_pseudonym(account.name):
        return replace(row, name=account.name, login=None)
    # She may have been added before the contest had points.
    return replace(row, name=account.name) if account and not account.login else row


def _with_zeros(row: Student, account: Student) -> dict[str, str]:
    """Give the account's own spelling of the numbers whose leading zeros a spreadsheet has dropped."""
    pairs = {key: (getattr(row, key), getattr(account, key)) for key in ("login", "roster_id")}
    return {key: old for key, (new, old) in pairs.items() if new and old and new == old.lstrip("0")}


def _facts(student: Student) -> dict[str, str]:
    """What tells who she is, strongest first."""
    facts = {
        "name": student.name,
        "login": login.lstrip("0") if (login := login_key(student.login)).isdecimal() else login,
        "roster_id": (student.roster_id or "").casefold().lstrip("0"),  # A spreadsheet drops the zeros.
        "email": (student.email or "").casefold(),
        "full_name": name_key(student.full_name),
    }
    return {key: value for key, value in facts.items() if value}


def _has_chosen_name(student: Student) -> bool:
    return bool(student.name) and not is_pseudonym(student.name)


def _is_doubtful(row: Student, account: Student) -> bool:
    hers, known = _facts(row), _facts(account)
    agree = {key for key in hers if hers[key] == known.get(key)}
    has_other_name = _has_chosen_name(row) and _has_chosen_name(account) and agree == {"full_name"}
    return has_other_name or not agree or any(key in hers and key in known for key in {*PRIVATE} - agree)


def _match(roster: Sequence[Student], known: Sequence[Student]) -> dict[int, Student]:
    """By the row's place. The sure matches come first, so that no doubtful one takes their accounts."""
    sharing: defaultdict[tuple[str, str], list[Student]] = defaultdict(list)
    for account in known:
        for fact in _facts(account).items():
            sharing[fact].append(account)
    matched: dict[int, Student] = {}
    free = {account.name: account for account in known}

    def rows_left() -> Iterator[tuple[int, Student]]:
        return ((place, row) for place, row in enumerate(roster) if place not in matched)

    for only_sure in (True, False):
        for key in ("name", "login", "roster_id", "email", "full_name"):
            for place, row in rows_left():
                sharers = [one for one in sharing[key, _facts(row).get(key, "")] if one.name in free]
                fitting = [one for one in sharers if not (only_sure and _is_doubtful(row, one))]
                if len(fitting) > 1 and key == "full_name" and only_sure:
                    raise InputError(
                        f"{row.full_name} could be {' or '.join(one.name for one in fitting[:5])}; "
                        "give her account in a column headed `login`, or her id"
                    )
                if fitting:
                    matched[place] = free.pop(fitting[0].name)
    # With nothing but a name to go by, a corrected spelling must not give her a second account.
    by_full_name = {name_key(one.full_name): one for one in free.values() if one.full_name}
    for place, row in rows_left():
        hers = _facts(row).keys() - {"full_name"} - (set() if _has_chosen_name(row) else {"name"})
        for key in _like(name_key(row.full_name), by_full_name):
            account = by_full_name[key]
            if not hers & (_facts(account).keys() - (set() if _has_chosen_name(account) else {"name"})):
                matched[place] = by_full_name.pop(key)
                break
    return matched


def _like(name: str, names: Collection[str]) -> list[str]:
    """Those that differ by a letter or two, or by a word that one of them leaves out."""
    words = set(name.split())
    shorter_or_longer = [
        other
        for other in names
        if len(words & (theirs := set(other.split()))) >= max(2, min(len(words), len(theirs)))
    ]
    return [*get_close_matches(name, names, cutoff=_ALIKE), *shorter_or_longer] if name else []


def with_telling_titles(everybody: Mapping[str, Sequence[Student]], teams: Iterable[Team] = ()) -> set[str]:
    """Find the accounts whose public titles show who somebody is."""
    known = of_every_kind(everybody)
    return {
        one.name
        for one in filter(
            PrivateDetails(known).shown_by, [*known, *(Student(one.name, one.title) for one in teams)]
        )
    }
