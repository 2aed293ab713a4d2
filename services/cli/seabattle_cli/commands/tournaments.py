"""`match`, `tournament` and `ratings`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import (
    ArenaUrl,
    Bot,
    Capacity,
    GamesAtOnce,
    Id,
    Json,
    Limit,
    MoveMs,
    Rules,
    Sandboxed,
    Seed,
    group,
)

_MATCH_GAMES = 100
_SPRT_GAMES = 100_000

SeedFrom = Annotated[
    str | None, Option(metavar="LADDER", help="Seed the bots in this ladder's order, and not in the file's.")
]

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
    """Play two bots head to head."""
    from ..actions import tournaments
    from ..runtime import run_async

    run_async(
        tournaments.match(
            (bot, rival),
            rules,
            seed,
            capacity,
            games_at_once=games_at_once,
            sandboxed=sandboxed,
            as_json=as_json,
            games=(_SPRT_GAMES if sprt else _MATCH_GAMES) if games is None else games,
            move_ms=move_ms,
            game_ms=game_ms,
            strikes=strikes,
            wait_ms=wait_ms,
            sprt=sprt and tuple(map(repr, sprt)),
        )
    )


@app.command()
def run(
    file: Path,
    seed: Seed = None,
    capacity: Capacity = None,
    seed_from: SeedFrom = None,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Play the tournament that a TOML file describes."""
    from ..actions import tournaments
    from ..runtime import run_async

    run_async(tournaments.run(file, seed, capacity, seed_from, sandboxed=sandboxed, as_json=as_json))


@app.command()
def check(
    file: Path,
    seed_from: SeedFrom = None,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Check a file and its bots, and say how long it would take."""
    from ..actions import tournaments
    from ..runtime import run_async

    run_async(tournaments.check(file, seed_from, sandboxed=sandboxed, as_json=as_json))


@app.command("list")
def list_tournaments(limit: Limit = 50, as_json: Json = False, _: ArenaUrl = None) -> None:
    """List tournaments and matches, newest first."""
    from ..actions import lists
    from ..runtime import run_async

    run_async(lists.list_tournaments(limit, as_json=as_json))


@app.command()
def status(
    tournament: Id,
    crosstable: Annotated[
        bool, Option("--crosstable", help="Show it whatever its size; with --csv, alone.")
    ] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print the standings for a spreadsheet.")] = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Show progress, standings and the crosstable."""
    from ..actions import tournaments
    from ..runtime import run_async

    run_async(tournaments.status(tournament, crosstable=crosstable, as_csv=as_csv, as_json=as_json))


@app.command()
def split(tournament: Id, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Say how much of a match's lead is firing and how much hiding, over all its games."""
    from ..actions.reporting import print_split
    from ..runtime import run_async

    run_async(print_split(tournament, as_json=as_json))


@app.command()
def resume(tournament: Id, capacity: Capacity = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Go on after a pause or a crash, and end as `run` would."""
    from ..actions import tournaments
    from ..runtime import run_async

    run_async(tournaments.resume(tournament, capacity, as_json=as_json))


@app.command()
def pause(tournament: Id, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Start no more games. Those in play go on to their end."""
    from seabattle_competition.commands import Pause

    from ..actions.tournaments import apply_action
    from ..runtime import run_async

    run_async(apply_action(tournament, Pause(), as_json=as_json))


@app.command()
def withdraw(
    tournament: Id, bot: Annotated[str, Argument(metavar="BOT")], as_json: Json = False, _: ArenaUrl = None
) -> None:
    """Take a bot out. It forfeits the games that it has not finished."""
    from seabattle_competition.commands import Withdraw
    from seabattle_protocol.names import typed_account

    from ..actions.tournaments import apply_action
    from ..runtime import run_async

    run_async(apply_action(tournament, Withdraw(typed_account(bot)), as_json=as_json))


@app.command()
def cancel(tournament: Id, as_json: Json = False, _: ArenaUrl = None) -> None:
    """End it now. Finished games stand, and those in play are aborted."""
    from seabattle_competition.commands import Cancel

    from ..actions.tournaments import apply_action
    from ..runtime import run_async

    run_async(apply_action(tournament, Cancel(), as_json=as_json))


def ratings(
    rules: Annotated[str | None, Option(metavar="R", help="Only this ruleset.")] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Show Elo ratings over all history, for each ruleset."""
    from ..actions import lists
    from ..runtime import run_async

    run_async(lists.list_ratings(rules, as_json=as_json))
