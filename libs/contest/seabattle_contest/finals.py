"""Starts a tournament of accounts and built-ins inside a running arena, whose workers play it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_arena import reading
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import OptionalContest, TournamentId
from seabattle_arena.maintenance import await_services
from seabattle_arena.use_cases import Body, use_case
from seabattle_competition.commands import Start, Withdraw
from seabattle_competition.contest.events import DeedNoted
from seabattle_competition.events import Bye, Format, TournamentStarted
from seabattle_competition.plan import MAX_BOTS, MAX_RULESETS
from seabattle_competition.report import Summary, summary_of
from seabattle_competition.rulings import gives_places
from seabattle_errors import ConflictError, InputError
from seabattle_protocol import names
from seabattle_protocol.requests import Request
from seabattle_protocol.tournament_stream import TOURNAMENT_EVENTS, rulesets_of
from seabattle_readmodel.answers import TournamentPage
from seabattle_readmodel.lists import list_tournaments
from seabattle_runner.entrants import Entrant, account_entrant, with_unique_names
from seabattle_store import contests, log
from seabattle_tournaments.entries import fix_entries, seeded
from seabattle_tournaments.forecast import Forecast, forecast
from seabattle_tournaments.in_contests import contests_of, note_deed
from seabattle_tournaments.ladders import ruleset_in_form
from seabattle_tournaments.lineup import refuse_broken
from seabattle_tournaments.plans import TournamentFile, setup_of
from seabattle_tournaments.requests import await_director, await_granted, store_start
from seabattle_tournaments.saved_runs import new_run

from .accounts import accounts_in

_SETTINGS = ("format", "games", "rounds", "bye", "move_ms", "game_ms", "wait_ms", "strikes")
_SEARCHED = 500


@dataclass
class TournamentForm:
    """Its fields are a tournament file's. A bot is a built-in, `@NAME` or `@NAME:VERSION`.

    `seed_from` is a ladder.
    """

    bots: list[str]
    title: str | None = None
    format: Format | None = None
    rules: list[str | dict[str, Any]] = field(default_factory=lambda: ["traditional"])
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
    setup = setup_of(entrants, list(map(ruleset_in_form, form.rules)), title=form.title or None, **settings)
    return TournamentFile(
        setup, entrants, None, None, None, form.on_broken == "forfeit", {}, form.hand_ins_only
    )


def form_of(entered: TournamentFile) -> TournamentForm:
    """Give a file's tournament as a form, which takes less."""
    setup = entered.setup
    is_tuned = entered.seed or entered.capacity or entered.games_at_once or setup.anchor
    if is_tuned or any(bot.command not in (None, bot.name) for bot in entered.entrants):
        raise InputError(
            "the staff can enter only accounts and built-ins, with no seed, anchor or capacity; "
            "the rest needs the organiser"
        )
    return TournamentForm(
        [bot.command or f"@{bot.wanted}" for bot in entered.entrants],
        setup.title,
        rules=list(setup.rules),
        hand_ins_only=entered.hand_ins_only,
        on_broken="forfeit" if entered.forfeits_broken else "refuse",
        **{name: getattr(setup, name) for name in _SETTINGS},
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
    return account_entrant(text[1:])


Form = Annotated[TournamentForm, Body(128 * 1024)]


@use_case("POST /api/contest/forecast")
async def forecast_tournament(arena: LocalArena, form: Form) -> Forecast:
    """Who would play, best seed first, how many games, and about how long. It starts nothing."""
    return await forecast(
        arena, accounts_in(arena), await _entered(arena, tournament_of(form), form.seed_from)
    )


@use_case("POST /api/contest/tournaments", once=True)
async def start_tournament(arena: LocalArena, form: Form) -> Summary:
    """Starts it, and answers once it has begun."""
    return await _start(arena, await _entered(arena, tournament_of(form), form.seed_from))


@use_case("POST /api/contest/tournaments/{id}/again", once=True)
async def play_again(arena: LocalArena, id: TournamentId) -> Summary:
    """Starts a new tournament with this one's settings, order and versions, and new luck.

    Accounts that have since been disqualified or removed are left out. This one stands until it is annulled.
    """
    setup = (played := (await reading.tournament_stream(arena, id)).tournament).setup
    if not gives_places(setup):
        raise ConflictError(f"{id} is a trial, a person's game, or a ladder's or a grading's match").coded(
            "no_places_given"
        )
    entrants = await arena.database.read(_entrants_again, id, setup)
    if len(entrants) < 2 or (setup.format == "gauntlet" and entrants[0].name != setup.players[0].name):
        raise ConflictError(f"too few of the bots of {id} can still play").coded("too_few_left")
    kept = {name: getattr(setup, name) for name in (*_SETTINGS, "title", "sprt")}
    kept |= {"anchor": setup.anchor} if any(bot.name == setup.anchor for bot in entrants) else {}
    kept |= {"rounds": setup.rounds and min(setup.rounds, len(entrants) - 1 + len(entrants) % 2)}
    kept |= {"bye": setup.bye or "full"} if setup.format == "swiss" else {}
    again = setup_of(entrants, rulesets_of(setup), **kept)
    entered = await _entered(arena, TournamentFile(again, entrants, None, None, None, False, {}, False), None)
    return await _start(arena, entered, played.withdrawn)


def _entrants_again(connection: Connection, tournament: str, setup: TournamentStarted) -> list[Entrant]:
    known, struck, entrants = registry.registered(connection), contests.struck(connection), []
    ever = registry.contests_among(connection, [one.account for one in setup.players if one.account])
    for player in setup.players:
        if player.name in names.BUILT_INS and not (player.account or player.rated_as):
            entrants.append(Entrant(player.name, player.name))
        elif player.account not in ever:
            raise ConflictError(
                f"{player.name} was a program on the machine that ran {tournament}, so run its file again. "
                "There, @NAME:3 enters version 3 of an account"
            ).coded("had_programs", bot=player.name)
        elif player.account in known and player.account not in struck:
            entrants.append(Entrant(player.name, pin=player.version, owner=player.owner))
    return entrants


async def _entered(arena: LocalArena, entered: TournamentFile, ladder: str | None) -> TournamentFile:
    if arena.staff:
        wanted = [bot.account for bot in entered.entrants if bot.command is None]
        found = await arena.database.read(registry.contests_among, wanted)
        for account in wanted or [""]:
            arena.check_contest(
                found.get(account),
                f"the account {account!r}" if account else "a tournament of built-ins alone",
            )
    return await seeded(arena, entered, ladder)


async def _start(arena: LocalArena, entered: TournamentFile, may_forfeit: Collection[str] = ()) -> Summary:
    """Those that `may_forfeit` do so if they cannot play, whatever the form says of the others."""
    entries = await fix_entries(
        arena,
        accounts_in(arena),
        entered.setup,
        entered.entrants,
        entered.broken,
        hand_ins_only=entered.hand_ins_only,
    )
    if not entered.forfeits_broken:
        refuse_broken({name: why for name, why in entries.broken.items() if name not in may_forfeit})
    run = new_run(entered.setup.title or "", entries.entrants, None, None, secret=arena.secret)
    partition = await await_director(arena)
    if job := run.as_job():
        await await_services(arena.database, "worker")
    commands: list[Request] = [Start(entries.setup), *map(Withdraw, entries.broken)]
    request = await arena.database.write(store_start, partition, run.id, commands, job)
    if request:
        await await_granted(arena, request)
        started = DeedNoted("tournament_started", subject=run.id)
        await arena.database.write(note_deed, entries.setup, arena.actor, started)
    return summary_of((await reading.tournament_stream(arena, run.id)).tournament)


@use_case("GET /api/contest/tournaments")
async def list_finals(arena: LocalArena, contest: OptionalContest = None) -> TournamentPage:
    """The tournaments of a contest's accounts among the arena's latest 500, newest first.

    The organiser also gets those that are no one contest's, such as the built-ins' own.
    """

    def read(connection: Connection) -> TournamentPage:
        own = {contests.find(connection, contest).name, *([None] if arena.is_organisers else [])}
        rows = list_tournaments(connection, _SEARCHED).tournaments
        firsts = log.first_entries(connection, [row.id for row in rows])
        found = contests_of(
            connection, [TOURNAMENT_EVENTS.expect(firsts[row.id], TournamentStarted) for row in rows]
        )
        return TournamentPage([row for row, name in zip(rows, found, strict=True) if name in own], None)

    return await arena.database.read(read)
