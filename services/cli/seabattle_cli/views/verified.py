"""What `audit verify` says of an export that holds."""

from seabattle_audit import Verified
from seabattle_competition.ladder.table import LadderReport
from seabattle_protocol.public_log.checkpoints import read_checkpoint

from .output import count, print_points


def show_verified(found: Verified, *, is_trusted: bool, is_from_arena: bool) -> None:
    held = [count(found.games, "game"), count(found.moves, "move")]
    held += [f"the standings of {name}" for name in found.tournaments]
    print(f"The export holds: {', '.join(held + [f'the table of {one.name}' for one in found.ladders])}.")
    for ladder in found.ladders:
        _show_ladder(ladder)
    keys = " and ".join(found.keys)
    if is_trusted:
        print(f"It is signed by {keys}, which you gave.")
    else:
        source = ", as this arena says" * is_from_arena
        print(f"The signer is unverified: it is {keys}{source}. Give the arena's key with --key.")
    has_read_log = is_from_arena and bool(found.tournaments or found.ladders)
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
    return [
        log,
        "That the bots really made these moves. See `audit journal` and `audit rerun`.",
        "That timeouts and forfeits were deserved, or that no fleet was shown to its rival.",
    ]


def _show_ladder(ladder: LadderReport) -> None:
    from .ladders import show_standings  # Slow to import, and only a ladder needs it.

    print()
    show_standings(ladder)
    if ladder.status != "closed":
        print(
            f"{ladder.name} was still open. The file has {ladder.matches:,} of its matches, "
            f"and {ladder.playing:,} more had begun."
        )
    print()
