"""Matches and the start of a command beside a release's, each on a new stack of its own."""

import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.rig import Rig, private_rig, rate, timed
from benchmarks.room import await_packing
from benchmarks.table import at_least, at_most, in_turns, row

FIRST_RELEASE = "53f3e10"
RELEASE = os.environ.get("SEABATTLE_TEST_RELEASE") or "a024497"
# The two may differ by less than the machine drifts, so it takes more rounds than usual.
_TURNS = 5
_SHORT_COMMANDS = ("--help", "rules list", "game list", "bot list", "match random hunter --games 2 --json")


@contextmanager
def released_source(commit: str = RELEASE) -> Iterator[Path | None]:
    """Its tree, if this clone has that commit."""
    archive = subprocess.run(["git", "archive", commit], cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        print(f"  Left out: this clone has no commit {commit}.")
        yield None
        return
    with tempfile.TemporaryDirectory() as source:
        subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
        yield Path(source)


def run(_: Rig) -> None:
    with released_source() as source:
        if source:
            with private_rig() as ours, private_rig(source) as released:
                _compare(rigs := {"now": ours, RELEASE: released})
                _compare_starts(rigs)


def _compare(rigs: dict[str, Rig]) -> None:
    spent = {name: Counter[str]() for name in rigs}

    def full_path(name: str) -> float:
        before, report = rigs[name].cpu_seconds(), rigs[name].full_path()
        for part, seconds in rigs[name].cpu_seconds().items():
            spent[name][part] += round((seconds - before[part]) / report["moves"] * 1e9 / _TURNS)
        if name == "now":  # Or its packer would catch up in the other's time.
            await_packing(rigs[name].sql)
        return rate(report)

    for rig in rigs.values():
        rig.match("random", "hunter", "--games", 256)
    now, then = in_turns({name: partial(full_path, name) for name in rigs}, "moves/s", _TURNS).values()
    at_least(f"full path, now / {RELEASE}", now / then, 1)
    for part, nanoseconds in spent["now"].items():
        row(f"CPU for a move: {part}", nanoseconds / 1000, "µs", f"{spent[RELEASE][part] / 1000:.3g} then")
    row(f"CPU for a move, now / {RELEASE}", spent["now"].total() / spent[RELEASE].total())


def run_starters(rig: Rig) -> None:
    with released_source() as source:
        if source:
            for name in ("starter-now", "starter-then"):
                (rig.folder / name).mkdir()
            _compare_matches(
                {"now": Rig(rig.folder / "starter-now"), RELEASE: Rig(rig.folder / "starter-then", source)}
            )


def _compare_matches(rigs: dict[str, Rig]) -> None:
    """Each release plays its own starter, embedded."""
    whole = {name: list[float]() for name in rigs}

    def starter(name: str) -> float:
        began = time.perf_counter()
        report = rigs[name].match("starter/bot.py:MyBot", "hunter", "--games", 1000, embedded=True)
        whole[name].append(time.perf_counter() - began)
        return rate(report)

    def salvo(name: str) -> float:
        return rate(rigs[name].match("random", "hunter", "--games", 500, "--rules", "salvo", embedded=True))

    for rig in rigs.values():
        rig.run("bot", "new", "starter")
        rig.match("starter/bot.py:MyBot", "hunter", "--games", 2, embedded=True)
    now, then = in_turns({f"the starter, {one}": partial(starter, one) for one in rigs}, "moves/s").values()
    at_least(f"the starter against hunter, now / {RELEASE}", now / then, 1.5)
    now, then = (row(f"its whole command, {name}", median(whole[name]), "s") for name in rigs)
    row(f"the same by the whole command, now / {RELEASE}", then / now)
    now, then = in_turns({f"salvo, {one}": partial(salvo, one) for one in rigs}, "moves/s").values()
    row(f"random against hunter in salvo, now / {RELEASE}", now / then)


def _compare_starts(rigs: dict[str, Rig]) -> None:
    for command in _SHORT_COMMANDS:
        runs = {name: partial(rig.run, *command.split(), embedded=True) for name, rig in rigs.items()}
        for once in runs.values():
            once()  # The first makes the home, and compiles the source.
        measures = {f"{command}, {name}": partial(timed, once) for name, once in runs.items()}
        now, then = in_turns(measures, "s", _TURNS).values()
        at_most(f"{command}, now / {RELEASE}", now / then, 1)
