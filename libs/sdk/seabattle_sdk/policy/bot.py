"""A policy that was trained in one of the environments, as a bot."""

from collections.abc import Sequence
from typing import ClassVar, SupportsIndex, TypeVar

from seabattle_engine import Cell, Command, Fire, FireSalvo, MoveDutchman, PlaceFleet, Shift

from ..bot import Bot
from ..view import View
from .player import Mask, Observation, Player

C = TypeVar("C", bound=Command)


class PolicyBot(Bot):
    """Subclass it, and write `act`. That gets what the environment gave in training."""

    # False for a policy from `FiringEnv`. With True it gets all the planes, and also places and moves.
    whole_game: ClassVar[bool] = False

    _player: Player | None = None
    _events_seen = 0

    def act(self, observation: Observation, mask: Mask) -> SupportsIndex:
        """An action whose place in `mask` is 1. By default, a random one."""
        return int(self.random.choice(mask.nonzero()[0].tolist()))

    def fire(self, view: View) -> Cell:
        return self._command(view, Fire).cell

    def fire_salvo(self, view: View) -> Sequence[Cell]:
        return self._command(view, FireSalvo).cells

    def place_fleet(self, view: View) -> Sequence[Sequence[Cell]]:
        return self._command(view, PlaceFleet).units if self.whole_game else super().place_fleet(view)

    def move_dutchman(self, view: View) -> Shift:
        return self._command(view, MoveDutchman).by if self.whole_game else super().move_dutchman(view)

    def _command(self, view: View, kind: type[C]) -> C:
        player = self._player = self._player or Player(view.rules, view.seat, whole_game=self.whole_game)
        for event in view.events[self._events_seen :]:
            player.see(event)
        self._events_seen, game, command = len(view.events), view.state, None
        while command is None:
            command = player.take(game, self.act(player.observation(game), player.mask(game)), self.random)
        assert isinstance(command, kind)
        return command
