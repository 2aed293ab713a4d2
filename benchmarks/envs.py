"""The environments under random legal play, beside OpenSpiel's battleship under the same."""

from functools import partial
from importlib.util import find_spec
from random import Random

from benchmarks.rig import Rig, repeated
from benchmarks.table import at_least, in_turns
from seabattle_engine import VARIANTS


def _firing(rules: str) -> float:
    from seabattle_envs import FiringEnv

    env, random = FiringEnv(rules), Random(0)

    def episode() -> int:
        (_, info), is_over, steps = env.reset(), False, 0
        while not is_over:
            _, _, is_over, _, info = env.step(random.choice(info["action_mask"].nonzero()[0].tolist()))
            steps += 1
        return steps

    env.reset(seed=0)
    return repeated(episode)


def _two_players(rules: str) -> float:
    from seabattle_envs import GameEnv

    env, random = GameEnv(rules), Random(0)

    def game() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            assert seen
            env.step(None if is_over else random.choice(seen["action_mask"].nonzero()[0].tolist()))
            steps += not is_over
        return steps

    env.reset(seed=0)
    return repeated(game)


def run(_: Rig | None = None) -> None:
    """Our steps include the resets, and make an observation each. OpenSpiel's make none."""
    if not (find_spec("pyspiel") and find_spec("pettingzoo")):
        print("  This is left out: install the extra `bench`.")
        return
    from benchmarks import peers

    ours = {
        f"{name}, {rules}": partial(measure, rules)
        for name, measure in (("FiringEnv", _firing), ("GameEnv", _two_players))
        for rules in VARIANTS
    }
    rates = in_turns({"OpenSpiel": peers.open_spiel} | ours, "steps/s")
    for name in ours:
        at_least(f"{name} / OpenSpiel", rates[name] / rates["OpenSpiel"], 5)
