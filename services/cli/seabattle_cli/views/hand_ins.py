"""What the commands for hand-ins say."""

import re
import sys
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count as numbers

from seabattle_contest.class_hand_ins import Outcome
from seabattle_store.versions import Version
from seabattle_tournaments.jobs.toolchains import Toolchains

from .output import count, moment, plain, print_table, short_hash

_PATIENCE_SECONDS = 5
_WHY_CHARACTERS = 160
_TROUBLE = re.compile(r"^FAIL|\berror\b|^\s*\w*(Error|Exception)\b")


def label(version: Version) -> str:
    return f"Version {version.number} ({short_hash(version.version)})"


def _print_log(log: str) -> None:
    for line in log.splitlines():
        print(plain(line.expandtabs()), flush=True)


class Follower:
    """Prints a version's log as it grows."""

    def __init__(self, *, quiet: bool) -> None:
        self._quiet = quiet
        self._shown = ""
        self._tell_at: float | None = time.monotonic() + _PATIENCE_SECONDS

    def show(self, version: Version) -> None:
        if self._quiet:
            return
        if (
            version.status == "waiting"
            and not version.log
            and self._tell_at
            and time.monotonic() > self._tell_at
        ):
            print("Waiting for a worker. The arena keeps it even if you stop this.", file=sys.stderr)
            self._tell_at = None
        if version.log:  # Each new try of a version that waits begins with an empty one.
            _print_log(version.log.removeprefix(self._shown).lstrip("\n"))
            self._shown = version.log


def show_verdict(version: Version, playing: Version | None) -> None:
    if playing is None:
        then = f"@{version.bot} has no accepted version yet."
    elif playing.version == version.version:
        then = f"It plays as @{version.bot}."
    else:
        then = f"{label(playing)} plays on."
    print(f"{label(version)} is {version.status}. {then}")


def show_versions(versions: Sequence[Version], *, with_logs: bool) -> None:
    rows = (
        [
            one.number,
            short_hash(one.version),
            moment(one.at),
            "accepted, plays" if one.chosen else one.status,
            one.language,
            one.files,
            one.filename,
        ]
        for one in versions
    )
    print_table([">version", "hash", "handed in", "status", "language", ">files", "from"], rows)
    for one in versions if with_logs else ():
        _print_log(f"\n{one.log}")


def class_progress(total: int, *, quiet: bool) -> Callable[[Outcome], None]:
    done = numbers(1)

    def show(outcome: Outcome) -> None:
        if not quiet:
            print(
                plain(f"{next(done)} of {total}: {outcome.entry} is {outcome.status}"),
                file=sys.stderr,
                flush=True,
            )

    return show


def show_class(outcomes: Sequence[Outcome]) -> None:
    rows = ([one.bot, one.status, short_hash(one.version), one.entry, _why(one)] for one in outcomes)
    print_table(["bot", "status", "version", "entry", "why"], rows)
    tally = Counter(outcome.status for outcome in outcomes)
    print("\n" + ", ".join(f"{times:,} {status}" for status, times in sorted(tally.items())) + ".")
    if any(one.version and one.status == "rejected" for one in outcomes):
        print("For the whole of a reason: seabattle bot versions VERSION --as BOT")


def _why(outcome: Outcome) -> str:
    lines = outcome.log.splitlines()
    if outcome.status == "accepted" and not outcome.plays:
        return "it was handed in before, and a later choice plays; see `bot versions`"
    if outcome.status == "accepted" or not lines:
        return ""
    said = next((line for line in lines if _TROUBLE.search(line)), lines[0]).strip()
    return textwrap.shorten(said, _WHY_CHARACTERS, placeholder="…") if outcome.version else said


def show_toolchains(offer: Toolchains) -> None:
    if offer.problem:
        print(plain(f"This arena cannot run hand-ins now: {offer.problem}."))
        return
    print_table(
        ["language", "toolchain"], ([name, ", ".join(tools)] for name, tools in offer.toolchains.items())
    )
    limits, packages = (
        offer.limits,
        ", ".join(f"{name}=={version}" for name, version in offer.packages.items()),
    )
    paragraphs = (
        f"On {count(offer.workers, 'worker')}, a bot has {limits.memory_mb:,} MB of memory, "
        f"{limits.processes:,} processes and threads, {limits.scratch_mb:,} MB of scratch space, "
        f"and {limits.build_seconds:,} s to build.",
        f"A version must pass {', '.join(offer.rules)}, unless its bot.toml claims other rules.",
        f"The built-ins {'may' if limits.built_ins else 'may not'} be imported. Python packages: {packages}",
    )
    for paragraph in paragraphs:
        print(f"\n{textwrap.fill(plain(paragraph), 100, break_on_hyphens=False)}")
