"""`match`."""

from typing import Annotated

from typer import Option

from seabattle_formats.files import read_rules
from seabattle_runner.entrants import entrant_of, with_pseudonyms, with_unique_names
from seabattle_tournaments.plans import setup_of
from seabattle_tournaments.saved_runs import new_run

from .. import reports
from ..options import ArenaUrl, Bot, Capacity, Commands, GamesAtOnce, Json, MoveMs, Rules, Sandboxed, Seed
from .tournament.playing import play_and_report, pseudonym_secret

_MATCH_GAMES = 100
_SPRT_GAMES = 100_000

app = Commands()


@app.command()
async def match(
    bot: Bot,
    rival: Bot,
    rules: Rules = "traditional",
    games: Annotated[
        int | None,
        Option(metavar="N", help=f"{_MATCH_GAMES} unless set, or at most {_SPRT_GAMES:,} with --sprt."),
    ] = None,
    seed: Seed = None,
    capacity: Capacity = None,
    games_at_once: GamesAtOnce = None,
    move_ms: MoveMs = 5000,
    game_ms: Annotated[
        int | None, Option(metavar="T", help="Milliseconds for all of a player's moves.")
    ] = None,
    strikes: Annotated[int, Option(help="Illegal commands that lose a game.")] = 3,
    wait_ms: Annotated[int, Option(metavar="T", help="How long an absent @NAME is waited for.")] = 60_000,
    sprt: Annotated[
        tuple[float, float] | None,
        Option(metavar="E0 E1", help="Stop once it is clear which Elo fits the first bot."),
    ] = None,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    named = [entrant_of(one, sandboxed=sandboxed) for one in (bot, rival)]
    reports.show_pseudonyms(entrants := with_unique_names(with_pseudonyms(named, pseudonym_secret)))
    setup = setup_of(
        entrants,
        [read_rules(rules)],
        games=(_SPRT_GAMES if sprt else _MATCH_GAMES) if games is None else games,
        move_ms=move_ms,
        game_ms=game_ms,
        strikes=strikes,
        wait_ms=wait_ms,
        sprt=sprt and tuple(map(repr, sprt)),
    )
    chosen = new_run("match", entrants, seed, capacity, games_at_once)
    await play_and_report(chosen, setup, {}, as_json=as_json, throwaway=True)
