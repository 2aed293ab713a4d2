"""Why a tournament has no game in play."""

import time
from contextlib import suppress
from typing import NamedTuple

from seabattle_arena.arena import Arena
from seabattle_competition.tournament import Tournament
from seabattle_errors import UnavailableError

from .entries import LookUp

_LOOK_SECONDS = 3


class Stall(NamedTuple):
    """The connected bots that an idle tournament's next games wait for."""

    absent: list[str]  # Offline, or asking for no games.
    online: list[str]


class StallWatch:
    """Looks only once a tournament has been idle for a while, and then seldom."""

    def __init__(self, arena: Arena, look_up: LookUp) -> None:
        self._arena = arena
        self._look_up = look_up
        self._look_at = time.monotonic() + _LOOK_SECONDS
        self._found: Stall | None = None

    async def of(self, tournament: Tournament) -> Stall | None:
        if tournament.in_play or tournament.paused or self._arena.embedded:
            self._look_at, self._found = time.monotonic() + _LOOK_SECONDS, None
        elif time.monotonic() > self._look_at:
            self._look_at = time.monotonic() + _LOOK_SECONDS
            with suppress(UnavailableError):
                self._found = await self._look(tournament)
        return self._found

    async def _look(self, tournament: Tournament) -> Stall | None:
        needed = {bot for pair in tournament.waiting for bot in pair} - tournament.withdrawn
        remote = [
            player.name for player in tournament.setup.players if not player.local and player.name in needed
        ]
        if not remote:
            return None
        ready = {bot.name for bot in (await self._look_up(remote)).values() if bot.online and bot.capacity}
        return Stall([bot for bot in remote if bot not in ready], [bot for bot in remote if bot in ready])
