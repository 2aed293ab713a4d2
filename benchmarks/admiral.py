"""`python -m benchmarks.admiral RULES BOARDS`: the admiral against six ways of hiding, and the released one.

No bot here reacts to the shots at its own board. So a game is two clearings that run side by side, and it is
won by the one that needs fewer shots, or on a tie by whoever fires first. Each clearing of our fleets is
paired with each of theirs, which tells as much as a far longer match.
"""

import json
import math
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import numpy as np

from benchmarks.hiders import HIDERS
from benchmarks.release import FIRST_RELEASE, released_source
from benchmarks.rig import COMMAND
from benchmarks.table import at_least, at_most, row
from seabattle_competition.elo import Z95
from seabattle_engine import PRESETS

_SEED = "figures"


def _measure(*args: object) -> Any:
    command = [COMMAND, "bot", "measure", *map(str, args), "--seed", _SEED, "--move-ms", "60000", "--json"]
    return json.loads(subprocess.check_output(command))


def _shots(bot: dict[str, Any]) -> "np.ndarray[Any, Any]":
    return np.repeat([*map(int, bot["histogram"])], [*bot["histogram"].values()])


def _lasting(what: str, bot: dict[str, Any]) -> dict[str, Any]:
    row(what, bot["mean_shots"], "shots", f"± {(bot['high'] - bot['low']) / 2:.2f}")
    return bot


def _share(what: str, ours: dict[str, Any], rivals: list[dict[str, Any]], target: int) -> None:
    """Of the games that our fleets win against each rival's, with DeLong's interval."""
    wins = [(np.sign(_shots(ours)[:, None] - _shots(rival)) + 1) / 2 for rival in rivals]
    by_ours = np.mean([one.mean(axis=1) for one in wins], axis=0)
    of_theirs = sum(one.mean(axis=0).var(ddof=1) / one.shape[1] for one in wins) / len(wins) ** 2
    margin = Z95 * math.sqrt(by_ours.var(ddof=1) / len(by_ours) + of_theirs)
    at_least(f"{what} (± {100 * margin:.1f})", 100 * by_ours.mean(), target, "%")


def _released_admiral(source: Path) -> str:
    path = os.pathsep.join(map(str, source.glob("libs/*")))
    words = [
        "env",
        f"PYTHONPATH={path}",
        "OPENBLAS_NUM_THREADS=1",
        sys.executable,
        "-m",
        "seabattle_sdk.stdio",
    ]
    return f"released={shlex.join([*words, 'seabattle_bots.admiral:Admiral'])}"


def main(name: str, boards: int, folder: Path, released: str) -> None:
    rules = ("--rules", name)
    # Twice as many of our own, since every share depends on them.
    (ours,) = _measure("admiral", "--hiding", *rules, "--games", 2 * boards)["bots"]
    _lasting("the admiral's fleets last", ours)
    rivals = []
    for style, hider in HIDERS.items():
        random = Random(f"{_SEED} {style}")
        fleets = (json.dumps(hider(PRESETS[name], random)) for _ in range(boards))
        (file := folder / "fleets.jsonl").write_text("\n".join(fleets))
        rivals += _measure("admiral", "--fleets", file, *rules, "--games", boards)["bots"]
        _share(f"wins against {style}", ours, [_lasting(f"{style} lasts", rivals[-1])], 48)
    _share("wins over all six", ours, rivals, 55)
    at_most("thinking for a shot, with the pipe", mean(one["thinking_ms"] for one in rivals), 5, "ms")

    (ours,) = _measure("admiral", "--hiding", "--against", released, *rules, "--games", boards)["bots"]
    (theirs,) = _measure("admiral", "--fleets", released, *rules, "--games", boards)["bots"]
    _lasting(f"the admiral's fleets last against {FIRST_RELEASE}", ours)
    _share(f"wins against {FIRST_RELEASE}", ours, [_lasting(f"those of {FIRST_RELEASE} last", theirs)], 60)
    (pair,) = _measure("admiral", released, *rules, "--games", 3 * boards)["pairs"]
    margin = (pair["high"] - pair["low"]) / 2
    what = f"more shots than {FIRST_RELEASE} on uniform boards (± {margin:.2f})"
    at_most(what, pair["mean_difference"], 0.5)


if __name__ == "__main__":
    with released_source(FIRST_RELEASE) as tree, tempfile.TemporaryDirectory() as scratch:
        if tree:
            main(sys.argv[1], int(sys.argv[2]), Path(scratch), _released_admiral(tree))
