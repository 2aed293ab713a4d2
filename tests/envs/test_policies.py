"""A policy, from its training to a match."""

import re
import shutil
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from seabattle_engine import VARIANTS
from seabattle_envs import GameEnv
from seabattle_sdk import Fault, play, view_of
from seabattle_sdk.policy import PolicyBot
from tests.support.cli import ROOT


@pytest.mark.parametrize("rules", VARIANTS)
def test_a_bot_sees_what_the_environment_showed(rules):
    """The bot is told only its own secrets, so the environment shows no others."""
    turns, random = [], Random(1)

    class Recorder(PolicyBot):
        whole_game = True

        def act(self, observation, mask):
            turns.append((observation, mask, random.choice(mask.nonzero()[0])))
            return turns[-1][2]

    won = play(Recorder, Recorder, rules=rules).won
    env = GameEnv(rules)
    env.reset(options={"first": 0})
    for observation, mask, action in turns:
        seen = env.last()[0]
        assert np.array_equal(seen["observation"], observation) and np.array_equal(seen["action_mask"], mask)
        env.step(action)
    assert env.rewards["player_0"] == (1 if won else -1)


def test_a_policy_can_be_tried_on_a_drawing():
    class First(PolicyBot):
        def act(self, observation, mask):
            assert observation.shape == (6, 10, 10)
            return observation[1].argmax() + 1

    assert First().fire(view_of("o.x")) == (3, 0)
    with pytest.raises(Fault, match="forbids action 1, which is B1"):
        First().fire(view_of("xo"))


@pytest.mark.slow
def test_the_example_learns_and_plays(cli):
    shutil.copy(ROOT / "examples/train_policy.py", cli.folder)
    subprocess.run([sys.executable, "train_policy.py"], cwd=cli.folder, check=True)
    cli.run("bot", "check", "train_policy.py:Learned")
    (learned,) = cli.json("bot", "measure", "train_policy.py:Learned", "--games", 40, "--seed", 1)["bots"]
    assert learned["high"] < 68 and not learned["failures"]  # At random it would be 96.


def test_the_guides_examples_run():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/learning.md").read_text(), re.DOTALL)
    assert len(examples) == 3
    for example in examples:
        exec(example, {})
