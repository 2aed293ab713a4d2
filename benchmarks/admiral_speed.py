"""The admiral's embedded matches beside the release's: a long one, a ladder's short one, and other rules."""

from functools import partial

from benchmarks.release import RELEASE, released_source
from benchmarks.rig import Rig
from benchmarks.table import ROUNDS, at_least, in_turns

_OTHER_RULES = {
    "russian": 40,
    "hasbro": 40,
    "single-cell": 40,
    "salvo": 40,
    "land-and-sea": 4,
    "flying-dutchman": 8,
}


def _games_a_second(rig: Rig, rules: str, games: int) -> float:
    report = rig.match(
        "admiral", "hunter", "--rules", rules, "--games", games, "--seed", "bench", embedded=True
    )
    return games / float(report["seconds"])


def run(rig: Rig) -> None:
    with released_source() as source:
        if not source:
            return
        (folder := rig.folder / "released-admiral").mkdir(exist_ok=True)
        rigs = {"now": rig, RELEASE: Rig(folder, source)}

        def gain(rules: str, games: int, turns: int) -> float:
            measures = {
                f"{games} games of {rules}, {name}": partial(_games_a_second, one, rules, games)
                for name, one in rigs.items()
            }
            now, then = in_turns(measures, "games/s", turns).values()
            return now / then

        for one in rigs.values():
            _games_a_second(one, "traditional", 2)  # The first makes the home, and compiles the source.
        at_least(f"the admiral's games a second, now / {RELEASE}", gain("traditional", 250, ROUNDS), 4)
        at_least(f"the same in a short match, now / {RELEASE}", gain("traditional", 20, ROUNDS), 1)
        for rules, games in _OTHER_RULES.items():
            at_least(f"the same in {rules}, now / {RELEASE}", gain(rules, games, 1), 1)
