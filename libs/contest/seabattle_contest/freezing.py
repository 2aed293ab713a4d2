"""Which version counts for an assignment, and the event that freezes it after the deadline."""

from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_accounts.kinds import ERASED, REGISTERED, REMOVED
from seabattle_competition.contest.events import (
    AccountsChanged,
    Actor,
    Counted,
    VersionAdmitted,
    VersionsFrozen,
)
from seabattle_competition.contest.state import Assignment, Contest, Frozen
from seabattle_errors import ConflictError
from seabattle_store import contests, uploads
from seabattle_store.choices import Choices, InTime, trim_choices
from seabattle_store.contests import Held
from seabattle_store.database import time_now
from seabattle_store.versions import UNFINISHED, Choice, Status, Version

from .windows import assignment_in, refusal_of_hand_in

# For so long after a deadline, those that are ready wait for the rest, so that they share their seeds.
_TOGETHER_MS = 20_000
# An upload is noted a moment after its first byte.
_NOTED_WITHIN_MS = 2000
_IN_ONE_EVENT = 2000


@dataclass
class CountedHandIn:
    """`late` marks one that the staff handed in after its author's deadline.

    `gone` marks one whose files were pruned before that deadline was set.
    """

    status: Status
    number: int
    version: str
    language: str | None
    at: int
    late: bool
    gone: bool = False


def _in_time(assignment: Assignment, account: str, choices: Choices) -> list[InTime]:
    return list(choices.in_time(account, assignment.due(account), assignment.name))


def _best(in_time: list[InTime]) -> InTime | None:
    """Give the last that was accepted, or else the last that may yet be, or else the last try."""
    return min(
        in_time,
        key=lambda one: (one.version.status != "accepted", one.version.status not in UNFINISHED),
        default=None,
    )


def counted_in(
    assignment: Assignment, account: str, choices: Choices, frozen: Frozen | None = None
) -> CountedHandIn | None:
    """Give the version that is frozen, or else the one that would be if no other came.

    `frozen` is an earlier freeze of that account's, such as a person keeps who has left its team.
    """
    due, in_time = assignment.due(account), _in_time(assignment, account, choices)
    if (frozen := frozen or assignment.frozen.get(account)) is None:
        if (best := _best(in_time)) is None:
            return None
        one, is_late = best.version, due is not None and best.version.at > due
        return CountedHandIn(one.status, one.number, one.version, one.language, one.at, is_late, best.pruned)
    if (counted := frozen.counted) is None:
        return None
    stored = next((one for one in in_time if one.version.version == counted.version), None)
    return CountedHandIn(
        "rejected" if counted.status == "rejected" else "accepted",
        counted.number,
        counted.version,
        stored.version.language if stored else None,
        counted.handed_in_at,
        counted.handed_in_at > frozen.due,
        stored is None or stored.pruned,
    )


def counting_now(connection: Connection) -> dict[str, str]:
    """Give the hash of the version that counts in each account's present assignment."""
    at, found = time_now(connection), {}
    for name in set((contest_of := registry.contests_of(connection)).values()):
        contest, choices = contests.find(connection, name), Choices(connection, contest=name)
        for account in (one for one in contest_of if contest_of[one] == name):
            if counted := counted_in(contest.present(account, at), account, choices):
                found[account] = counted.version
    return found


def ever_counted(held: Held, account: str) -> set[str]:
    """Give the account's versions that count in any assignment, or have ever been frozen."""
    choices = Choices(held.connection, account=account)
    counting = (counted_in(one, account, choices) for one in held.contest.assignments.values())
    return {one.version for one in counting if one} | held.contest.ever_frozen.get(account, set())


def counts_for(held: Held, version: Version, assignment: str) -> bool:
    """Say whether a version has been chosen in time for an assignment, whatever came after it."""
    choices = Choices(held.connection, account=version.bot)
    in_time = _in_time(held.contest.assignments[assignment], version.bot, choices)
    return any(one.version.version == version.version for one in in_time)


