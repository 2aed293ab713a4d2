"""`ladder`."""

from typing import Annotated

from typer import Argument, Option

from .options import ArenaUrl, GamesAtOnce, Json, MoveMs, group

Name = Annotated[str, Argument(metavar="NAME")]
Account = Annotated[str | None, Option("--as", metavar="ACCOUNT", help="For the organiser: whose bot it is.")]

app = group("Run a ladder, which rates every version of every bot by itself.")


@app.command()
def create(
    name: Name,
    rules: Annotated[
        list[str] | None,
        Option(metavar="R", help="A preset or a TOML file; traditional unless set. Repeat it for several."),
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT")] = None,
    closes: Annotated[
        str | None,
        Option(metavar="WHEN", help="'2030-05-31 18:00' in this machine's zone, or a span such as 2w."),
    ] = None,
    hand_ins_only: Annotated[
        bool, Option("--hand-ins-only", help="Leave out bots that connect from their authors' machines.")
    ] = False,
    width: Annotated[
        int, Option(metavar="ELO", help="A version is settled once its rating is known to within this,")
    ] = 40,
    max_games: Annotated[int, Option(metavar="N", help="or once it has played this many games.")] = 1000,
    games: Annotated[
        int | None,
        Option(metavar="N", help="Games in a match, for each ruleset; about 20 in all unless set."),
    ] = None,
    move_ms: MoveMs = 5000,
    game_ms: Annotated[
        int | None, Option(metavar="T", help="Milliseconds for all of a player's moves.")
    ] = None,
    strikes: Annotated[int, Option(help="Illegal commands that lose a game.")] = 3,
    games_at_once: GamesAtOnce = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Make a ladder. Hand-ins and connected bots join it by themselves."""
    from ..actions import ladders
    from ..runtime import run_async

    run_async(
        ladders.create(
            name,
            rules or ["traditional"],
            closes,
            as_json=as_json,
            title=title,
            hand_ins_only=hand_ins_only,
            width=width,
            max_games=max_games,
            games=games,
            move_ms=move_ms,
            game_ms=game_ms,
            strikes=strikes,
            games_at_once=games_at_once,
        )
    )


@app.command()
def status(name: Name, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Show the table: each bot's present version, and its rating."""
    from ..actions import ladders
    from ..runtime import run_async

    run_async(ladders.status(name, as_json=as_json))


@app.command("list")
def list_ladders(as_json: Json = False, _: ArenaUrl = None) -> None:
    """List the ladders, newest first."""
    from ..actions import ladders
    from ..runtime import run_async

    run_async(ladders.list_ladders(as_json=as_json))


@app.command()
def pause(name: Name, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Start no more games. Those in play go on to their end."""
    from ..actions import ladders
    from ..runtime import run_async

    run_async(ladders.apply(name, "pause", as_json=as_json))


@app.command()
def resume(name: Name, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Go on after a pause."""
    from ..actions import ladders
    from ..runtime import run_async

    run_async(ladders.apply(name, "resume", as_json=as_json))


@app.command()
def close(name: Name, as_json: Json = False, _: ArenaUrl = None) -> None:
    """End it for good. Finished games stand, and those in play are aborted."""
    from ..actions import ladders
    from ..runtime import run_async

    run_async(ladders.apply(name, "close", as_json=as_json))


@app.command()
def leave(name: Name, account: Account = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Take your bot out of the table, and out of play."""
    from ..actions import ladders
    from ..runtime import run_async

    run_async(ladders.set_playing(name, account, plays=False, as_json=as_json))


@app.command()
def join(name: Name, account: Account = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Bring your bot back after `leave`."""
    from ..actions import ladders
    from ..runtime import run_async

    run_async(ladders.set_playing(name, account, plays=True, as_json=as_json))
