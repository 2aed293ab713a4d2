"""PettingZoo's environment: a whole game, from the placing to the last shot."""

from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Dict, Discrete, Space
from pettingzoo import AECEnv

from seabattle_engine import Fault, GameFinished, attempt, board_rows, evolve, new_game, reject
from seabattle_sdk.policy.player import PLANES, Player

from .settings import RENDER_MODES, GivenRules, checked_mode, planes_space, rendered, rules_of

_AGENTS = ("player_0", "player_1")


class GameEnv(AECEnv[str, dict[str, Any], SupportsIndex | None]):
    """A win is worth 1 and a loss -1. A forbidden action is a strike, and three lose the game."""

    metadata = {"name": "seabattle_v0", "render_modes": RENDER_MODES, "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, rules: GivenRules = "traditional", render_mode: str | None = None) -> None:
        self.rules = rules_of(rules)
        self.render_mode = checked_mode(render_mode)
        self.possible_agents = list(_AGENTS)
        self.agents: list[str] = []
        cells = self.rules.width * self.rules.height
        self.action_spaces = {agent: Discrete(cells) for agent in _AGENTS}
        self.observation_spaces = {
            agent: Dict(
                observation=planes_space(self.rules, len(PLANES)), action_mask=Box(0, 1, (cells,), np.int8)
            )
            for agent in _AGENTS
        }
        self._players = [Player(self.rules, seat, whole_game=True) for seat in (0, 1)]
        self._game, self._random = new_game(self.rules), Random()

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """`options={"first": 0}` has `player_0` fire first. Otherwise chance decides."""
        if seed is not None:
            self._random.seed(int(seed))
        if (first := (options or {}).get("first", self._random.randrange(2))) not in (0, 1):
            raise ValueError(f"first is 0 or 1, not {first!r}")
        self._game = new_game(self.rules, first=int(first))
        for player in self._players:
            player.start()
        self.agents, self.agent_selection = list(_AGENTS), _AGENTS[0]
        self.rewards, self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0), dict.fromkeys(_AGENTS, 0.0)
        self.terminations, self.truncations = dict.fromkeys(_AGENTS, False), dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> dict[str, Any]:
        player = self._players[_AGENTS.index(agent)]
        mask = player.mask(self._game)
        if agent != self.agent_selection:  # Both may place at once in the engine, but here they take turns.
            mask.fill(0)
        return {"observation": player.observation(self._game), "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise ResetNeeded("no game is under way; call reset()")
        if self._game.outcome:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} must act; None is only for a game that is over")
        game, seat = self._game, _AGENTS.index(self.agent_selection)
        try:
            command = self._players[seat].take(game, action, self._random)
            events = attempt(game, seat, command) if command else []
        except Fault as fault:
            events = reject(game, seat, fault)
        for event in events:
            game = evolve(game, event)
            for player in self._players:
                player.see(event)
        self._game = game
        if events and self.render_mode == "human":
            self.render()
        if game.outcome:
            self._finish(game.outcome)
        else:
            self.agent_selection = _AGENTS[0 if game.wants(0) else 1]

    def _finish(self, outcome: GameFinished) -> None:
        for seat, agent in enumerate(_AGENTS):
            self.rewards[agent] = 0.0 if outcome.winner is None else 1.0 if outcome.winner == seat else -1.0
            self.terminations[agent], self.infos[agent] = True, {"reason": outcome.reason}
        self._accumulate_rewards()

    def render(self) -> str | None:
        """Both boards with their ships, that of `player_0` on the left."""
        boards = (board_rows(self.rules, board) for board in self._game.boards)
        return rendered(map("   ".join, zip(*boards, strict=True)), self.render_mode)

    def close(self) -> None:
        """It holds nothing to let go of."""
