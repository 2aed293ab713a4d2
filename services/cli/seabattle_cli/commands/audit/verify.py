"""`audit verify`, which needs no arena of its own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from seabattle_audit import AuditError, Verified, verify
from seabattle_bus.address import is_web_url
from seabattle_competition.ladder.table import LadderReport
from seabattle_errors import InputError
from seabattle_formats.compressed import CompressionError
from seabattle_formats.files import opened
from seabattle_protocol import names
from seabattle_protocol.public_log.checkpoints import public_key_in, read_checkpoint

from ...grade_tables import show_graded_match, show_grades
from ...ladder_tables import show_standings
from ...options import (
    Commands,
    Json,
)
from ...output import count, moment, plain, print_json, print_points

Keys = Annotated[
    list[str] | None, Option("--key", metavar="HEX", help="The arena's public key. Repeat it for several.")
]

app = Commands()


@app.command("verify")
def verify_export(
    source: Annotated[str, Argument(metavar="FILE|URL", help="An export, or the address of its page.")],
    keys: Keys = None,
    as_json: Json = False,
) -> None:
    """Check hashes, receipts, proofs and every rule. Exits 1 if anything does not hold."""
    trusted = trusted_keys(keys)
    try:
        found = (_verify_url if (is_url := is_web_url(source)) else _verify_file)(source, trusted)
    except AuditError as error:
        if isinstance(error.__cause__, CompressionError):  # It could not be unpacked, which accuses nobody.
            raise error.__cause__ from None
        if as_json:
            print_json({"holds": False} | vars(error))
        else:
            print(f"The export does not hold. {plain(error)}")
        raise Exit(1) from None
    if as_json:
        print_json({"holds": True, "signer_verified": bool(trusted)} | vars(found))
    else:
        _show_verified(found, is_trusted=bool(trusted), is_from_arena=is_url)


def trusted_keys(given: Sequence[str] | None) -> list[str]:
    keys = [public_key_in(key) for text in given or () for key in text.split() or [""]]
    if not all(keys):
        raise InputError("--key is a public key of 64 hex digits, as `seabattle audit key` prints it")
    return list(filter(None, keys))


def _verify_url(url: str, trusted: list[str]) -> Verified:
    # These are slow to import.
    from seabattle_audit.public_client import link_to_stream
    from seabattle_audit.verifying import verify_link

    from ...runtime import run_async

    return run_async(verify_link(link_to_stream(url), trusted))


def _verify_file(name: str, trusted: list[str]) -> Verified:
    if ("#/" in name or names.STREAM_ID.fullmatch(name)) and not Path(name).exists():
        raise InputError(
            f"cannot read {name[:300]}: there is no such file. For a game or a contest in an arena, "
            'give its whole address, as in "http://HOST:PORT/#/games/ID" or "http://HOST:PORT/#/contests/NAME"'
        )
    with opened(Path(name)) as export:
        return verify(export, trusted)


def _show_verified(found: Verified, *, is_trusted: bool, is_from_arena: bool) -> None:
    held = [count(found.games, "game"), count(found.moves, "move")]
    held += [f"the standings of {name}" for name in found.tournaments]
    held += [f"the table of {one.name}" for one in found.ladders]
    held += [f"the points of {one.name}" for one in found.contests]
    print(f"The export holds: {', '.join(held)}.")
    for ladder in found.ladders:
        _show_ladder(ladder)
    for report in found.ruled:
        print()
        from ...reports import show  # Slow to import.

        show(report)
        print()
    for one in found.rulings_from:
        later = f" It has {count(one.unsigned, 'later event')}, which the arena had not signed." * bool(
            one.unsigned
        )
        print(f"This follows the rulings of {one.contest}, as signed on {moment(one.signed_at)}.{later}")
    for contest in found.contests:
        show_grades(contest)
    for match in found.graded_matches:
        show_graded_match(match)
    keys = " and ".join(found.keys)
    if is_trusted:
        print(f"It is signed by {keys}, which you gave.")
    else:
        source = ", as this arena says" * is_from_arena
        print(f"The signer is unverified: it is {keys}{source}. Give the arena's key with --key.")
    has_read_log = is_from_arena and bool(found.tournaments or found.ladders or found.contests)
    print_points("Proved:", _proved(found, has_read_log=has_read_log))
    doubts = [] if is_trusted else ["That the key is the one which the organiser announced."]
    print_points("Not proved:", doubts + _not_proved(found, has_read_log=has_read_log))


def _proved(found: Verified, *, has_read_log: bool) -> list[str]:
    points = [
        "The holder of that key signed exactly this history.",
        "No fleet changed after it was placed, and every hit, miss and result follows from the rules.",
    ]
    if found.tournaments or found.ladders:
        points.append("The standings follow from these games, and from any forfeits.")
    if found.contests:
        points.append(
            "The points follow from the plan, and from matches of the frozen versions, all played out."
        )
    if found.in_log:
        size = max(read_checkpoint(note).size for note in found.checkpoints)
        points.append(f"Each of its receipts is in a public log of {count(size, 'leaf', 'leaves')}.")
    return points + ["That log has no other game of it, and no second run of one."] * has_read_log


def _not_proved(found: Verified, *, has_read_log: bool) -> list[str]:
    if has_read_log:
        log = "That others are shown the same log, or that no other id was tried too. See `audit watch`."
    elif found.in_log:
        log = "That others are shown the same log, or that no game in it is left out here. See `audit watch`."
    else:
        log = "That it is in the public log, or is the only history signed. Export it with --proofs."
    of_contests = [
        "That a frozen version is the one that its author meant. Compare the hash with your own.",
        "That a ruling was fair, or who is behind an account.",
        "That the seeds were drawn once, by lot.",
        *([] if has_read_log else ["That nothing came after the contest's last signature here."]),
    ]
    of_rulings = "That no ruling on it is left out here. Its contest's own export has them all."
    of_matches = "That the contest counts this match, or what it earns. For that, verify the whole contest."
    return [
        log,
        *(of_contests if found.contests else ()),
        *([of_rulings] if (found.tournaments or found.ladders) and not found.contests else ()),
        *([of_matches] if found.graded_matches else ()),
        "That the bots really made these moves. See `audit journal` and `audit rerun`.",
        "That timeouts and forfeits were deserved, or that no fleet was shown to its rival.",
    ]


def _show_ladder(ladder: LadderReport) -> None:
    print()
    show_standings(ladder)
    if ladder.status != "closed":
        print(
            f"{ladder.name} was still open. The file has {ladder.matches:,} of its matches, "
            f"and {ladder.playing:,} more had begun."
        )
    print()
