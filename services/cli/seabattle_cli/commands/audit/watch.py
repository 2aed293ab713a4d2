"""`audit watch`."""

import asyncio
import sys
import time
from collections.abc import Sequence
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from seabattle_audit.public_client import PublicClient, link_of
from seabattle_audit.verifier.log_contents import name_of
from seabattle_audit.watcher.checkpoint_files import seen_in
from seabattle_audit.watcher.watching import Look, Watcher, leaves_beside, state_in
from seabattle_competition.ladder.plan import ladder_and_number
from seabattle_errors import UnavailableError
from seabattle_protocol.contest_stream import contest_and_number

from ...options import (
    Commands,
)
from ...output import count, moment, plain, print_json, print_points, some_of, warn
from .verify import Keys, trusted_keys

app = Commands()


@app.command()
async def watch(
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
    address, trusted = link_of(url).address, trusted_keys(keys)
    others = [seen_in(path) for path in against or ()]
    state_in(state)  # So that nothing is left beside a file that was named by mistake.

    def show(look: Look, last: Look | None = None) -> bool:
        if as_json:
            print_json({"holds": look.verdict == "grown"} | vars(look))
        else:
            _show_look(look, last, state, is_trusted=bool(trusted), others=against or ())
        sys.stdout.flush()
        return look.verdict == "grown"

    async with aclosing(PublicClient(address)) as client:
        with leaves_beside(state) as leaves:
            watcher = Watcher(client, state, leaves, trusted, others)
            holds, trouble = show(last := await watcher.look()), ""
            with suppress(asyncio.CancelledError):
                while holds and not once:
                    await asyncio.sleep(every)
                    try:
                        look, trouble = await watcher.look(), ""
                    except UnavailableError as error:
                        if not trouble:
                            warn(trouble := f"{error}; trying again")
                        continue
                    if (look.verdict, look.size) != (last.verdict, last.size):
                        holds, last = show(look, last), look
    raise Exit(0 if holds else 1)


def _show_look(
    look: Look, last: Look | None, state: Path, *, is_trusted: bool, others: Sequence[Path]
) -> None:
    """`last` is the look that this run showed before. What has not changed since is left out."""
    when = f"{moment(int(time.time() * 1000))}  " if last else ""
    if look.verdict not in ("grown", "contradicted", "left_out"):
        print(when + plain(_alarm(look, state)))
        _show_loss(look)
    else:
        print(when + _growth(look))
        if look.size_before is None and not is_trusted:
            print(f"Its key is {look.key}, on the arena's word. It is the only one trusted from now on.")
        if others and not (last or look.contradictions):
            print(plain(f"It agrees with {', '.join(map(str, others))}."))
        _show_contents(look, last)
    if look.evidence:
        print(f"\nThe evidence is in {plain(look.evidence)}.")
    if look.verdict in ("rolled_back", "forked", "other_log") and not look.against:
        print(plain(f"{state} is left as it was. To accept the log as it is now, delete that file."))


def _leaves(number: int) -> str:
    return count(number, "leaf", "leaves")


def _growth(look: Look) -> str:
    if look.size_before is None:
        return (
            f"The log has {_leaves(look.size)}. This is the first look, and later ones are held against it."
        )
    return f"The log has only grown: it has {_leaves(look.size)}, and had {look.size_before:,}."


def _alarm(look: Look, state: Path) -> str:
    earlier = f"The checkpoint in {look.against or state}"
    match look.verdict:
        case "unsigned":
            return "THE CHECKPOINT IS NOT SIGNED by any key of this arena, or that you gave."
        case "new_key":
            return (
                f"The log is signed by a key that this watcher does not trust, {look.key}. If the organiser "
                "has announced that key, give it with --key, in place of any old one, and the check goes on."
            )
        case "other_log":
            return f"THIS IS ANOTHER LOG, {look.origin}. {earlier} is not one of its own."
        case "wrong_leaves":
            return (
                "THE ARENA'S LEAVES DO NOT MATCH the checkpoint that it signed, so the log cannot be checked."
            )
        case "rolled_back":
            had = _leaves(look.size_before or 0)
            return f"THE LOG WAS ROLLED BACK. {earlier} has {had}, and the log now has {look.size:,}."
        case _:
            return f"THE ARENA HAS SIGNED TWO HISTORIES. {earlier} and the present one cannot both be true."


def _show_loss(look: Look) -> None:
    if look.shared is not None:
        print(
            f"Of the {_leaves(look.size_before or 0)} seen before, the first {look.shared:,} are unchanged."
        )
    print_points("Gone, or signed again differently:", look.lost)
    if look.verdict in ("rolled_back", "forked"):
        print("\nRestoring a backup does this too. If so, the organiser should have announced it.")


def _show_contents(look: Look, last: Look | None) -> None:
    print_points(
        "Tournaments started since the last look:" if look.size_before else "Tournaments started:",
        _by_name(look.started, look),
    )
    if last is None or look.unended != last.unended:
        print_points("Started and not ended, so still in play or abandoned:", _by_name(look.unended, look))
    if look.unknown_leaves and not last:
        print(
            f"\n{_leaves(look.unknown_leaves)} of a kind that this release does not know could not be read."
        )
    print_points(
        "THE LOG CONTRADICTS THE EXPORT:" if look.verdict == "left_out" else "THE LOG CONTRADICTS ITSELF:",
        [f"leaf {one.leaf:,}: {one.problem}" for one in look.contradictions],
    )


def _by_name(tournaments: list[str], look: Look) -> list[str]:
    """Newest first. A final that was played three times shows as three of one name."""
    named: dict[str, list[str]] = {}
    for tournament in reversed(tournaments):
        named.setdefault(name_of(tournament), []).append(tournament)
    return [some_of(ids) + _namesakes(name, look.namesakes[name], ids[0]) for name, ids in named.items()]


def _namesakes(name: str, number: int, example: str) -> str:
    if number == 1:
        return ""
    if contest := contest_and_number(example)[0]:
        return f" (the log has {number:,} graded matches of the contest {contest})"
    kind = "matches of the ladder" if ladder_and_number(example)[0] else "tournaments called"
    return f" (the log has {number:,} {kind} {name})"
