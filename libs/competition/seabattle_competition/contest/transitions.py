"""`evolve`, which alone changes a contest's state."""

from collections.abc import Iterable

from ..elo import Score
from .events import (
    AccountDisqualified,
    AccountsChanged,
    AssignmentDropped,
    AssignmentPlan,
    AssignmentSet,
    ChoiceUndone,
    ContestDescribed,
    ContestEvent,
    DeadlineExtended,
    DeadlineSet,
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
from .plan import play_of, terms_of
from .state import Assignment, Contest, Frozen, Grading, Share, Task


def evolve(contest: Contest, event: ContestEvent, at: int) -> None:
    match event:
        case ContestDescribed():
            contest.title, contest.zone, contest.challenges = event.title, event.zone, event.challenges
        case AccountsChanged():
            contest.accounts.update(event.added)
            contest.accounts.difference_update(event.removed, event.erased)
            contest.removed.update(event.removed)
            contest.removed.difference_update(event.added, event.erased)
        case StaffChanged():
            contest.staff[event.number] = not event.dismissed
        case TeamChanged():
            _change_team(contest, event, at)
        case AssignmentSet():
            _set(contest, event.plan, at)
        case AssignmentDropped():
            del contest.assignments[event.assignment]
            contest.struck = {one for one in contest.struck if one[1] != event.assignment}
        case DeadlineSet():
            _move(contest.assignments[event.assignment], event.deadline, at)
        case HandInsClosed():
            (assignment := contest.assignments[event.assignment]).closed_at = event.since
            _thaw_moved(assignment, assignment.frozen)
        case DeadlineExtended():
            _extend(contest.assignments[event.assignment], event)
        case VersionAdmitted() | ChoiceUndone():
            _thaw(assignment := contest.assignments[event.assignment], event.account)
            if (share := assignment.shares.get(event.account)) and event.by != "arena":
                share.is_admitted = isinstance(event, VersionAdmitted)
        case AccountDisqualified() if event.undo:
            contest.struck.discard((event.account, event.assignment))
        case AccountDisqualified():
            contest.struck.add((event.account, event.assignment))
        case TournamentAnnulled():
            (contest.annulled.discard if event.undo else contest.annulled.add)(event.name)
        case VersionsFrozen():
            _freeze(contest, event)
        case GradingStarted():
            _start(contest, event)
        case GradingRecorded():
            grading, task = contest.in_play.pop(event.number)
            grading.scores[task] = Score(*event.score)
        case LadderAttached():
            contest.assignments[event.assignment].ladder = event.name
            contest.ladders.add(event.name)
        case TableRecorded():
            (assignment := contest.assignments[event.assignment]).table = event
            assignment.rows = {row.account: row for row in event.rows if row.account}
        case PointsGiven():
            _give(contest.assignments[event.assignment], event)


def _change_team(contest: Contest, event: TeamChanged, at: int) -> None:
    contest.teams.setdefault(team := event.team, set()).update(event.joined)
    for assignment in contest.assignments.values():
        for person in (*event.joined, *event.left):
            if assignment.name in event.regraded:
                assignment.shares.pop(person, None)
                assignment.alone.discard(person)
            elif person in event.left:
                _leave(contest, assignment, person, team, at)
            elif assignment.is_past(None, at) and not (
                person in contest.team_of or person in assignment.shares
            ):
                assignment.alone.add(person)
    contest.team_of |= dict.fromkeys(event.joined, team)
    for person in event.left:
        if contest.team_of.get(person) == team:
            del contest.team_of[person]
    for person in (*event.joined, *event.left):
        contest.moves.setdefault(person, []).append((at, contest.team_of.get(person)))


def _leave(contest: Contest, assignment: Assignment, person: str, team: str, at: int) -> None:
    if contest.team_of.get(person) != team:
        return
    if person in assignment.alone:
        assignment.alone.remove(person)
    elif person in assignment.shares:
        return
    elif assignment.is_past(team, at):
        earned = assignment.frozen.get(team), assignment.points.get(team)
        assignment.shares[person] = Share(team, at, assignment.due(person), *earned)
    elif (until := assignment.extensions.get(team, 0)) > assignment.extensions.get(person, 0):
        _extend(assignment, DeadlineExtended(assignment.name, person, until))  # It was hers too.


def _give(assignment: Assignment, event: PointsGiven) -> None:
    assignment.points |= event.points
    for share in assignment.shares.values():
        if share.team in event.points and share.follows(frozen := assignment.frozen[share.team]):
            share.frozen, share.points = frozen, event.points[share.team]


def _set(contest: Contest, plan: AssignmentPlan, at: int) -> None:
    assignment = contest.assignments.setdefault(plan.name, Assignment(plan))
    before, assignment.plan = assignment.plan, plan
    if terms_of(plan) != terms_of(before):
        assignment.gradings = {}
    if play_of(plan) != play_of(before):
        assignment.ladder, assignment.table, assignment.rows = None, None, {}
    if plan.deadline not in (before.deadline, assignment.deadline):
        _move(assignment, plan.deadline, at)


def _move(assignment: Assignment, deadline: int | None, at: int) -> None:
    assignment.set_for = deadline
    if deadline is None or deadline > at:
        assignment.closed_at = None
    _thaw_moved(assignment, assignment.frozen)


def _extend(assignment: Assignment, event: DeadlineExtended) -> None:
    if event.until is None:
        assignment.extensions.pop(event.account, None)
    else:
        assignment.extensions[event.account] = event.until
    _thaw_moved(assignment, assignment.frozen.keys() & {event.account})


def _thaw_moved(assignment: Assignment, accounts: Iterable[str]) -> None:
    for account in [one for one in accounts if assignment.frozen[one].due != assignment.due(one)]:
        if (
            assignment.frozen[account].counted is None
        ):  # She has nothing to keep, and may be in a team by now.
            assignment.alone.discard(account)
        _thaw(assignment, account)


def _thaw(assignment: Assignment, account: str) -> None:
    assignment.frozen.pop(account, None)
    assignment.points.pop(account, None)


def _freeze(contest: Contest, event: VersionsFrozen) -> None:
    assignment = contest.assignments[event.assignment]
    contest.freezes += 1
    for account, counted in event.counted.items():
        grading = None
        if counted:
            contest.ever_frozen.setdefault(account, set()).add(counted.version)
        if counted and counted.status == "accepted":
            new = Grading(account, counted.version, contest.freezes)
            grading = assignment.gradings.setdefault((account, counted.version), new)
        assignment.frozen[account] = Frozen(assignment.due(account) or 0, counted, grading)


def _start(contest: Contest, event: GradingStarted) -> None:
    assignment, task = contest.assignments[event.assignment], Task(event.rival, event.check)
    grading = assignment.frozen[event.account].grading
    assert grading
    if task.check is None:
        grading.rivals = contest.late_rivals(assignment, grading)
    contest.matches = grading.matches[task] = event.number
    contest.in_play[event.number] = grading, task
