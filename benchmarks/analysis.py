"""`python -m benchmarks.analysis [GAMES] [RULES...]`: how well an analysis's chances come true, and its cost.

Set OPENBLAS_NUM_THREADS=1, as the arena does.
"""

import sys
import time
from collections.abc import Callable, Sequence
from itertools import pairwise

from seabattle_bots import Admiral, Hunter, RandomBot
from seabattle_engine import PRESETS, Event, GameStarted, Ruleset, ruleset
from seabattle_readmodel.analysis.answers import JudgedShot
from seabattle_readmodel.analysis.judging import analyse
from seabattle_sdk import Bot
from seabattle_sdk.practice import play

_BOTS: dict[str, Callable[[], Bot]] = {"admiral": Admiral, "hunter": Hunter, "random": RandomBot}
_PAIRS = [("admiral", "hunter"), ("hunter", "random"), ("random", "admiral")]
_BANDS = [0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95, 1.01]


def played_by(
    bots: Sequence[Callable[[], Bot]], rules: Ruleset, seed: int
) -> tuple[GameStarted, list[tuple[int, Event]]]:
    """The setup of a game between two bots, and its other events with their secrets, each with its seq."""
    view = play(bots[0], bots[1], rules=rules, seed=seed).view
    revealed = iter(view.revealed)
    events = [next(revealed) if getattr(event, "secret", True) is None else event for event in view.events]
    return view.state.setup, list(enumerate(events, 1))[1:]


def measure(rules: Ruleset, games: int) -> None:
    shots, seconds = {name: list[JudgedShot]() for name in _BOTS}, []
    for seed in range(games):
        pair = _PAIRS[seed % len(_PAIRS)]
        setup, events = played_by([_BOTS[name] for name in pair], rules, seed)
        began = time.process_time()
        analysis = analyse("g-1", setup, events)
        seconds.append(time.process_time() - began)
        for move in analysis.moves:
            shots[pair[move.seat]] += move.shots
    print(f"\n{rules.name}: {sum(seconds) / games:.2f} s of CPU a game, and {max(seconds):.2f} s at most")
    for name, own in shots.items():
        marks = {mark: sum(one.mark == mark for one in own) for mark in ("mistake", "blunder", "wasted")}
        print(
            f"  {name}: {len(own)} shots, {sum(one.hit for one in own)} hits,",
            f"{sum(one.chance or 0 for one in own):.0f} expected,",
            f"{sum(not one.best for one in own)} without odds,",
            marks,
        )
    weighed = [(one.chance, one.hit) for own in shots.values() for one in own if one.chance is not None]
    for low, high in pairwise(_BANDS):
        if band := [one for one in weighed if low <= one[0] < high]:
            said, came = (sum(column) / len(band) for column in zip(*band, strict=True))
            print(f"  said {said:6.1%}, hit {came:6.1%} of {len(band)}")


if __name__ == "__main__":
    for name in sys.argv[2:] or PRESETS:
        measure(ruleset(name), int(sys.argv[1]) if sys.argv[1:] else 60)
