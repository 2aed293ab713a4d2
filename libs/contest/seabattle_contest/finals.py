"""Starts a tournament of accounts and built-ins inside a running arena, whose workers play it."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from seabattle_arena import reading
from seabattle_arena.arena import LocalArena
from seabattle_arena.maintenance import await_services
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.commands import Start, Withdraw
from seabattle_competition.events import Bye, Format
from seabattle_competition.plan import MAX_BOTS, MAX_RULESETS
from seabattle_competition.report import Summary, summary_of
from seabattle_engine import ruleset
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_protocol.requests import Request
from seabattle_runner.entrants import Entrant, with_unique_names
from seabattle_tournaments.entries import fix_entries, seeded
from seabattle_tournaments.forecast import Forecast, forecast
from seabattle_tournaments.lineup import refuse_broken
from seabattle_tournaments.plans import TournamentFile, setup_of
from seabattle_tournaments.requests import await_director, await_granted, store_start
from seabattle_tournaments.saved_runs import new_run

from .accounts import accounts_in

_SETTINGS = ("format", "games", "rounds", "bye", "move_ms", "game_ms", "wait_ms", "strikes")


@dataclass
class TournamentForm:
    """Its fields are a tournament file's. A bot is a built-in or `@NAME`, and `seed_from` is a ladder."""

    bots: list[str]
    title: str | None = None
    format: Format | None = None
    rules: list[str] = field(default_factory=lambda: ["traditional"])
    games: int | None = None
    rounds: int | None = None
    bye: Bye | None = None
    move_ms: int | None = None
    game_ms: int | None = None
    wait_ms: int | None = None
    strikes: int | None = None
    hand_ins_only: bool = False
    on_broken: Literal["refuse", "forfeit"] = "refuse"
    seed_from: str | None = None


def tournament_of(form: TournamentForm) -> TournamentFile:
    if len(form.bots) > MAX_BOTS or len(form.rules) > MAX_RULESETS:
        raise InputError(f"a tournament may have {MAX_BOTS:,} bots and {MAX_RULESETS} rulesets")
    names.check_title(form.title)
    entrants = with_unique_names([_entrant(spec) for spec in form.bots])
    settings = {name: getattr(form, name) for name in _SETTINGS}
    setup = setup_of(entrants, [ruleset(spec) for spec in form.rules], title=form.title or None, **settings)
    return TournamentFile(
        setup, entrants, None, None, None, form.on_broken == "forfeit", {}, form.hand_ins_only
    )


def _entrant(spec: str) -> Entrant:
    text = spec.strip().lower()
    if text in names.BUILT_INS:
        return Entrant(text, text)
    if not text.startswith("@"):
        raise InputError(
            f"{spec[:60]!r} is not {', '.join(names.BUILT_INS)} or @NAME, "
            "and the arena runs no command line or file that it is sent"
        )
    names.check_name(text[1:])
    return Entrant(text[1:])


Form = Annotated[TournamentForm, Body(128 * 1024)]


@use_case("POST /api/contest/forecast")
async def forecast_tournament(arena: LocalArena, form: Form) -> Forecast:
    """Who would play, best seed first, how many games, and about how long. It starts nothing."""
    return await forecast(arena, accounts_in(arena), await seeded(arena, tournament_of(form), form.seed_from))


@use_case("POST /api/contest/tournaments", once=True)
async def start_tournament(arena: LocalArena, form: Form) -> Summary:
    """Starts it, and answers once it has begun."""
    entered = await seeded(arena, tournament_of(form), form.seed_from)
    entries = await fix_entries(
        arena,
        accounts_in(arena),
        entered.setup,
        entered.entrants,
        entered.broken,
        hand_ins_only=entered.hand_ins_only,
    )
    if not entered.forfeits_broken:
        refuse_broken(entries.broken)
    run = new_run(entered.setup.title or "", entries.entrants, None, None, secret=arena.secret)
    partition = await await_director(arena)
    if job := run.as_job():
        await await_services(arena.database, "worker")
    commands: list[Request] = [Start(entries.setup), *map(Withdraw, entries.broken)]
    request = await arena.database.write(store_start, partition, run.id, commands, job)
    arena.database.announce()
    if request:
        await await_granted(arena, request)
    return summary_of((await reading.tournament_stream(arena, run.id)).tournament)
