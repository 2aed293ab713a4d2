"""Gymnasium's environment: clear one board in the fewest shots."""

from collections.abc import Callable
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from msgspec.structs import replace
from numpy.typing import NDArray

from seabattle_engine import Event, Fault, FleetPlaced, attempt, board_rows, evolve, new_game
from seabattle_sdk import Bot, View
from seabattle_sdk.bot import new_bot, think
from seabattle_sdk.policy.player import FIRING_PLANES, Observation, Player

from .settings import RENDER_MODES, GivenRules, checked_mode, planes_space, rendered, rules_of

_SHOOTER, _HIDER = 0, 1


class FiringEnv(Env[Observation, SupportsIndex]):
    """Each action is worth -1. `hider` makes the bot that places each fleet, and moves a Dutchman."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        rules: GivenRules = "traditional",
        hider: Callable[[], Bot] = Bot,
        render_mode: str | None = None,
    ) -> None:
        if not callable(hider):
            raise TypeError(f"hider must be a class of bot, such as seabattle_bots.Hunter, not {hider!r}")
        self.rules = rules_of(rules)
        self.render_mode = checked_mode(render_mode)
        self._cells = self.rules.width * self.rules.height
        self.observation_space = planes_space(self.rules, len(FIRING_PLANES))
        self.action_space = Discrete(self._cells)
        self._new_hider = hider
        self._player = Player(self.rules, _SHOOTER, whole_game=False)
        self._game = new_game(self.rules)
        self._is_over = True

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._seed = int(self.np_random.integers(2**48))
        self._random, self._hider = Random(self._seed), new_bot(self._new_hider, self._seed)
        self._game, self._forbidden, self._is_over = new_game(self.rules), 0, False
        self._events: list[Event] = [self._game.setup]
        self._player.start()
        self._apply(FleetPlaced(_SHOOTER))
        self._let_hider_move()
        return self._player.observation(self._game), {"action_mask": self._player.mask(self._game)}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A forbidden action changes nothing. As many of them as there are cells end the episode."""
        if self._is_over:
            raise ResetNeeded("no episode is under way; call reset()")
        try:
            command = self._player.take(self._game, action, self._random)
        except Fault:
            command, self._forbidden = None, self._forbidden + 1
        if command:
            self._apply(attempt(self._game, _SHOOTER, command)[0])
            if self._game.moving is not None:
                self._let_hider_move()
        board = self._game.boards[_HIDER]
        is_cleared = not board.afloat
        is_cut_short = self._forbidden >= self._cells or len(board.salvos) == self.rules.rounds
        self._is_over = is_cleared or is_cut_short
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self._player.mask(self._game), "hits": board.damage}
        return self._player.observation(self._game), -1.0, is_cleared, is_cut_short and not is_cleared, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that sb3-contrib looks for."""
        return self._player.mask(self._game).view(np.bool_)

    def render(self) -> Any:
        return rendered(board_rows(self.rules, self._game.boards[_HIDER]), self.render_mode)

    def _let_hider_move(self) -> None:
        command = think(self._hider, View(self._game, _HIDER, self._events), self._seed, len(self._events))
        self._apply(attempt(self._game, _HIDER, command)[0])

    def _apply(self, event: Event) -> None:
        """The hider never gets a turn to fire."""
        self._game = replace(evolve(self._game, event), shooter=_SHOOTER)
        self._events.append(event)
        self._player.see(event)
