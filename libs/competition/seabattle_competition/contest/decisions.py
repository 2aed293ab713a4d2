"""Whether an event may come next in a contest. Whoever writes one asks, and so does the audit."""

from seabattle_errors import ConflictError

from .events import (
    AccountDisqualified,
    AccountsChanged,
    AssignmentDropped,
    AssignmentPlan,
    AssignmentSet,
    ChoiceUndone,
    ContestDescribed,
    ContestEvent,
    ContestSigned,
    DeadlineExtended,
    DeedNoted,
    GradingRecorded,
    GradingStarted,
    HandInsClosed,
    LadderAttached,
    PointsGiven,
    StaffChanged,
    TableRecorded,
    TeamChanged,
    TournamentAnnulled,
    VersionAdmitted,
    VersionsFrozen,
)
from .plan import MAX_ASSIGNMENTS, check_assignment, terms_of
from .points import is_outdated, points_due, tasks_of
from .state import Assignment, Contest, Task


def check_event(contest: Contest, event: ContestEvent, at: int) -> None:
    """Raises `InputError`, and changes nothing."""
    if isinstance(event.by, int) and not contest.staff.get(event.by):
        raise ConflictError(f"number {event.by} is not of the staff of {contest.name}")
    if isinstance(event, AssignmentSet):
        _check_plan(contest, event.plan)
    elif problem := _problem(contest, event, at):
        raise ConflictError(problem)


def _check_plan(contest: Contest, plan: AssignmentPlan) -> None:
    check_assignment(plan)
    if (old := contest.assignments.get(plan.name)) is None:
        if len(contest.assignments) >= MAX_ASSIGNMENTS:
            raise ConflictError(f"a contest has at most {MAX_ASSIGNMENTS} assignments")
    elif old.frozen:
        reopen = f"`seabattle contest open WHEN --contest {contest.name} --assignment {plan.name}`"
        if terms_of(plan) != terms_of(old.plan):
            raise ConflictError(
                f"{plan.name} has frozen its versions, so its rules, clocks and points cannot change. "
                f"To grade it anew, first reopen it with {reopen}"
            ).coded("terms_are_frozen", assignment=plan.name)
        if plan.deadline not in (old.plan.deadline, old.deadline):
            raise ConflictError(
                f"{plan.name} has frozen its versions, so only a ruling moves its deadline. See {reopen}"
            ).coded("deadline_is_frozen", assignment=plan.name)


def _problem(contest: Contest, event: ContestEvent, at: int) -> str | None:
    match event:
        case ContestDescribed() | ContestSigned() | AssignmentSet() | DeedNoted():
            return None
        case StaffChanged() | AccountsChanged(erased=[_, *_]) if isinstance(event.by, int):
            return "only the organiser appoints staff, and erases"
        case StaffChanged():
            is_next = event.number == len(contest.staff) + 1
            is_lawful = contest.staff.get(event.number, False) if event.dismissed else is_next
            return (
                None if is_lawful else f"number {event.number} is appointed out of turn, or dismissed twice"
            )
        case TeamChanged():
            return _problem_of_team(contest, event)
        case AccountDisqualified():
            return _problem_of_strike(contest, event)
        case TournamentAnnulled():
            is_lawful = event.undo == (event.name in contest.annulled)
            return None if is_lawful else f"{event.name[:80]!r} is annulled twice, or was never annulled"
        case AccountsChanged():
            known = contest.accounts | contest.removed
            is_lawful = contest.accounts.isdisjoint(event.added) and known >= {*event.removed, *event.erased}
            return None if is_lawful else "an account is added twice, or leaves without having been added"
        case GradingRecorded():
            is_lawful = event.number in contest.in_play and min(event.score) >= 0
            return None if is_lawful else f"match {event.number} is recorded, but was not in play"
    if (assignment := contest.assignments.get(event.assignment)) is None:
        return f"{contest.name} has no assignment {event.assignment[:50]!r}"
    match event:
        case AssignmentDropped() if assignment.frozen:
            return f"{assignment.name} has frozen its versions, so it cannot be dropped"
        case HandInsClosed() if event.since > at or assignment.is_past(None, event.since):
            return f"{assignment.name} closes after its deadline, or at a time that has not come"
        case DeadlineExtended() | VersionAdmitted() | ChoiceUndone() if event.account not in contest.accounts:
            return f"{event.account[:50]!r} is not in {contest.name}"
        case VersionsFrozen():
            return _problem_of_freeze(contest, assignment, event, at)
        case GradingStarted():
            return _problem_of_match(contest, assignment, event)
        case LadderAttached() if assignment.ladder or event.name in contest.ladders:
            return f"{assignment.name} has a ladder already, or {event.name[:50]!r} has been one before"
        case TableRecorded() if not assignment.ladder or (
            assignment.table and not is_outdated(contest, assignment)
        ):
            return f"{assignment.name} has no ladder, or has its table already"
        case TableRecorded() if list(event.struck) != sorted(contest.struck_from(assignment.name)):
            return f"the table of {assignment.name} strikes other accounts than the rulings do"
        case PointsGiven():
            for account, points in event.points.items():
                is_due = points.is_finite() and points == points_due(assignment, account)
                if not is_due or points == assignment.points.get(account):
                    return f"the points of {account[:50]!r} in {assignment.name} do not follow from the games"
    return None


def _problem_of_team(contest: Contest, event: TeamChanged) -> str | None:
    team, known = event.team, contest.accounts | contest.removed
    if team not in known or not contest.assignments.keys() >= set(event.regraded):
        return f"{contest.name} has no account {team[:50]!r}, or lacks an assignment that is regraded"
    if team not in contest.teams and any(
        team in some for some in (contest.ever_frozen, *contest.teams.values())
    ):
        return f"{team} is a person's account, and cannot become a team"
    for person in event.joined:
        if person == team or person not in contest.people or contest.team_of.get(person, team) != team:
            return f"{person[:50]!r} joins {team}, but is in another team, or is nobody in {contest.name}"
    if not contest.teams.get(team, set()) >= set(event.left) or set(event.left) & set(event.joined):
        return f"somebody leaves {team} who was never in it"
    return None


def _problem_of_strike(contest: Contest, event: AccountDisqualified) -> str | None:
    stands = (event.account, event.assignment) in contest.struck
    if event.undo:
        return None if stands else f"{event.account[:50]!r} is not disqualified"
    if event.account not in contest.accounts | contest.removed or event.assignment not in (
        None,
        *contest.assignments,
    ):
        return f"{contest.name} has no account {event.account[:50]!r}, or no such assignment"
    return f"{event.account} is disqualified twice" if stands else None


def _problem_of_freeze(
    contest: Contest, assignment: Assignment, event: VersionsFrozen, at: int
) -> str | None:
    for account in event.counted:
        if account not in contest.accounts or account in assignment.frozen:
            return f"{account[:50]!r} is frozen twice in {assignment.name}, or is not in {contest.name}"
        if not assignment.is_past(account, at):
            return f"{account} is frozen in {assignment.name} before its deadline"
    return None


def _problem_of_match(contest: Contest, assignment: Assignment, event: GradingStarted) -> str | None:
    if event.number != contest.matches + 1:
        return f"match {contest.matches + 1} should come here"
    frozen, task = assignment.frozen.get(event.account), Task(event.rival, event.check)
    grading = frozen and frozen.grading
    if not grading or task in grading.matches or task not in tasks_of(contest, assignment, grading):
        return f"match {event.number} is not one that a frozen version has still to play"
    return None
