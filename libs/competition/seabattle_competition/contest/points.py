"""The matches that a frozen version must play, and the points that follow from them.

The arena gives points by this, and the audit holds it to this. So what it gives can never change.
"""

from decimal import Decimal

from ..elo import share_of
from ..ladder.table import LadderReport, RatedApart
from .events import FinalRow, TableRecorded
from .plan import most_points
from .state import Assignment, Contest, Grading, Task

_WIDEST_ELO = 5000


def as_float(points: Decimal | None) -> float | None:
    return None if points is None else float(points)


def table_from(contest: Contest, assignment: str, ladder: LadderReport, last_hash: str) -> TableRecorded:
    """Give what a contest takes from a ladder that is closed, whose report is without what it strikes."""
    ranked = [] if ladder.provisional else [row for row in ladder.standings if row.rank]
    return TableRecorded(
        assignment,
        last_hash,
        ladder.closing_round.games_each if ladder.closing_round else 0,
        tuple(FinalRow(row.bot, Decimal(str(row.elo)), row.account, row.version) for row in ranked),
        tuple(ladder.taken_off),
        tuple(sorted(contest.struck_from(assignment))),
    )


def is_outdated(contest: Contest, assignment: Assignment) -> bool:
    """Say whether it has a table that a ruling since has not been worked into."""
    return bool(assignment.table and set(assignment.table.struck) != contest.struck_from(assignment.name))


def _marks(assignment: Assignment) -> dict[str, Decimal]:
    return assignment.plan.ladder.above if assignment.plan.ladder else {}


def is_rated_late(assignment: Assignment, grading: Grading) -> bool:
    """Say whether its ladder's table is final without it, so that it needs games of its own."""
    table, row = assignment.table, assignment.rows.get(grading.account)
    if not (table and _marks(assignment)) or grading.account in (*table.taken_off, *table.struck):
        return False
    return row is None or row.version != grading.version


def tasks_of(contest: Contest, assignment: Assignment, grading: Grading) -> list[Task]:
    """Give all the matches that it is known to need. Those of a late rating wait for the table."""
    tasks = [Task(check.rival, place) for place, check in enumerate(assignment.plan.checks)]
    if is_rated_late(assignment, grading):
        rivals = [row.bot for row in contest.late_rivals(assignment, grading)]
        tasks += map(Task, rivals or sorted(_marks(assignment)))
    return tasks


def games_of(contest: Contest, assignment: Assignment, grading: Grading, task: Task) -> int:
    """Give a match's games, for each ruleset. A late version plays as many in all as the others did."""
    plan = assignment.plan
    if task.check is not None:
        return plan.checks[task.check].games // len(plan.rules)
    assert plan.ladder and assignment.table
    rivals = len(tasks_of(contest, assignment, grading)) - len(plan.checks)
    return 2 * -(-(assignment.table.games_each or plan.ladder.games) // (2 * rivals * len(plan.rules)))


def check_points(assignment: Assignment, grading: Grading, place: int) -> Decimal | None:
    """Give what one check has earned, or None until it has been played."""
    check = assignment.plan.checks[place]
    if (score := grading.scores.get(Task(check.rival, place))) is None:
        return None
    return check.points if score.wins >= check.wins else Decimal(0)


def rating_of(assignment: Assignment, grading: Grading) -> Decimal | None:
    """Give its rating on the final table's scale, if it has one yet."""
    if not is_rated_late(assignment, grading):
        row = assignment.rows.get(grading.account)
        return row.elo if row and row.version == grading.version else None
    if not grading.rivals or any(Task(row.bot) not in grading.scores for row in grading.rivals):
        return None
    # A ruling may since have moved its rivals, or struck one.
    elos = {row.bot: float(row.elo) for row in assignment.table.rows} if assignment.table else {}
    if not (
        met := [(elos[row.bot], grading.scores[Task(row.bot)]) for row in grading.rivals if row.bot in elos]
    ):
        return None
    # As in the table's own fit, half a drawn game keeps a clean sweep finite.
    spare, low, high = 0.5 / len(met), -float(_WIDEST_ELO), float(_WIDEST_ELO)
    won = sum(score.points + spare / 2 for _, score in met)
    while high - low > 0.001:
        middle = (low + high) / 2
        expected = sum((score.games + spare) * share_of(middle - elo) for elo, score in met)
        low, high = (middle, high) if expected < won else (low, middle)
    return Decimal(round(10 * low)) / 10


def rated_apart(contest: Contest, ladder: str) -> list[RatedApart]:
    """Give the versions that count for an assignment, though its ladder's final table lacks them."""
    assignment = next((one for one in contest.assignments.values() if one.ladder == ladder), None)
    if not (assignment and (table := assignment.table) and table.rows):
        return []
    found = []
    for account in sorted(
        contest.players(assignment) & assignment.frozen.keys() - {*table.taken_off, *table.struck}
    ):
        (_, counted, grading), row = assignment.frozen[account], assignment.rows.get(account)
        if counted and grading and not (row and row.version == grading.version):
            games = sum(score.games for task, score in grading.scores.items() if task.check is None)
            found.append(
                RatedApart(
                    account, counted.number, counted.version, as_float(rating_of(assignment, grading)), games
                )
            )
    return found


def ladder_points(assignment: Assignment, grading: Grading) -> Decimal | None:
    """Give the points of the best mark that it ends above, or None until that is known."""
    marks, table = _marks(assignment), assignment.table
    if not marks or (table and grading.account in table.taken_off):
        return Decimal(0)
    if table is None:
        return None
    if table.rows:
        if (rating := rating_of(assignment, grading)) is None:
            return None
        beaten = [row.bot for row in table.rows if row.account is None and rating > row.elo]
    elif all(Task(mark) in grading.scores for mark in marks):  # With no table, it must beat each mark.
        beaten = [mark for mark in marks if (met := grading.scores[Task(mark)]).wins > met.losses]
    else:
        return None
    return max((marks[mark] for mark in beaten if mark in marks), default=Decimal(0))


def points_due(assignment: Assignment, account: str) -> Decimal | None:
    """Give what an account has earned, or None until all of that is known."""
    frozen = assignment.frozen.get(account)
    if frozen is None or most_points(assignment.plan) is None:
        return None
    if (grading := frozen.grading) is None:
        return Decimal(0)
    parts = [check_points(assignment, grading, place) for place in range(len(assignment.plan.checks))]
    parts.append(ladder_points(assignment, grading))
    known = [part for part in parts if part is not None]
    return sum(known, Decimal(0)) if len(known) == len(parts) else None


def points_to_give(contest: Contest, assignment: Assignment, *, anew: bool = False) -> dict[str, Decimal]:
    """Give the points that have become known. With `anew`, also those that a new table has changed."""
    accounts = assignment.frozen.keys() & (assignment.points.keys() if anew else set())
    accounts |= assignment.frozen.keys() & contest.ungraded(assignment)
    due = ((account, points_due(assignment, account)) for account in sorted(accounts))
    return {one: earned for one, earned in due if earned is not None and earned != assignment.points.get(one)}
