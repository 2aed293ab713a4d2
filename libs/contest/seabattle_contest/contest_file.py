"""Reads a contest's file into the form that `save_contest` takes, and finds its mistakes by their lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from seabattle_competition.contest.plan import MAX_ASSIGNMENTS
from seabattle_competition.plan import MAX_RULESETS, PlanError
from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError
from seabattle_formats.files import read_rules
from seabattle_formats.moments import parse_moment, zone_named
from seabattle_formats.toml_file import Value, read_document
from seabattle_protocol import names

from .assignments import CheckForm, MarksForm
from .planning import AssignmentForm, ContestForm, plan_of

_CHECK = '{ rival = "random", games = 100, wins = 90, points = 10 }'
_LADDER = "ladder = { above = { random = 5, hunter = 15 } }"
_ASSIGNMENT = '[[assignments]], with name = "m1" on the next line'
_CONTEST = f'name = "algorithms" at the top, and then {_ASSIGNMENT}'


class ContestFile(NamedTuple):
    form: ContestForm
    warnings: list[str]


def read_contest(path: Path) -> ContestFile:
    """A file of rules is looked for beside this one."""
    keys = read_document(path).table(
        ("name", "title", "zone", "challenges", "assignments"), _CONTEST, ("name", "assignments")
    )
    form = ContestForm(_name(keys["name"], "contest"), [], _title(keys["title"]), keys["zone"].text() or None)
    form.challenges = keys["challenges"].flag()
    with keys["zone"].blamed():
        now = datetime.now(zone_named(form.zone or "UTC"))
    given, warnings = keys["assignments"].items("an assignment"), list[str]()
    if not 1 <= len(given) <= MAX_ASSIGNMENTS:
        raise keys["assignments"].error(f"a contest has 1 to {MAX_ASSIGNMENTS} assignments")
    for value in given:
        _check_has_only_its_own(value)
        own = value.table(AssignmentForm.__struct_fields__, _ASSIGNMENT, ("name",))
        assignment = _assignment(value, own, path.absolute().parent, now)
        if any(one.name == assignment.name for one in form.assignments):
            raise own["name"].error(f"two assignments are named {assignment.name}")
        form.assignments.append(assignment)
        warnings += _spans(own, now)
    return ContestFile(form, warnings)


def _check_has_only_its_own(assignment: Value) -> None:
    """A line that is added at the end of the file belongs to its last table, which few people know."""
    for key in ("zone", "challenges"):
        if isinstance(assignment.raw, dict) and key in assignment.raw:
            problem = f"{key} is the whole contest's, so put it above the first [[assignments]]"
            raise replace(assignment, path=(*assignment.path, key)).error(problem)


def _name(value: Value, of: str) -> str:
    name = (value.text() or "").lower()
    with value.blamed():
        names.check_name(name, of)
    return name


def _title(value: Value) -> str | None:
    title = value.text()
    with value.blamed():
        names.check_title(title)
    return title or None


def _assignment(value: Value, keys: dict[str, Value], folder: Path, now: datetime) -> AssignmentForm:
    form = AssignmentForm(
        _name(keys["name"], "assignment"),
        _title(keys["title"]),
        [_ruleset(one, folder) for one in keys["rules"].items("a ruleset")[: MAX_RULESETS + 1]],
        _moment(keys["opens"]),
        _moment(keys["deadline"]),
        keys["move_ms"].whole(),
        keys["game_ms"].whole(),
        keys["built_ins"].flag(),
    )
    # The plan is checked as each part joins it, so a fault is that part's.
    with _blaming(value, keys):
        plan_of(form, now)
    bare = AssignmentForm(form.name, rules=form.rules)
    for given in keys["checks"].items("a check"):
        own = given.table(("rival", "games", "wins", "points"), _CHECK, ("rival", "games", "wins", "points"))
        games, wins = (own[key].whole() or 0 for key in ("games", "wins"))
        bare.checks.append(CheckForm(_rival(own["rival"]), games, wins, own["points"].number()))
        with _blaming(given, own):
            plan_of(bare, now)
    if keys["ladder"].raw is True:
        bare.ladder = MarksForm({})
    elif keys["ladder"].raw is not None and keys["ladder"].raw is not False:
        own = keys["ladder"].table(("above", "games"), _LADDER)
        marks = {} if own["above"].raw is None else own["above"].table(names.BUILT_INS, _LADDER)
        above = {rival: points.number() for rival, points in marks.items() if points.raw is not None}
        bare.ladder = MarksForm(above, own["games"].whole())
        with _blaming(own["above"], own):
            plan_of(bare, now)
    form.checks, form.ladder = bare.checks, bare.ladder
    return form


@contextmanager
def _blaming(table: Value, keys: dict[str, Value]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise (keys.get(error.key, table) if isinstance(error, PlanError) else table).error(error) from None


def _ruleset(value: Value, folder: Path) -> str | dict[str, Any]:
    spec = value.text() or ""
    with value.blamed():
        return dict(msgspec.to_builtins(read_rules(spec, folder)))


def _rival(value: Value) -> str:
    if (rival := (value.text() or "").lower()) not in names.BUILT_INS:
        raise value.error(f"{rival[:40]!r} is no built-in; {suggest(rival, names.BUILT_INS)}")
    return rival


def _moment(value: Value) -> str | None:
    text = value.moment()
    return text if text and text.lower() != "none" else None


def _spans(keys: dict[str, Value], now: datetime) -> Iterator[str]:
    for value in (keys["opens"], keys["deadline"]):
        if (text := _moment(value)) and parse_moment(text, now) != parse_moment(text, now + timedelta(1)):
            yield str(value.error(f"{text} counts from now, so it moves whenever this file is given again"))
