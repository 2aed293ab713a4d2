"""`audit`."""

import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from seabattle_errors import InputError

from .options import Id, Json, group

app = group("Export histories, and verify them offline.")


@app.command()
def export(stream: Id) -> None:
    """Print a game or a tournament as JSON Lines."""
    from ..exporting import print_export
    from ..runtime import run_async

    run_async(print_export(stream))


@app.command()
def key() -> None:
    """Print the arena's public keys, newest first."""
    from ..exporting import print_keys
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
    from seabattle_audit import AuditError, verify

    from ..output import count, plain, print_json

    trusted = [key.strip() for key in keys or ()]
    if not all(re.fullmatch("[0-9a-fA-F]{64}", key) for key in trusted):
        raise InputError("--key is a public key of 64 hex digits, as `seabattle audit key` prints it")
    try:
        with nullcontext(sys.stdin.buffer) if str(file) == "-" else file.open("rb") as export:
            found = verify(export, trusted)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except AuditError as error:
        if as_json:
            print_json({"holds": False} | vars(error))
        else:
            print(f"The export does not hold. {plain(error)}")
        raise Exit(1) from None
    if as_json:
        print_json({"holds": True, "signer_verified": bool(trusted)} | vars(found))
        return
    held = [count(found.games, "game"), count(found.moves, "move")]
    print(
        f"The export holds: {', '.join(held + [f'the standings of {name}' for name in found.tournaments])}."
    )
    if trusted:
        print(f"It is signed by {' and '.join(found.keys)}, which you gave.")
    else:
        print(f"The signer is unverified: it is {found.keys[0]}. Give the arena's key with --key.")
