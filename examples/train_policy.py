"""Learns where to fire, and is then a bot.

    python train_policy.py [RULES]      trains it, and saves its weights beside this file
    seabattle match train_policy.py:Learned hunter

The policy gives each cell a score from the marks around it, with the same weights for every cell, and fires
at the best. After each shot the weights take one step of logistic regression towards what happened.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from seabattle_sdk.policy import PolicyBot

WEIGHTS = Path(__file__).with_name("weights.npy")
REACH, EPISODES, RATE = 2, 400, 0.1


def surroundings(observation):
    """A row for each cell: the misses, the hits and the wrecks within reach of it, and a constant."""
    fired, hit, sunk = observation[:3]
    marks = np.pad([fired - hit, hit - sunk, sunk], [(0, 0), (REACH, REACH), (REACH, REACH)])
    windows = sliding_window_view(marks, (2 * REACH + 1,) * 2, axis=(1, 2))
    rows = windows.transpose(1, 2, 0, 3, 4).reshape(fired.size, -1)
    return np.column_stack([rows, np.ones(fired.size)])


def best(scores, mask, random):
    """A little noise breaks ties."""
    return np.where(mask, scores + random.uniform(0, 0.05, len(scores)), -np.inf).argmax()


def train(rules):
    from seabattle_envs import FiringEnv  # Only training needs the extra.

    env, random, shots = FiringEnv(rules), np.random.default_rng(0), []
    if env.rules.shots > 1:
        sys.exit("This policy learns from which cells were hit, and a salvo does not tell that.")
    weights = np.zeros(3 * (2 * REACH + 1) ** 2 + 1)
    for episode in range(EPISODES):
        (observation, info), over, total = env.reset(seed=episode), False, 0
        while not over:
            rows = surroundings(observation)
            action = best(rows @ weights, info["action_mask"], random)
            observation, reward, cleared, cut_short, info = env.step(action)
            surprise = observation[1].flat[action] - 1 / (1 + np.exp(-rows[action] @ weights))
            weights += RATE * (1 - episode / EPISODES) * surprise * rows[action]
            over, total = cleared or cut_short, total - reward
        shots.append(total)
    print(f"Shots for a board: {shots[0]:.0f} at first, and {np.mean(shots[-100:]):.1f} in the end")
    np.save(WEIGHTS, weights)


@cache
def saved_weights():
    return np.load(WEIGHTS)


class Learned(PolicyBot):
    games_at_once = 64

    def act(self, observation, mask):
        random = np.random.default_rng(self.random.getrandbits(32))
        return best(surroundings(observation) @ saved_weights(), mask, random)


if __name__ == "__main__":
    train(sys.argv[1] if sys.argv[1:] else "traditional")
