"""Makes a contest from a form, or brings one up to date with it."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from seabattle_arena.arena import Caller, LocalArena
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.contest import luck
from seabattle_competition.contest.events import (
    Actor,
    AssignmentDropped,
    AssignmentPlan,
    AssignmentSet,
    ContestDescribed,
    ContestEvent,
    GradedCheck,
    Marks,
)
from seabattle_competition.contest.plan import CLOSING_GAMES, MAX_ASSIGNMENTS, check_assignment, most_points
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_competition.plan import MAX_RULESETS, PlanError
from seabattle_engine.rules import check_ruleset
from seabattle_errors import ConflictError, InputError
from seabattle_formats.moments import parse_moment, unix_ms, zone_named
from seabattle_protocol import limits, names
from seabattle_protocol.contest_stream import check_names
from seabattle_protocol.pseudonyms import is_pseudonym
from seabattle_protocol.requests import check_size
from seabattle_store import contests
from seabattle_store.checks import USUAL_CLOCKS
from seabattle_store.contests import Held
from seabattle_tournaments.ladders import ruleset_in_form

from .acting import carry_out
from .assignments import CheckForm, ContestReport, MarksForm, report_of
from .deadlines import check_moment
from .freezing import follow_accounts, freeze_due
from .windows import written

_MS_A_CELL = 100


class AssignmentForm(msgspec.Struct, forbid_unknown_fields=True):
    """A time is in Unix milliseconds, or is text such as `2030-02-01 18:00` in the contest's zone.

    With checks or a ladder, `rules` are `traditional` unless set. A game has 100 ms of thinking for each
    cell of the largest board, unless `game_ms` is set. `built_ins` lets hand-ins import the built-in bots.
    """

    name: str
    title: str | None = None
    rules: list[str | dict[str, Any]] = []
    opens: int | str | None = None
    deadline: int | str | None = None
    move_ms: int | None = None
    game_ms: int | None = None
    built_ins: bool | None = None
    checks: list[CheckForm] = []
    ladder: MarksForm | None = None


@dataclass
class ContestForm:
    """A contest that has a `zone` keeps it unless another is given.

    `challenges` says whether people may play against its hand-ins. If null it stays as it is, and is true
    for a new contest.
    """

    name: str
    assignments: list[AssignmentForm]
    title: str | None = None
    zone: str | None = None
    challenges: bool | None = None


@dataclass
class Threshold:
    """A bot that wins from `low` to `high` of its games passes the check in this place by luck.

    `doubt` is set where that would decide too many grades, and `text` then says why.
    """

    assignment: str
    check: int
    low: float
    high: float
    doubt: luck.Doubt | None
    text: str | None


@dataclass
class Notice:
    """Something that the organiser may not expect. `text` says it in English."""

    code: Literal[
        "kept",
        "deadline_stays",
        "deadline_has_passed",
        "never_graded",
        "few_closing_games",
        "names_are_public",
    ]
    text: str
    assignment: str | None = None


@dataclass
class SavedContest:
    """The assignments that are `added`, `changed` and `dropped`. A dropped one's extensions are lost."""

    contest: ContestReport
    is_new: bool
    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    thresholds: list[Threshold] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


@use_case("PUT /api/contest")
async def save_contest(
    arena: LocalArena,
    form: Annotated[ContestForm, Body(limits.SETUP_BYTES)],
    dry_run: bool = False,
    only_new: bool = False,
) -> SavedContest:
    """Makes a contest, or brings one up to date. It never changes a grade.

    An assignment that the form lacks is dropped, unless it has frozen its versions. With `dry_run`, it only
    says what it would do. With `only_new`, it refuses to change a contest that exists.
    """
    names.check_name(form.name, "contest")
    exists = await arena.database.read(contests.exists, form.name)
    if dry_run and not exists:  # The staff too may try a plan out under a name that is free.
        arena = arena.called_by(Caller(is_organiser=True))
    arena.check_contest(form.name, f"the contest {form.name!r}")
    zone = form.zone or ((await arena.database.read(contests.find, form.name)).zone if exists else None)
    plans = await asyncio.to_thread(plans_of, form, zone)  # A gateway has games to carry.
    described = ContestDescribed(
        form.title or None, zone and _spelt(zone), form.challenges is not False, by=arena.actor
    )
    saved = await carry_out(arena, partial(_save, only_new=only_new), form, described, plans, dry_run=dry_run)
    saved.thresholds = await asyncio.to_thread(lambda: [one for plan in plans for one in _thresholds(plan)])
    return saved


