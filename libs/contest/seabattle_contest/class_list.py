"""Every student with the hand-in that counts for her, and the hand-ins that are identical."""

from dataclasses import dataclass

from msgspec.structs import asdict
from sqlalchemy import Connection

from seabattle_accounts.kinds import REGISTERED, REMOVED
from seabattle_accounts.registry import people, with_telling_titles
from seabattle_store import contest, versions
from seabattle_store.database import time_now
from seabattle_store.versions import UNFINISHED, InTime, Status

from . import sign_up
from .deadlines import Desk, common_deadline, desk_at, desk_of
from .results import LadderResult, Placing
from .roster import Student


@dataclass
class CountedHandIn:
    """`late` marks one that the organiser handed in after its author's deadline.

    `gone` marks one whose files were pruned before that deadline was set.
    """

    status: Status
    number: int
    version: str
    language: str | None
    at: int
    late: bool
    gone: bool = False


@dataclass
class ListedStudent:
    """`identical_to` has the accounts whose hand-ins that count are the same as this one's.

    `is_title_telling` marks a public title that shows her private details, or a classmate's.
    """

    name: str
    title: str | None
    roster_id: str | None
    full_name: str | None
    email: str | None
    desk: Desk
    hand_in: CountedHandIn | None
    identical_to: list[str]
    ladder: LadderResult | None = None
    tournament: Placing | None = None
    is_title_telling: bool = False


@dataclass
class Copy:
    """One of some identical versions. `counts` marks the one that counts for its account."""

    bot: str
    number: int
    at: int
    counts: bool


@dataclass
class Person:
    """`name` is the account, and `title` is public too. The rest is for the organiser alone."""

    name: str
    title: str | None = None
    roster_id: str | None = None
    full_name: str | None = None
    email: str | None = None

    @classmethod
    def of(cls, student: Student) -> "Person":
        return cls(**asdict(student))


@dataclass
class ClassList:
    """Each list in `identical` has versions of two accounts or more, oldest first."""

    desk: Desk
    sign_up: sign_up.Link | None
    students: list[ListedStudent]
    identical: list[list[Copy]]
    removed: list[Person]


def counted(connection: Connection, account: str | None = None) -> dict[str, InTime]:
    """By account: the version that played at its deadline. With none accepted, it is the last try."""
    return _best(versions.chosen_in_time(connection, common_deadline(connection), account))


def ever_counted(connection: Connection, account: str) -> set[str]:
    """The account's versions that count now, or did at any deadline that has passed."""
    then = (_best(versions.chosen_until(connection, account, at)) for at in contest.past(connection, account))
    return {one.version for best in (counted(connection, account), *then) for one, _ in best.values()}


def _best(in_time: list[InTime]) -> dict[str, InTime]:
    def merit(one: InTime) -> tuple[bool, bool]:
        return one.version.status == "accepted", one.version.status in UNFINISHED

    return {one.version.bot: one for one in sorted(in_time, key=merit)}


def class_list(connection: Connection) -> ClassList:
    at, common, extensions = time_now(connection), common_deadline(connection), contest.extensions(connection)
    everybody, counting = people(connection), counted(connection)
    identical, telling = _identical(connection, counting), with_telling_titles(everybody)
    alike: dict[str, list[str]] = {}
    for group in identical:
        bots = sorted(copy.bot for copy in group if copy.counts)
        alike |= dict.fromkeys(bots, bots)
    students = [
        ListedStudent(
            **asdict(one),
            desk=desk,
            hand_in=_shown(counting[one.name], desk) if one.name in counting else None,
            identical_to=[other for other in alike.get(one.name, ()) if other != one.name],
            is_title_telling=one.name in telling,
        )
        for one in everybody[REGISTERED]
        for desk in [desk_at(at, common, extensions.get(one.name))]
    ]
    removed = list(map(Person.of, everybody[REMOVED]))
    return ClassList(desk_of(connection), sign_up.current(connection), students, identical, removed)


def _shown(counting: InTime, desk: Desk) -> CountedHandIn:
    one, is_pruned = counting
    late = desk.deadline is not None and one.at > desk.deadline
    return CountedHandIn(one.status, one.number, one.version, one.language, one.at, late, is_pruned)


def _identical(connection: Connection, counting: dict[str, InTime]) -> list[list[Copy]]:
    counts = {(one.bot, one.number) for one, _ in counting.values()}
    return [
        [Copy(one.bot, one.number, one.at, (one.bot, one.number) in counts) for one in group]
        for group in versions.by_fingerprint(connection)
        if len({one.bot for one in group}) > 1
    ]
