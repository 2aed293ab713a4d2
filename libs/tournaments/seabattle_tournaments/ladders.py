"""Makes, steers and reads ladders. A change is carried out by the time that it gives the ladder's table."""

from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Connection

from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import LadderName
from seabattle_arena.maintenance import await_services
from seabattle_arena.use_cases import use_case
from seabattle_competition.contest.events import Deed, DeedNoted
from seabattle_competition.events import MAIN
from seabattle_competition.ladder.events import (
    LadderClosed,
    LadderCreated,
    LadderPaused,
    LadderResumed,
    OptedIn,
    OptedOut,
)
from seabattle_competition.ladder.plan import games_of_each
from seabattle_competition.ladder.table import LadderReport
from seabattle_competition.plan import MAX_RULESETS
from seabattle_engine import Ruleset, ruleset
from seabattle_errors import InputError
from seabattle_protocol.ladder_stream import LadderRequest, check_creation
from seabattle_protocol.messages import encode
from seabattle_readmodel import ladder_tables
from seabattle_readmodel.ladder_tables import LadderList
from seabattle_store import contests, requests
from seabattle_store.checks import USUAL_CLOCKS
from seabattle_store.database import lock

from .daily import charge_return
from .requests import await_granted

_MATCH_GAMES = 100
_DEEDS: dict[type[LadderRequest], Deed] = {
    LadderCreated: "ladder_created",
    LadderPaused: "ladder_paused",
    LadderResumed: "ladder_resumed",
    LadderClosed: "ladder_closed",
    OptedOut: "ladder_left",
    OptedIn: "ladder_joined",
}


@dataclass
class LadderForm:
    """A ruleset is a preset with any options, or a whole one as a game's first event has it.

    A match grows to `games` for each ruleset; unless it is set, to about 100 in all. A version is
    settled once its interval reaches `width` Elo either way, after `max_games`, or once it has had
    `max_seconds` of the workers' time. `closes_at` is in Unix milliseconds. Only the accounts of `contest`
    take part. The ladder of an `assignment` has its rules and clocks, and closes after its deadline.
    """

    name: str
    rules: list[str | dict[str, Any]] | None = None
    title: str | None = None
    closes_at: int | None = None
    hand_ins_only: bool = False
    width: int = 40
    max_games: int = 1000
    max_seconds: int = 900
    games: int | None = None
    move_ms: int | None = None
    game_ms: int | None = None
    strikes: int = 3
    games_at_once: int | None = None
    contest: str | None = None
    assignment: str | None = None


def ladder_of(form: LadderForm, now_ms: int) -> LadderCreated:
    wanted = ["traditional"] if form.rules is None else form.rules
    if not 1 <= len(wanted) <= MAX_RULESETS:
        raise InputError(f"a ladder has from 1 to {MAX_RULESETS} rulesets")
    if form.closes_at is not None and form.closes_at <= now_ms:
        raise InputError("that closing time has passed").coded("closing_time_passed")
    rulesets = [ruleset_in_form(given) for given in wanted]
    setup = LadderCreated(
        rules=tuple(msgspec.to_builtins(rulesets)),
        games=games_of_each(_MATCH_GAMES, len(rulesets)) if form.games is None else form.games,
        move_ms=USUAL_CLOCKS.move_ms if form.move_ms is None else form.move_ms,
        strikes=form.strikes,
        width=form.width,
        max_games=form.max_games,
        max_seconds=form.max_seconds,
        game_ms=form.game_ms,
        games_at_once=form.games_at_once,
        hand_ins_only=form.hand_ins_only,
        closes_at=form.closes_at,
        title=form.title or None,
        contest=form.contest or MAIN,
        assignment=form.assignment,
    )
    check_creation(form.name, setup, rulesets)
    return setup


def ruleset_in_form(given: str | dict[str, Any]) -> Ruleset:
    """Read a preset with any options, or a whole ruleset."""
    try:
        return ruleset(given) if isinstance(given, str) else msgspec.convert(given, Ruleset)
    except msgspec.ValidationError as error:
        raise InputError(f"a ruleset cannot be read: {str(error)[:200]}") from None


@use_case("GET /api/ladders")
async def list_ladders(arena: LocalArena) -> LadderList:
    """Every ladder, newest first."""
    return await arena.database.read(ladder_tables.list_ladders)


@use_case("GET /api/ladders/{ladder}")
async def ladder_table(arena: LocalArena, ladder: LadderName) -> LadderReport:
    """Each bot's present version, best first, with its rating and its games so far."""
    return await arena.database.read(ladder_tables.ladder_report, ladder)


@use_case("POST /api/ladders/{ladder}/pause")
async def pause_ladder(arena: LocalArena, ladder: LadderName) -> LadderReport:
    """Starts no more games. Those in play go on to their end."""
    return await _steer(arena, ladder, LadderPaused())


@use_case("POST /api/ladders/{ladder}/resume")
async def resume_ladder(arena: LocalArena, ladder: LadderName) -> LadderReport:
    """Goes on after a pause."""
    return await _steer(arena, ladder, LadderResumed())


async def _steer(arena: LocalArena, ladder: str, request: LadderRequest) -> LadderReport:
    await ladder_table(arena, ladder)  # So that a missing one is not found, without any director.
    return await ask_ladder(arena, ladder, request)


def _submit(connection: Connection, partition: int, ladder: str, request: LadderRequest) -> int:
    """Only an author's return is charged, so she can always leave. One that waits is not made twice."""
    body = encode(request)
    if isinstance(request, OptedIn) and not request.by_organiser:
        lock(connection, f"return of {request.account}")
        own = (one for one in requests.waiting(connection, partition) if one.tournament == ladder)
        if same := next((one for one in own if one.body == body.decode()), None):
            return same.id
        charge_return(connection, request.account)
    return requests.submit(connection, partition, ladder, body)


async def ask_ladder(arena: LocalArena, ladder: str, request: LadderRequest) -> LadderReport:
    if not arena.embedded:  # Or it is in this very process.
        await await_services(arena.database, "director")
    number = await arena.database.write(_submit, arena.partition, ladder, request)
    await await_granted(arena, number)
    report = await ladder_table(arena, ladder)
    if arena.actor != "author":
        deed = DeedNoted(_DEEDS[type(request)], getattr(request, "account", None), ladder)
        await arena.database.write(contests.note, report.contest, arena.actor, deed)
    return report