def _spelt(zone: str) -> str:
    return getattr(zone_named(zone), "key", zone)


def plans_of(form: ContestForm, zone: str | None) -> list[AssignmentPlan]:
    """Raises `InputError`. For an assignment's fault, its `values` have that one's name and the key."""
    names.check_title(form.title)
    if not 1 <= len(form.assignments) <= MAX_ASSIGNMENTS:
        raise InputError(f"a contest has 1 to {MAX_ASSIGNMENTS} assignments")
    now, plans = datetime.now(zone_named(zone or "UTC")), dict[str, AssignmentPlan]()
    for one in form.assignments:
        try:
            if one.name in plans:
                raise PlanError("name", "two assignments have this name").coded("assignment_twice")
            plans[one.name] = plan_of(one, now)
        except InputError as error:
            values = {"assignment": one.name[:50], "key": getattr(error, "key", None), **error.values}
            raise InputError(f"in {one.name[:50]}: {error}").coded(
                error.code or "invalid", **values
            ) from None
    return list(plans.values())


def plan_of(form: AssignmentForm, now: datetime) -> AssignmentPlan:
    wanted = form.rules or (["traditional"] if form.checks or form.ladder else [])
    rulesets = [ruleset_in_form(given) for given in wanted[: MAX_RULESETS + 1]]
    for rules in rulesets:
        check_ruleset(rules)
    cells = max((rules.width * rules.height for rules in rulesets), default=0)
    plan = AssignmentPlan(
        form.name,
        form.title or None,
        tuple(msgspec.json.decode(msgspec.json.encode(rulesets))),  # As it is read back, to be compared.
        _moment("opens", form.opens, now),
        _moment("deadline", form.deadline, now),
        USUAL_CLOCKS.move_ms if form.move_ms is None else form.move_ms,
        (_MS_A_CELL * cells or None) if form.game_ms is None else form.game_ms,
        bool(form.built_ins),
        tuple(GradedCheck(one.rival, one.games, one.wins, _points(one.points)) for one in form.checks),
        _marks(form.ladder) if form.ladder else None,
    )
    check_names(plan)
    check_assignment(plan)
    check_size(plan)
    return plan


def _marks(form: MarksForm) -> Marks:
    above = {rival: _points(points) for rival, points in form.above.items()}
    return Marks(above, CLOSING_GAMES if form.games is None else form.games)


def _points(given: float) -> Decimal:
    return Decimal(str(given).removesuffix(".0"))


def _moment(key: str, given: int | str | None, now: datetime) -> int | None:
    try:
        if isinstance(given, str):
            # A date alone means the end of that day, and an assignment opens at its start.
            at = unix_ms(parse_moment(given, now, day_begins=key == "opens")) if given.strip() else None
        else:
            at = given
        check_moment(at)
    except InputError as error:
        raise PlanError(key, str(error)) from None
    return at


