"""Every student with the hand-in that counts for her, and the hand-ins that are identical."""

from dataclasses import dataclass

from sqlalchemy import Connection

from seabattle_accounts.registry import registered, students_of
from seabattle_store import contest, versions
from seabattle_store.versions import UNFINISHED, Status, Version

from . import sign_up
from .desk import Desk, common_deadline, desk_at, time_now
from .results import LadderResult, Placing


@dataclass
class CountedHandIn:
    """`late` marks one that the organiser handed in after its author's deadline."""

    status: Status
    number: int
    version: str
    language: str | None
    at: int
    late: bool


@dataclass
class ListedStudent:
    """`identical_to` has the accounts whose hand-ins that count are the same as this one's."""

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


@dataclass
class Copy:
    """One of some identical versions. `counts` marks the one that counts for its account."""

    bot: str
    number: int
    at: int
    counts: bool


@dataclass
class ClassList:
    """Each list in `identical` has versions of two accounts or more, oldest first."""

    desk: Desk
    sign_up: sign_up.Link | None
    students: list[ListedStudent]
    identical: list[list[Copy]]


def counted(connection: Connection) -> dict[str, Version]:
    """By account: the version that played at its deadline. With none accepted, it is the last try."""
    in_time = versions.chosen_in_time(connection, common_deadline(connection))
    return {one.bot: one for one in sorted(in_time, key=_merit)}


def _merit(version: Version) -> tuple[bool, bool]:
    return version.status == "accepted", version.status in UNFINISHED


def class_list(connection: Connection) -> ClassList:
    at, common, extensions = time_now(connection), common_deadline(connection), contest.extensions(connection)
    accounts, said, counting = registered(connection), students_of(connection), counted(connection)
    identical = _identical(connection, counting)
    alike: dict[str, list[str]] = {}
    for group in identical:
        bots = sorted(copy.bot for copy in group if copy.counts)
        alike |= dict.fromkeys(bots, bots)
    students = [
        ListedStudent(
            name,
            accounts[name].title,
            **said[name],
            desk=desk,
            hand_in=_shown(counting[name], desk) if name in counting else None,
            identical_to=[other for other in alike.get(name, ()) if other != name],
        )
        for name in accounts
        if name in said
        for desk in [desk_at(at, common, extensions.get(name))]
    ]
    return ClassList(desk_at(at, common), sign_up.current(connection), students, identical)


def _shown(one: Version, desk: Desk) -> CountedHandIn:
    late = desk.deadline is not None and one.at > desk.deadline
    return CountedHandIn(one.status, one.number, one.version, one.language, one.at, late)


def _identical(connection: Connection, counting: dict[str, Version]) -> list[list[Copy]]:
    counts = {(one.bot, one.number) for one in counting.values()}
    return [
        [Copy(one.bot, one.number, one.at, (one.bot, one.number) in counts) for one in group]
        for group in versions.by_fingerprint(connection)
        if len({one.bot for one in group}) > 1
    ]
