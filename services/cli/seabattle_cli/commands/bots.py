"""`bot`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from seabattle_errors import InputError

from .options import (
    BOT_HELP,
    ArenaUrl,
    Bot,
    Capacity,
    GamesAtOnce,
    Json,
    MoveMs,
    Rules,
    Sandboxed,
    Seed,
    Yes,
    group,
)

Name = Annotated[str, Argument(metavar="NAME")]

app = group("Write, check, measure, hand in and register bots.")


def _column(holding: str) -> Any:
    return Option(metavar="COLUMN", help=f"The heading or number of the roster's column of {holding}.")


@app.command()
def new(
    folder: Annotated[Path, Argument(metavar="[FOLDER]")] = Path("mybot"),
    lang: Annotated[
        str, Option("--lang", "--language", help="python, javascript, c, cpp, java or rust.")
    ] = "python",
) -> None:
    """Write a starter bot that already plays every variant."""
    from ..actions.new_bot import write_starter

    write_starter(folder, lang)


@app.command()
def check(
    bot: Bot,
    rules: Annotated[list[str] | None, Option(metavar="R", help="The five variants unless set.")] = None,
    move_ms: MoveMs = 5000,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
) -> None:
    """Walk a bot through every kind of prompt, and say what is wrong."""
    from ..actions import authors
    from ..runtime import run_async

    raise Exit(
        0 if run_async(authors.check(bot, rules, move_ms, sandboxed=sandboxed, as_json=as_json)) else 1
    )


@app.command()
def measure(
    bots: Annotated[list[str], Argument(metavar="BOT…", help=BOT_HELP)],
    rules: Rules = "traditional",
    games: Annotated[int, Option(min=2, max=1_000_000, metavar="N", help="Boards to clear.")] = 1000,
    seed: Seed = None,
    move_ms: MoveMs = 5000,
    fleets: Annotated[
        str | None, Option(metavar="BOT|FILE", help="Clear that bot's fleets, or those in a file.")
    ] = None,
    hiding: Annotated[bool, Option("--hiding", help="Measure how long the bots' own fleets last.")] = False,
    against: Annotated[
        list[str] | None,
        Option(metavar="BOT", help="A shooter for --hiding: admiral unless set. Repeat it for more."),
    ] = None,
    rows: Annotated[Path | None, Option(metavar="FILE", help="Write a row of CSV for each board.")] = None,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
) -> None:
    """Count the shots that each bot needs to clear the same boards, or that its own fleets last."""
    from ..actions.measure import measure_bots

    if against and not hiding:
        raise InputError("--against names the shooters for --hiding; to clear a bot's fleets, use --fleets")
    if hiding and fleets is not None:
        raise InputError("with --hiding the fleets are the bots' own, so leave --fleets out")
    shooters = (against or ["admiral"]) if hiding else None
    measure_bots(
        bots,
        rules,
        games,
        seed,
        move_ms,
        fleets=fleets,
        shooters=shooters,
        rows=rows,
        sandboxed=sandboxed,
        as_json=as_json,
    )


@app.command()
def run(
    bot: Bot,
    url: Annotated[
        str | None, Option(envvar="SEABATTLE_BOT_URL", help="From `bot add`: amqp://…, http://… or https://…")
    ] = None,
    capacity: Capacity = None,
    games_at_once: GamesAtOnce = 1,
    version: Annotated[str | None, Option(help="Any text, kept with its games.")] = None,
    seed: Seed = None,
    challenges: Annotated[bool, Option("--challenges", help="Let people play it from the page.")] = False,
    journal: Annotated[
        Path | None, Option(metavar="FILE", help="Add all that it sends and is told, for `audit journal`.")
    ] = None,
    sandboxed: Sandboxed = False,
) -> None:
    """Play in an arena as a registered bot, until Ctrl-C."""
    from seabattle_runner.entrants import entrant_of

    from ..actions import bots
    from ..runtime import run_async

    if not url:
        raise InputError("give --url, or set SEABATTLE_BOT_URL, to the URL that `seabattle bot add` printed")
    run_async(
        bots.run(
            entrant_of(bot, sandboxed=sandboxed),
            url,
            capacity,
            games_at_once,
            version,
            seed,
            challenges=challenges,
            journal=journal,
        )
    )


@app.command()
def add(
    name: Annotated[str | None, Argument(metavar="[NAME]")] = None,
    title: Annotated[str | None, Option(help="For display, in any script.")] = None,
    roster: Annotated[
        Path | None,
        Option("--from", metavar="FILE", help="A class's roster: CSV, .xlsx, .ods, or a name on each line."),
    ] = None,
    name_column: Annotated[str | None, _column("accounts' names")] = None,
    title_column: Annotated[str | None, _column("titles, which are public")] = None,
    id_column: Annotated[str | None, _column("ids for your gradebook")] = None,
    full_name_column: Annotated[str | None, _column("people's names, which stay private")] = None,
    yes: Annotated[
        bool, Option("--yes", help="Confirm that the roster's changed rows are the same people.")
    ] = False,
    different: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="The changed row that was taken for this account is somebody new."),
    ] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Register a bot, or a whole class, and print the URL that each connects to."""
    from seabattle_contest.roster import Columns
    from seabattle_formats.files import read_roster

    from ..actions import bots
    from ..runtime import run_async

    columns = Columns(name_column, title_column, id_column, full_name_column)
    if roster and not (name or title):
        run_async(bots.add_all(read_roster(roster, columns), different or [], yes=yes, as_json=as_json))
    elif any(columns) or different:
        raise InputError("a column is chosen for a roster, so give --from FILE and no NAME")
    elif name and not roster:
        run_async(bots.add(name, title, as_json=as_json))
    else:
        raise InputError("give either a NAME, or --from FILE")


