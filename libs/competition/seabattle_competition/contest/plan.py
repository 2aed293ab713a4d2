"""What an assignment's plan promises: its limits, its points, and what of it decides a grade."""

from decimal import Decimal

from ..ladder.events import LadderCreated
from ..plan import MAX_MS, MAX_RULESETS, PlanError
from .events import AssignmentPlan

MAX_ASSIGNMENTS = 50
MAX_CHECKS = 10
MAX_CHECK_GAMES = 10_000
MAX_POINTS = 10_000
CLOSING_GAMES = 1000
STRIKES = 3


def most_points(plan: AssignmentPlan) -> Decimal | None:
    """Give all that it can earn, or None if it has no points."""
    marks = plan.ladder.above.values() if plan.ladder else ()
    if not (plan.checks or marks):
        return None
    return sum((check.points for check in plan.checks), max(marks, default=Decimal(0)))


def play_of(plan: AssignmentPlan | LadderCreated) -> tuple[object, ...]:
    """Give all that decides how a bot plays there."""
    return plan.rules, plan.move_ms, plan.game_ms, plan.built_ins


def terms_of(plan: AssignmentPlan) -> tuple[object, ...]:
    """Give all that decides what a version earns."""
    return *play_of(plan), plan.checks, plan.ladder


def check_assignment(plan: AssignmentPlan) -> None:
    """Raises `PlanError`."""
    rulesets = len(plan.rules)
    if rulesets > MAX_RULESETS:
        raise PlanError("rules", f"an assignment has at most {MAX_RULESETS} rulesets")
    if not rulesets and (plan.checks or plan.ladder):
        raise PlanError("rules", "an assignment with checks or a ladder needs rules")
    if plan.opens is not None and plan.deadline is not None and plan.opens >= plan.deadline:
        raise PlanError("opens", "it must open before its deadline").coded("opens_after_deadline")
    _check_range("move_ms", plan.move_ms, 1, MAX_MS)
    _check_range("game_ms", 1 if plan.game_ms is None else plan.game_ms, 1, MAX_MS)
    if len(plan.checks) > MAX_CHECKS:
        raise PlanError("checks", f"an assignment has at most {MAX_CHECKS} checks")
    for check in plan.checks:
        _check_range("games", check.games, 1, MAX_CHECK_GAMES)
        _check_range("wins", check.wins, 1, check.games)
        if rest := check.games % rulesets:
            fitting = check.games - rest + rulesets
            raise PlanError(
                "games",
                f"a check's games are shared evenly by its {rulesets} rulesets, "
                f"so give {fitting:,} and not {check.games:,}",
            ).coded("uneven_games", rulesets=rulesets, games=fitting)
        _check_points(check.points)
    if plan.ladder:
        _check_range("games", plan.ladder.games, 2 * rulesets, CLOSING_GAMES)
        for points in plan.ladder.above.values():
            _check_points(points)


def _check_range(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        error = PlanError(key, f"{key} goes from {low:,} to {high:,}, not {value:,}")
        raise error.coded("out_of_range", key=key, low=low, high=high)


def _check_points(points: Decimal) -> None:
    if not (points.is_finite() and 0 <= points <= MAX_POINTS and points == round(points, 2)):
        error = PlanError("points", f"points go from 0 to {MAX_POINTS:,}, with two decimals at most")
        raise error.coded("out_of_range", key="points", low=0, high=MAX_POINTS)
