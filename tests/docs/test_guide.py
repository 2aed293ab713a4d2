"""The guide's steps do what it says. After a change, `python -m tests.docs.test_guide` measures them anew."""

import json
from pathlib import Path

import pytest

from seabattle_contest.similar.given import guide_steps
from seabattle_engine import ruleset
from seabattle_engine.presets import VARIANTS
from seabattle_runner.entrants import entrant_of
from seabattle_runner.measuring.measure import Plan, measure
from seabattle_runner.starter_files import STARTERS

STEPS = guide_steps()
FIGURES = STEPS[0].with_name("figures.json")
BOARDS = dict(zip(VARIANTS, (800, 300, 80, 200, 100), strict=True))
FILES = dict(zip(("starter", "step1", "step2", "step3"), (STARTERS["python"], *STEPS), strict=True))
# The steps that have something to mend in each variant. The others must do no harm.
GAINS = {
    "traditional": {"step1", "step2", "step3"},
    "salvo": {"step3"},
    "land-and-sea": {"step1", "step3"},
    "single-cell": {"step1"},
    "flying-dutchman": set(),
}


def measured(variant):
    bots = [entrant_of(f"{name}={file}:MyBot", Path()) for name, file in FILES.items()]
    return measure([*bots, entrant_of("hunter")], Plan(ruleset(variant), BOARDS[variant], "guide", 5000))


def figures_of(found):
    return {
        "boards": found.games,
        "shots": [round(bot["mean_shots"], 1) for bot in found.bots],
        "luck": round(max(pair["high"] - pair["mean_difference"] for pair in found.pairs), 1),
    }


def test_a_step_uses_no_built_in():
    assert len(STEPS) == 3
    assert [step.name for step in STEPS if "seabattle_bots" in step.read_text()] == []


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS)
def test_each_step_gains_and_the_last_is_level_with_hunter(variant):
    found = measured(variant)
    assert [bot["failures"] for bot in found.bots] == [{}] * 5
    saved = {(pair["bot"], pair["rival"]): pair for pair in found.pairs}
    for before, step in zip(FILES, list(FILES)[1:], strict=False):
        assert saved[before, step]["low" if step in GAINS[variant] else "high"] > 0, step
    hunters = found.bots[-1]["mean_shots"]
    assert saved["step3", "hunter"]["low"] < 0
    # These boards can rule out only so much. The Dutchman's are mostly luck.
    assert saved["step3", "hunter"]["high"] < hunters * (0.06 if variant == "flying-dutchman" else 0.04)
    assert json.loads(FIGURES.read_text())[variant] == figures_of(found), "see the top of this file"


if __name__ == "__main__":
    rows = [f'  "{variant}": {json.dumps(figures_of(measured(variant)))}' for variant in VARIANTS]
    FIGURES.write_text("{\n" + ",\n".join(rows) + "\n}\n")