def choice_of(contest: Contest, account: str, at: int, wanted: str | None, by: Actor) -> Choice:
    """Say what a hand-in at that time is for. Raises `ConflictError` unless it may be made."""
    present, by_staff = contest.present(account, at), by != "author"
    assignment = assignment_in(contest, wanted, at) if wanted else present
    if (team := contest.hands_in_as(assignment, account)) != account:
        raise ConflictError(f"{account} is in the team {team}, whose versions count for her").coded(
            "in_team", bot=account, team=team
        )
    if not by_staff:
        if assignment.is_past(account, at) or not assignment.has_opened(at):
            raise refusal_of_hand_in(contest, assignment, account, at)
        if assignment is not present:
            raise ConflictError(
                f"{present.name} is due before {assignment.name}, so a hand-in is for that now. "
                f"It counts for {assignment.name} too, until you hand in another"
            ).coded("other_is_due_first", assignment=present.name)
    is_aside = assignment is not present and assignment.is_past(account, at)
    return Choice(at, by_staff, assignment.name, is_aside)


def admit(held: Held, version: Version, choice: Choice, reason: str | None) -> None:
    """Record a choice that is the staff's, or was in time for an assignment that has frozen since."""
    account, passed = version.bot, []
    if choice.by_organiser:
        follow_accounts(held)
        held.act(VersionAdmitted(choice.assignment, account, version.version), reason)
    for assignment in held.contest.assignments.values():
        if (frozen := assignment.frozen.get(account)) and choice.at < frozen.due and not choice.aside:
            held.record(VersionAdmitted(assignment.name, account, version.version))
        passed += [assignment.due(account) or 0] if assignment.is_past(account, held.at) else []
    trim_choices(held.connection, account, max(passed, default=0))


def follow_accounts(held: Held, by: Actor = "arena") -> None:
    """Record whatever has happened to the contest's accounts, and is not in its stream yet."""
    contest, known = held.contest, registry.names_by_kind(held.connection, held.contest.name)
    added, removed = known[REGISTERED], known[REMOVED]
    erased = set() if isinstance(by, int) else known[ERASED]  # That was the organiser's doing.
    change = AccountsChanged(
        tuple(sorted(added - contest.accounts)),
        tuple(sorted(removed & contest.accounts)),
        tuple(sorted(erased & (contest.accounts | contest.removed))),
        by=by,
    )
    if change.added or change.removed or change.erased:
        held.record(change)


def record_accounts(connection: Connection, account: str, by: Actor = "organiser") -> None:
    """Call it once an account has been added, removed, restored or erased."""
    follow_accounts(Held(connection, contests.name_of(connection, account)), by)


def freeze_due(held: Held, assignment: Assignment, *, patient: bool = True) -> bool:
    """Freeze each account that is past its deadline and has its verdicts. Say whether any still waits."""
    at, unfrozen = held.at, held.contest.players(assignment) - assignment.frozen.keys()
    if not (due := sorted(account for account in unfrozen if assignment.is_past(account, at))):
        return False
    ready = _ready(held, assignment, due)
    waiting = (assignment.due(account) or 0 for account in due if account not in ready)
    if patient and at < max(waiting, default=0) + _TOGETHER_MS:
        return True
    left = iter(ready.items())
    while some := dict(islice(left, _IN_ONE_EVENT)):
        held.record(VersionsFrozen(assignment.name, some))
    return len(ready) < len(due)


def _ready(held: Held, assignment: Assignment, accounts: list[str]) -> dict[str, Counted | None]:
    uploading, ready = uploads.under_way(held.connection), dict[str, Counted | None]()
    whose = {"account": accounts[0]} if len(accounts) == 1 else {"contest": held.contest.name}
    choices = Choices(held.connection, **whose)
    for account in accounts:
        in_time = _in_time(assignment, account, choices)
        last = next((one.version for one in in_time if one.version.status != "rejected"), None)
        is_sending = (
            account in uploading and uploading[account] < (assignment.due(account) or 0) + _NOTED_WITHIN_MS
        )
        if not (is_sending or (last and last.status in UNFINISHED)):
            ready[account] = _counted(best) if (best := _best(in_time)) else None
    return ready


def _counted(best: InTime) -> Counted:
    one, is_pruned = best
    if one.status == "rejected":
        return Counted(one.version, one.number, one.at, "rejected")
    return Counted(one.version, one.number, one.at, "gone" if is_pruned else "accepted")