@app.command()
def reset(name: Name, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Give a bot a new password, and let it back in if it was cut off."""
    from ..actions import bots
    from ..runtime import run_async

    run_async(bots.reset(name, as_json=as_json))


@app.command()
def remove(name: Name, _: ArenaUrl = None) -> None:
    """Take away an account's sign-in and its place on ladders. Its work is kept, for `bot restore`."""
    from ..actions import bots
    from ..runtime import run_async

    run_async(bots.remove(name))


@app.command()
def restore(name: Name, _: ArenaUrl = None) -> None:
    """Undo `bot remove`. The account has its password, its versions and its ratings again."""
    from ..actions import bots
    from ..runtime import run_async

    run_async(bots.restore(name))


@app.command()
def erase(
    names: Annotated[list[str], Argument(metavar="NAME…")], yes: Yes = False, _: ArenaUrl = None
) -> None:
    """Delete accounts' code, logs and private details for good. Their signed games stay."""
    from ..actions import bots
    from ..runtime import run_async

    run_async(bots.erase(names, yes=yes))


@app.command()
def edit(
    name: Name,
    title: Annotated[str | None, Option(metavar="TEXT", help="It is public.")] = None,
    full_name: Annotated[str | None, Option(metavar="TEXT")] = None,
    roster_id: Annotated[str | None, Option("--id", metavar="TEXT")] = None,
    email: Annotated[str | None, Option(metavar="TEXT")] = None,
    _: ArenaUrl = None,
) -> None:
    """Change an account's title, or its owner's private details. An empty text takes one away."""
    from ..actions import bots
    from ..runtime import run_async

    run_async(bots.edit(name, title=title, roster_id=roster_id, full_name=full_name, email=email))


@app.command()
def hide_names(_: ArenaUrl = None) -> None:
    """Take away every public title that shows a student's full name or other private details."""
    from ..actions import bots
    from ..runtime import run_async

    run_async(bots.hide_names())


@app.command("list")
def list_bots(as_json: Json = False, _: ArenaUrl = None) -> None:
    """List registered bots, and who is online."""
    from ..actions import bots
    from ..runtime import run_async

    run_async(bots.list_bots(as_json=as_json))
