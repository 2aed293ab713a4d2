"""`match`, `tournament` and `ratings`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Bot, Capacity, Id, Json, Limit, MoveMs, Rules, Seed, group

_MATCH_GAMES = 100
_SPRT_GAMES = 100_000

app = group("Run tournaments, and see their results.")


def match(
    bot: Bot,
    rival: Bot,
    rules: Rules = "traditional",
    games: Annotated[
        int | None,
        Option(metavar="N", help=f"{_MATCH_GAMES} unless set, or at most {_SPRT_GAMES:,} with --sprt."),
    ] = None,
    seed: Seed = None,
    capacity: Capacity = None,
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
    as_json: Json = False,
) -> None:
    """Play two bots head to head."""
    from ..entrants import entrant_of, with_unique_names
    from ..files import read_rules
    from ..organising import new_run, setup_of, start
    from ..runtime import run_async

    entrants = with_unique_names([entrant_of(bot), entrant_of(rival)])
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
    run_async(start(new_run("match", entrants, seed, capacity), setup, as_json=as_json, throwaway=True))


@app.command()
def run(file: Path, seed: Seed = None, capacity: Capacity = None, as_json: Json = False) -> None:
    """Play the tournament that a TOML file describes."""
    from ..organising import new_run, start
    from ..runtime import run_async
    from ..tournament_file import read_tournament

    entered = read_tournament(file)
    chosen = new_run(
        file.stem, entered.entrants, entered.seed if seed is None else seed, capacity or entered.capacity
    )
    run_async(start(chosen, entered.setup, as_json=as_json, throwaway=False))


@app.command()
def check(file: Path, as_json: Json = False) -> None:
    """Check a file and its bots, and say how long it would take."""
    from .. import forecast
    from ..runtime import run_async
    from ..tournament_file import read_tournament

    run_async(forecast.check(read_tournament(file), as_json=as_json))


@app.command("list")
def list_tournaments(limit: Limit = 50, as_json: Json = False) -> None:
    """List tournaments and matches, newest first."""
    from .. import inspecting
    from ..runtime import run_async

    run_async(inspecting.list_tournaments(limit, as_json=as_json))


@app.command()
def status(
    tournament: Id,
    crosstable: Annotated[
        bool, Option("--crosstable", help="Show it whatever its size; with --csv, alone.")
    ] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print the standings for a spreadsheet.")] = False,
    as_json: Json = False,
) -> None:
    """Show progress, standings and the crosstable."""
    from .. import results
    from ..organising import current_report
    from ..output import print_csv
    from ..runtime import run_async

    report = run_async(current_report(tournament))
    if as_csv and not as_json:
        print_csv(results.crosstable_rows(report) if crosstable else results.standings_rows(report))
    else:
        results.show(report, as_json=as_json, crosstable=crosstable)


@app.command()
def resume(tournament: Id, capacity: Capacity = None, as_json: Json = False) -> None:
    """Go on after a pause or a crash, and end as `run` would."""
    from .. import organising
    from ..runtime import run_async

    run_async(organising.resume(tournament, capacity, as_json=as_json))


@app.command()
def pause(tournament: Id, as_json: Json = False) -> None:
    """Start no more games. Those in play go on to their end."""
    from seabattle_competition.events import TournamentPaused

    from ..organising import apply_action
    from ..runtime import run_async

    run_async(apply_action(tournament, TournamentPaused(), as_json=as_json))


@app.command()
def withdraw(tournament: Id, bot: Annotated[str, Argument(metavar="BOT")], as_json: Json = False) -> None:
    """Take a bot out. It forfeits the games that it has not finished."""
    from seabattle_competition.events import BotWithdrawn

    from ..organising import apply_action
    from ..runtime import run_async

    run_async(apply_action(tournament, BotWithdrawn(bot.lstrip("@").lower()), as_json=as_json))


@app.command()
def cancel(tournament: Id, as_json: Json = False) -> None:
    """End it now. Finished games stand, and those in play are aborted."""
    from seabattle_competition.events import TournamentCancelled

    from ..organising import apply_action
    from ..runtime import run_async

    run_async(apply_action(tournament, TournamentCancelled(), as_json=as_json))


def ratings(
    rules: Annotated[str | None, Option(metavar="R", help="Only this ruleset.")] = None, as_json: Json = False
) -> None:
    """Show Elo ratings over all history, for each ruleset."""
    from ..inspecting import show_ratings
    from ..runtime import run_async

    run_async(show_ratings(rules, as_json=as_json))
