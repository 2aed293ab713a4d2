"""Until when an assignment takes hand-ins, and from whom. The time is the database's."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection

from seabattle_competition.contest.state import Assignment, Contest
from seabattle_competition.events import MAIN
from seabattle_errors import ConflictError, NotFoundError
from seabattle_formats.moments import zone_named
from seabattle_store import contests
from seabattle_store.database import time_now


@dataclass
class Window:
    """Whether an assignment takes hand-ins. `deadline` is when that ends or ended, and `zone` its contest's.

    `extended` marks an author's own deadline, and `opens` is set until it has opened. After a change, `gone`
    has the accounts whose versions that now count have been pruned, and `reopened` those that the change
    takes a frozen version from, to be frozen and graded again. `account` is whose it is, which may be a
    team's, or null for everybody's.
    """

    open: bool
    deadline: int | None
    extended: bool = False
    zone: str | None = None
    gone: list[str] = field(default_factory=list)
    contest: str = MAIN
    assignment: str = MAIN
    opens: int | None = None
    reopened: list[str] = field(default_factory=list)
    account: str | None = None


def assignment_in(contest: Contest, name: str | None, at: int) -> Assignment:
    """Give the assignment of that name, or with none the one that is due next."""
    if name is None:
        return contest.present(None, at)
    if name not in contest.assignments:
        raise NotFoundError(
            f"{contest.name} has no assignment {name!r}; it has {', '.join(contest.assignments)}",
            see=f"seabattle contest status --contest {contest.name}",
        )
    return contest.assignments[name]


def window_in(contest: Contest, assignment: Assignment, account: str | None, at: int) -> Window:
    """Give that account's window, or else everybody's."""
    due, has_opened = assignment.due(account), assignment.has_opened(at)
    return Window(
        has_opened and not assignment.is_past(account, at),
        due,
        due != assignment.deadline,
        contest.zone,
        contest=contest.name,
        assignment=assignment.name,
        opens=None if has_opened else assignment.plan.opens,
        account=account,
    )


def window_of(connection: Connection, account: str) -> Window:
    """Give the window of the assignment that is due next for an account."""
    contest, at = contests.of_account(connection, account), time_now(connection)
    return window_in(contest, contest.present(account, at), account, at)


def refusal_of_hand_in(contest: Contest, assignment: Assignment, account: str, at: int) -> ConflictError:
    whose = "hand-ins" if assignment.name == MAIN else f"hand-ins for {assignment.name}"
    if not assignment.is_past(account, at):
        opens = assignment.plan.opens or at
        error = ConflictError(f"{whose} open on {written(opens, contest.zone)}")
        return error.coded("not_open_yet", assignment=assignment.name, at=opens)
    due = assignment.due(account) or at
    return ConflictError(
        f"{whose} closed on {written(due, contest.zone)}, so {account} can neither "
        "hand in nor choose another version. The organiser can give more time"
    ).coded("closed", assignment=assignment.name, at=due)


def written(at: int, zone: str | None) -> str:
    return datetime.fromtimestamp(at / 1000, zone_named(zone or "UTC")).strftime("%Y-%m-%d at %H:%M %Z")
