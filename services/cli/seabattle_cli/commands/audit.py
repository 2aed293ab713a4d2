"""`audit`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from .options import ArenaUrl, Id, Json, group

app = group("Export histories, and verify them offline.")


@app.command()
def export(stream: Id, _: ArenaUrl = None) -> None:
    """Print a game, a tournament or a ladder as JSON Lines."""
    from ..actions.audit import print_export
    from ..runtime import run_async

    run_async(print_export(stream))


@app.command()
def key(_: ArenaUrl = None) -> None:
    """Print the arena's public keys, newest first."""
    from ..actions.audit import print_keys
    from ..runtime import run_async

    run_async(print_keys())


@app.command()
def verify(
    file: Path,
    keys: Annotated[
        list[str] | None,
        Option("--key", metavar="HEX", help="The arena's public key. Repeat it for several."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check hashes, commitments, receipts and every rule. Exits 1 if anything does not hold."""
    from ..actions.verify import verify_file

    raise Exit(0 if verify_file(file, keys, as_json=as_json) else 1)
