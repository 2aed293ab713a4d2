"""`bot submit`, and the other commands for an account's versions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from .options import ArenaUrl, Json

Account = Annotated[
    str | None, Option("--as", metavar="NAME", help="The account, if it is not the one in the arena's URL.")
]
Version = Annotated[str, Argument(metavar="VERSION", help="Its number, or its hash or the start of that.")]


def submit(
    path: Annotated[Path, Argument(metavar="PATH", help="A file, a folder, a zip or a tar.")],
    account: Account = None,
    is_class: Annotated[
        bool, Option("--class", help="It holds a whole class's work, an entry for each student.")
    ] = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Hand in a bot for the arena to build and run, and wait for its check. Exits 1 if it is rejected."""
    from ..actions import hand_ins
    from ..runtime import run_async

    action = hand_ins.submit_class if is_class else hand_ins.submit
    raise Exit(0 if run_async(action(path, account, as_json=as_json)) else 1)


def versions(
    version: Annotated[str | None, Argument(metavar="[VERSION]", help="Show this one's log.")] = None,
    account: Account = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """List the versions that an account has handed in."""
    from ..actions import hand_ins
    from ..runtime import run_async

    run_async(hand_ins.versions(account, version, as_json=as_json))


def choose(version: Version, account: Account = None, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Go back to an earlier version. It plays in the tournaments that start from now on."""
    from ..actions import hand_ins
    from ..runtime import run_async

    run_async(hand_ins.choose(account, version, as_json=as_json))


def download(
    version: Version,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="NAME-NUMBER.zip unless set.")] = None,
    account: Account = None,
    _: ArenaUrl = None,
) -> None:
    """Save a version's files as a zip."""
    from ..actions import hand_ins
    from ..runtime import run_async

    run_async(hand_ins.download(account, version, file))


def trial(
    rival: Annotated[
        str, Argument(metavar="RIVAL", help="random, hunter, admiral, @NAME, or a version of your own.")
    ],
    version: Annotated[
        str | None, Option("--version", metavar="VERSION", help="Your side; the one that plays unless set.")
    ] = None,
    rules: Annotated[
        str, Option(metavar="R", help="A preset, with any options (salvo:shots=3).")
    ] = "traditional",
    games: Annotated[int, Option(metavar="N")] = 10,
    account: Account = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Play an unrated match of your hand-in on the arena, and wait for its result."""
    from seabattle_contest.trials import NewTrial

    from ..actions import hand_ins
    from ..runtime import run_async

    run_async(hand_ins.trial(account, NewTrial(rival, version, rules, games), as_json=as_json))


def toolchains(as_json: Json = False, _: ArenaUrl = None) -> None:
    """Show the languages, Python packages and limits that an arena has for hand-ins."""
    from ..actions import hand_ins
    from ..runtime import run_async

    run_async(hand_ins.toolchains(as_json=as_json))
