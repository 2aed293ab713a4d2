"""`audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from .options import ArenaUrl, Id, Json, group

app = group("Check an arena's games, without trusting its organiser.")

Keys = Annotated[
    list[str] | None, Option("--key", metavar="HEX", help="The arena's public key. Repeat it for several.")
]


@app.command()
def export(
    stream: Id,
    proofs: Annotated[bool, Option("--proofs", help="Add proofs that it is in the public log.")] = False,
    _: ArenaUrl = None,
) -> None:
    """Print a game, a tournament or a ladder as JSON Lines."""
    from ..actions.audit import print_export
    from ..runtime import run_async

    run_async(print_export(stream, proofs=proofs))


@app.command()
def key(_: ArenaUrl = None) -> None:
    """Print the arena's public keys, newest first."""
    from ..actions.audit import print_keys
    from ..runtime import run_async

    run_async(print_keys())


@app.command()
def verify(
    file: Annotated[str, Argument(metavar="FILE|URL", help="An export, or a game's or tournament's page.")],
    keys: Keys = None,
    as_json: Json = False,
) -> None:
    """Check hashes, receipts, proofs and every rule. Exits 1 if anything does not hold."""
    from ..actions.verify import verify_export

    raise Exit(0 if verify_export(file, keys, as_json=as_json) else 1)


@app.command()
def watch(
    url: Annotated[str, Argument(metavar="URL", help="The arena's address.")],
    state: Annotated[Path, Option(metavar="FILE", help="Where the last checkpoint seen is kept.")],
    once: Annotated[bool, Option("--once", help="Look once, and not until Ctrl-C.")] = False,
    keys: Keys = None,
    against: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="Also check somebody else's checkpoint, or an export's. It may be repeated."
        ),
    ] = None,
    every: Annotated[int, Option(min=1, max=86_400, metavar="S", help="Seconds between looks.")] = 10,
    as_json: Annotated[bool, Option("--json", help="Print a JSON object for each look with news.")] = False,
) -> None:
    """Check that the public log has only grown. Exits 1, and keeps the evidence, if it has not."""
    from ..actions.watch import watch_log
    from ..runtime import run_async

    seconds = None if once else every
    raise Exit(0 if run_async(watch_log(url, state, keys, against or (), seconds, as_json=as_json)) else 1)


@app.command()
def journal(
    file: Annotated[Path, Argument(metavar="JOURNAL", help="From `bot run --journal`.")],
    export: Annotated[
        str | None, Argument(metavar="[FILE|URL]", help="One export. Unless it is given, the arena is asked.")
    ] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Name any move that your bot did not make, and any game that is missing. Exits 1 if there is one."""
    from ..actions.own_bot import check_journal
    from ..runtime import run_async

    raise Exit(0 if run_async(check_journal(file, export, as_json=as_json)) else 1)


@app.command()
def rerun(
    game: Id,
    seat: Annotated[str, Option(metavar="S", help="0, 1 or a player's name.")],
    files: Annotated[Path | None, Option(metavar="PATH", help="Your own copy of that version.")] = None,
    seed: Annotated[
        int | None, Option(min=0, max=2**53 - 1, metavar="N", help="The `seed` of its prompts in that game.")
    ] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Play a hand-in again in the sandbox, on a game's own prompts. Exits 1 if it moves otherwise."""
    from ..actions.own_bot import run_again
    from ..runtime import run_async

    raise Exit(0 if run_async(run_again(game, seat, files, seed, as_json=as_json)) else 1)
