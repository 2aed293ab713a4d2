"""Makes a contest's ladders. An assignment's own is opened, closed and read by the arena."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Annotated

import msgspec
from sqlalchemy import Connection

from seabattle_arena.arena import LocalArena
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.contest.events import LadderAttached, PointsGiven
from seabattle_competition.contest.plan import play_of
from seabattle_competition.contest.points import is_outdated, points_to_give, table_from
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_competition.ladder.events import LadderClosed, LadderCreated
from seabattle_competition.ladder.plan import closing_games
from seabattle_competition.ladder.table import LadderReport, LadderSummary
from seabattle_errors import ConflictError, InputError
from seabattle_protocol import limits, names
from seabattle_protocol.entries import hash_of
from seabattle_protocol.ladder_stream import LadderRequest, check_ladder_name
from seabattle_protocol.messages import encode
from seabattle_readmodel.ladder_tables import ladder_report
from seabattle_store import contests, ladders, log, requests
from seabattle_store.contests import Held
from seabattle_store.database import time_now
from seabattle_tournaments.ladders import LadderForm, ask_ladder, ladder_of

from .windows import assignment_in


@use_case("POST /api/ladders")
async def create_ladder(
    arena: LocalArena, form: Annotated[LadderForm, Body(limits.SETUP_BYTES)]
) -> LadderReport:
    """Makes a ladder, which begins to play at once."""
    if arena.staff:
        form.contest = form.contest or arena.staff.contest
        arena.check_contest(form.contest, f"the contest {form.contest[:50]!r}")
    return await ask_ladder(arena, form.name, await arena.database.read(_creation, form))


def _creation(connection: Connection, form: LadderForm) -> LadderCreated:
    for name, of in ((form.contest, "contest"), (form.assignment, "assignment")):
        if name is not None:
            names.check_name(name, of)
    contest, at = contests.find(connection, form.contest), time_now(connection)
    if form.assignment is None:
        return ladder_of(replace(form, contest=contest.name), at)
    assignment = assignment_in(contest, form.assignment, at)
    if assignment.ladder:
        error = ConflictError(f"{assignment.name} has a ladder already, which is {assignment.ladder}")
        raise error.coded("has_ladder", assignment=assignment.name, ladder=assignment.ladder)
    if form.closes_at is not None:
        raise InputError("an assignment's ladder closes after its deadline, so give it no closing time")
    return _creation_for(contest, assignment, form, at)


def _creation_for(contest: Contest, assignment: Assignment, form: LadderForm, at: int) -> LadderCreated:
    plan, form = assignment.plan, replace(form, contest=contest.name, assignment=assignment.name)
    if plan.rules:
        form.rules, form.hand_ins_only = form.rules or list(plan.rules), True
        form.move_ms, form.game_ms = form.move_ms or plan.move_ms, form.game_ms or plan.game_ms
    setup = msgspec.structs.replace(ladder_of(form, at), built_ins=plan.built_ins)
    if not _suits(msgspec.json.decode(encode(setup), type=LadderCreated), assignment):
        raise InputError(
            f"the ladder of {plan.name} has that assignment's rules and clocks, so give no others"
        )
    return setup


def _suits(setup: LadderCreated, assignment: Assignment) -> bool:
    return not assignment.plan.rules or play_of(setup) == play_of(assignment.plan)


def _take_table(held: Held, assignment: Assignment, ladder: str) -> None:
    receipt, report = (
        log.last_entry(held.connection, ladder),
        ladder_report(held.connection, ladder, held.contest),
    )
    assert receipt
    held.record(table_from(held.contest, assignment.name, report, hash_of(receipt)))


def give_points(held: Held, assignment: Assignment, *, anew: bool = False) -> None:
    if points := points_to_give(held.contest, assignment, anew=anew):
        held.record(PointsGiven(assignment.name, points))


def follow_rulings(held: Held) -> None:
    """Work out again each final table that a ruling has outdated, and the points that rest on it."""
    for assignment in held.contest.assignments.values():
        if assignment.ladder and is_outdated(held.contest, assignment):
            _take_table(held, assignment, assignment.ladder)
            give_points(held, assignment, anew=True)


class AssignmentLadders:
    """Takes the next step for each of a contest's ladders, by requests to the director."""

    def __init__(self, held: Held, partition: int) -> None:
        self._held, self._connection, self._partition = held, held.connection, partition
        # Requests are read first, so one that is carried out meanwhile is seen twice rather than never.
        self._asked = {one.tournament for one in requests.waiting(held.connection, partition)}
        found = reversed(ladders.summaries(held.connection))
        self._own = {one.name: one for one in found if one.contest == held.contest.name and one.assignment}

    def advance(self) -> bool:
        """Say whether any of them has a step still to come that no deadline or act will announce."""
        assignments = self._held.contest.assignments.values()
        awaited = [self._advance(one) for one in assignments if not one.table]
        attached = {one.ladder for one in assignments}
        for name, summary in self._own.items():
            if name not in attached and summary.status != "closed":  # Its assignment has gone or changed.
                self._ask(name, LadderClosed(now=True))
        return any(awaited)

    def _ask(self, ladder: str, request: LadderRequest) -> None:
        if ladder not in self._asked:
            requests.submit(self._connection, self._partition, ladder, encode(request))
            self._asked.add(ladder)

    def _advance(self, assignment: Assignment) -> bool:
        held, contest = self._held, self._held.contest
        if not assignment.ladder and (new := next(self._made_for(assignment), None)):
            held.record(LadderAttached(assignment.name, new.name))
        if not assignment.ladder:
            if is_due := bool(assignment.plan.ladder) and assignment.has_opened(held.at):
                title = " · ".join(filter(None, (contest.title, assignment.plan.title)))
                form = LadderForm(self._name_for(assignment), title=title[: names.TITLE_CHARACTERS])
                self._ask(form.name, _creation_for(contest, assignment, form, held.at))
            return is_due
        if (status := self._own[ladder := assignment.ladder].status) == "closed":
            _take_table(held, assignment, ladder)
            return False
        # With no version at all it stays open, since that is likelier a mistake than the end of a term.
        is_over = contest.players(assignment) <= assignment.frozen.keys()
        if status != "closing" and is_over and any(one.grading for one in assignment.frozen.values()):
            setup, marks = ladders.setup_of(self._connection, ladder), assignment.plan.ladder
            most = min(marks.games, setup.max_games) if marks else None
            self._ask(ladder, LadderClosed(closing_games(setup, most)))
            return True
        return status == "closing"

    def _made_for(self, assignment: Assignment) -> Iterator[LadderSummary]:
        for name, summary in self._own.items():
            is_new = summary.assignment == assignment.name and name not in self._held.contest.ladders
            if (
                is_new
                and summary.status != "closed"
                and _suits(ladders.setup_of(self._connection, name), assignment)
            ):
                yield summary

    def _name_for(self, assignment: Assignment) -> str:
        """Give `CONTEST-ASSIGNMENT`, with `-ladder` after it if that is taken or cannot be a name."""
        plain, connection = f"{self._held.contest.name}-{assignment.name}", self._connection
        for number in count():
            name = f"{plain[:30]}-ladder{number if number > 1 else ''}" if number else plain
            with suppress(InputError):
                check_ladder_name(name)
                if name in self._asked or not (
                    log.find(connection, [name]) or ladders.has_id_of_a_match(connection, name)
                ):
                    break
        return name
