"""Sends what a hand-in printed in each game to the arena, once that game is over."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from seabattle_errors import UnavailableError
from seabattle_organiser.work_forms import LOGS_AT_ONCE
from seabattle_protocol import limits
from seabattle_runner.processes.logs import BotLog

_SECONDS = 0.1


class LogSender:
    def __init__(self, add_logs: Callable[[Mapping[str, bytes]], Awaitable[None]]) -> None:
        self._add_logs = add_logs
        self._logs: dict[str, BotLog] = {}
        self._sent: dict[str, int] = {}  # How much of each. A bot may print more about a game after its end.
        self._has_logs = asyncio.Event()

    def open(self, game: str) -> BotLog:
        self._has_logs.set()
        return self._logs.setdefault(game, BotLog(most_bytes=limits.LOG_END_BYTES))

    async def run(self, is_playing: Callable[[str], bool]) -> None:
        while await self._has_logs.wait():
            await asyncio.sleep(_SECONDS)
            await self.send(is_playing)

    async def send(self, is_playing: Callable[[str], bool]) -> None:
        """What cannot be sent now is tried again, as far as the arena would keep it."""
        over = [game for game in self._logs if not is_playing(game)]
        due = [game for game in over if self._logs[game].seen != self._sent.get(game, 0)][-limits.LOGS :]
        with suppress(UnavailableError):
            for start in range(0, len(due), LOGS_AT_ONCE):
                seen = {game: self._logs[game].seen for game in due[start : start + LOGS_AT_ONCE]}
                await self._add_logs({game: self._logs[game].text() for game in seen})
                self._sent |= seen
        for age, game in enumerate(reversed(over)):
            log = self._logs[game]
            if age >= limits.LOGS or (log.is_closed and log.seen == self._sent.get(game, 0)):
                del self._logs[game]
                self._sent.pop(game, None)
