"""The history of which version each account chose, which tells what counts at a deadline."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, select, true, update

from .database import notify
from .tables import choices, versions
from .versions import COLUMNS, TAKES_PART, Version, in_contest, last_rank, version_in

_CHOICES_KEPT = 1000


class InTime(NamedTuple):
    """A version that was chosen in time. Its `at` is when its files were first handed in."""

    version: Version
    pruned: bool


class Choices:
    """Each time that some accounts handed a version in or went back to one. It tells what counts when."""

    def __init__(self, connection: Connection, *, contest: str = "", account: str = "") -> None:
        """Read those of a whole contest, or of one account."""
        same = (choices.c.account == versions.c.account) & (choices.c.version == versions.c.version)
        made = (choices.c[name].label(f"chosen_{name}") for name in ("rank", "at", "assignment"))
        query = select(*COLUMNS, versions.c.pruned, choices.c.by_organiser, *made).join(choices, same)
        wanted = (versions.c.account == account) & TAKES_PART if account else in_contest(contest)
        self._rows = defaultdict[str, list[Any]](list)
        for row in connection.execute(query.where(wanted)).all():
            self._rows[row[0]].append(row)

    def in_time(self, account: str, until: int | None, assignment: str = "") -> Iterator[InTime]:
        """Give the versions chosen by then, or by the organiser for that assignment, the latest first."""
        ranked, first_at = [], dict[str, int]()
        for row in self._rows.get(account, ()):
            is_admitted = row.by_organiser and row.chosen_assignment == assignment
            if is_admitted or until is None or row.chosen_at <= until:
                ranked.append((abs(row.chosen_rank) if is_admitted else row.chosen_rank, row))
                first_at[row.version] = min(row.chosen_at, first_at.get(row.version, row.chosen_at))
        for _, row in sorted(ranked, key=lambda pair: -pair[0]):
            if row.version in first_at:
                yield InTime(version_in(row, at=first_at.pop(row.version)), row.pruned)


def _by_staff(assignment: str | None = None) -> ColumnElement[bool]:
    """The staff's choices among versions that were there already.

    A choice at a version's time handed it in.
    """
    own = (versions.c.account == choices.c.account) & (versions.c.version == choices.c.version)
    is_again = choices.c.at > select(versions.c.at).where(own).scalar_subquery()
    return choices.c.by_organiser & is_again & (choices.c.assignment == assignment if assignment else true())


def chosen_by_staff(connection: Connection) -> set[tuple[str, str]]:
    """Give each account and assignment that has a choice for `undo_choices`."""
    query = select(choices.c.account, choices.c.assignment).where(_by_staff())
    return {(row.account, row.assignment) for row in connection.execute(query)}


def undo_choices(connection: Connection, account: str, assignment: str) -> None:
    """Delete the staff's choices for an assignment, so that what was chosen before them counts and plays."""
    connection.execute(delete(choices).filter_by(account=account).where(_by_staff(assignment)))
    own = (choices.c.account == account) & (choices.c.version == versions.c.version)
    last = select(func.max(choices.c.rank)).where(own).scalar_subquery()
    connection.execute(update(versions).filter_by(account=account).values(rank=func.coalesce(last, 0)))
    notify(connection, "jobs")


def trim_choices(connection: Connection, account: str, since: int) -> None:
    """Delete the oldest of an author's own choices since a time, but for each version's last."""
    last = select(versions.c.rank).filter_by(account=account)
    oldest_kept = last_rank(connection, account) - _CHOICES_KEPT
    old = (choices.c.rank <= oldest_kept) & choices.c.rank.not_in(last) & (choices.c.at > since)
    connection.execute(delete(choices).filter_by(account=account, by_organiser=False).where(old))
