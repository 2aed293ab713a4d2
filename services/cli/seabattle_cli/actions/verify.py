"""`audit verify`, which needs no arena."""

import re
import sys
from contextlib import nullcontext
from pathlib import Path

from seabattle_audit import AuditError, verify
from seabattle_competition.ladder.table import LadderReport
from seabattle_errors import InputError

from ..views.output import count, plain, print_json


def verify_file(file: Path, keys: list[str] | None, *, as_json: bool) -> bool:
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
        return False
    if as_json:
        print_json({"holds": True, "signer_verified": bool(trusted)} | vars(found))
        return True
    held = [count(found.games, "game"), count(found.moves, "move")]
    held += [f"the standings of {name}" for name in found.tournaments]
    print(f"The export holds: {', '.join(held + [f'the table of {one.name}' for one in found.ladders])}.")
    for ladder in found.ladders:
        _show_ladder(ladder)
    if trusted:
        print(f"It is signed by {' and '.join(found.keys)}, which you gave.")
    else:
        print(f"The signer is unverified: it is {found.keys[0]}. Give the arena's key with --key.")
    return True


def _show_ladder(ladder: LadderReport) -> None:
    from ..views.ladders import show_standings  # Slow to import, and only a ladder needs it.

    print()
    show_standings(ladder)
    if ladder.status != "closed":
        print(
            f"{ladder.name} was still open. The file has {ladder.matches:,} of its matches, "
            f"and {ladder.playing:,} more had begun."
        )
    print()