def _save(
    connection: Connection,
    by: Actor,
    form: ContestForm,
    described: ContestDescribed,
    plans: list[AssignmentPlan],
    *,
    only_new: bool,
) -> SavedContest:
    held = Held(connection, form.name, described, by=by)
    is_new, added, changed = not held.contest.assignments, list[str](), list[str]()
    follow_accounts(held)
    for assignment in held.contest.assignments.values():
        freeze_due(held, assignment, patient=False)
    contest = held.contest

    def record(event: ContestEvent) -> None:
        if only_new and not is_new:  # The same request, sent again, records nothing.
            raise ConflictError(f"there is a contest named {contest.name} already").coded("contest_exists")
        held.act(event)

    if form.challenges is None:
        described = replace(described, challenges=contest.challenges)
    if (described.title, described.zone, described.challenges) != (
        contest.title,
        contest.zone,
        contest.challenges,
    ):
        record(described)
    dropped = [
        name
        for name, one in contest.assignments.items()
        if not (one.frozen or name in {plan.name for plan in plans})
    ]
    for name in dropped:
        record(AssignmentDropped(name))
    for plan, given in zip(plans, form.assignments, strict=True):
        old = contest.assignments.get(plan.name)
        if old is None or (plan := _as_kept(plan, given, old)) != old.plan:
            record(AssignmentSet(plan))
            (changed if old else added).append(plan.name)
    notices = list(_notices(contest, plans, [*added, *changed], held.at))
    return SavedContest(report_of(contest, held.at), is_new, added, changed, dropped, notices=notices)


def _as_kept(plan: AssignmentPlan, given: AssignmentForm, old: Assignment) -> AssignmentPlan:
    """Leave as they are the two things that a form can only repeat."""
    if given.built_ins is None and old.plan.built_ins is None and not plan.rules:
        plan = replace(plan, built_ins=None)
    if plan.deadline == old.deadline and plan.opens == old.plan.opens:
        plan = replace(plan, deadline=old.plan.deadline)
    return plan


def _notices(contest: Contest, plans: list[AssignmentPlan], new: list[str], at: int) -> Iterator[Notice]:
    wanted = {plan.name: plan for plan in plans}
    for name, one in contest.assignments.items():
        due = "none" if one.deadline is None else written(one.deadline, contest.zone)
        if name not in wanted:
            yield Notice(
                "kept", f"{name} is left out here, and is kept, since it has frozen its versions.", name
            )
        elif wanted[name].deadline != one.deadline:
            yield Notice(
                "deadline_stays", f"The deadline of {name} has been moved since, and stays: {due}.", name
            )
        elif name in new and not one.frozen and one.is_past(None, at):
            text = f"The deadline of {name} was {due}, so it is closed at once."
            yield Notice("deadline_has_passed", text, name)
        elif one.deadline is None and most_points(one.plan) is not None:
            yield Notice(
                "never_graded", f"{name} has no deadline, so it is graded only once you close it.", name
            )
        if (
            name in new
            and (marks := one.plan.ladder)
            and marks.above
            and marks.games < luck.FEW_CLOSING_GAMES
        ):
            text = (
                f"In {name}, luck would decide the ladder's points: equal bots can end over 70 Elo apart. "
                f"Give it {luck.FEW_CLOSING_GAMES} closing games or more."
            )
            yield Notice("few_closing_games", text, name)
    if new and contest.has_points and (named := sum(not is_pseudonym(one) for one in contest.accounts)):
        text = f"Anybody can work out points from the games, and {named:,} accounts have no pseudonym."
        yield Notice("names_are_public", text)


def _thresholds(plan: AssignmentPlan) -> Iterator[Threshold]:
    for place, check in enumerate(plan.checks):
        low, high = luck.toss_up(check)
        doubt = luck.doubt_of(check, low, high)
        why = {
            "few_games": f"a bot that wins {low:.0%} to {high:.0%} may pass or fail. Give it more games",
            "level": f"a bot as good as {check.rival} may pass or fail. Ask for well under or over half",
            "no_loss": "one unlucky game fails even a very good bot. Allow a few losses",
        }
        said = (
            f"In {plan.name}, luck would decide {check.wins:,} wins of {check.games:,} against {check.rival}"
        )
        yield Threshold(plan.name, place, low, high, doubt, doubt and f"{said}: {why[doubt]}.")
