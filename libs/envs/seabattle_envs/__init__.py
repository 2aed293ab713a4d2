"""Environments for reinforcement learning: Gymnasium's for firing, and PettingZoo's for two players."""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error.name} is missing; in seabattle's clone, run: pip install '.[envs]'", name=error.name
    ) from None

from seabattle_sdk.policy.player import PLANES

from .firing import FiringEnv
from .game import GameEnv

__all__ = ["PLANES", "FiringEnv", "GameEnv"]

gymnasium.register("seabattle/Firing-v0", "seabattle_envs:FiringEnv")
