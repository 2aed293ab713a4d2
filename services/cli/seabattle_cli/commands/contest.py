"""`contest`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import ArenaUrl, Json, Yes, group

Ladder = Annotated[str | None, Option(metavar="NAME", help="Add each student's rating on this ladder.")]
Tournament = Annotated[str | None, Option(metavar="ID", help="Add each student's place in this tournament.")]

app = group("Run a contest: its deadline, sign-up, code and gradebook.")


@app.command()
def status(
    ladder: Ladder = None, tournament: Tournament = None, as_json: Json = False, _: ArenaUrl = None
) -> None:
    """Show the deadline, and every student with the hand-in that counts."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.status(ladder, tournament, as_json=as_json))


@app.command("sign-up")
def sign_up(
    places: Annotated[
        int | None, Option(metavar="N", help="The accounts that it can make; 200 unless set.")
    ] = None,
    revoke: Annotated[bool, Option("--revoke", help="Leave no link that works.")] = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Print a new link with which students make their own accounts. The one before it stops working."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.sign_up(places, revoke=revoke, as_json=as_json))


@app.command()
def deadline(
    when: Annotated[
        list[str],
        Argument(
            metavar="WHEN",
            help="31 May 2030 18:00, in this machine's zone unless you add one such as Europe/Helsinki; "
            "a span such as 2d; or none.",
        ),
    ],
    yes: Yes = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Set the time at which hand-ins close."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.set_deadline(" ".join(when), yes=yes, as_json=as_json))


@app.command()
def extend(
    name: Annotated[str, Argument(metavar="NAME")],
    when: Annotated[
        list[str],
        Argument(
            metavar="WHEN",
            help="As for a deadline. A span is added to everybody's deadline, or to now if that is later.",
        ),
    ],
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Give one student more time."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.extend(name, " ".join(when), as_json=as_json))


@app.command()
def close(as_json: Json = False, _: ArenaUrl = None) -> None:
    """Take no more hand-ins, but from those who have more time."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.set_open(False, as_json=as_json))


@app.command("open")
def reopen(as_json: Json = False, _: ArenaUrl = None) -> None:
    """Take hand-ins again. A deadline that is still to come stays."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.set_open(True, as_json=as_json))


@app.command()
def code(
    file: Annotated[Path, Argument(metavar="[FILE]")] = Path("hand-ins.zip"), _: ArenaUrl = None
) -> None:
    """Save everyone's code as of her deadline, as a zip with a folder for each account."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.save_code(file))


@app.command()
def identical(as_json: Json = False, _: ArenaUrl = None) -> None:
    """List the versions that two accounts or more have handed in."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.identical(as_json=as_json))


@app.command()
def gradebook(
    ladder: Ladder = None,
    tournament: Tournament = None,
    semicolons: Annotated[
        bool, Option("--semicolons", help="For a spreadsheet whose language writes a half as 0,5.")
    ] = False,
    _: ArenaUrl = None,
) -> None:
    """Print a CSV row for every student, those who handed in nothing included."""
    from ..actions import contest
    from ..runtime import run_async

    run_async(contest.print_gradebook(ladder, tournament, semicolons=semicolons))
