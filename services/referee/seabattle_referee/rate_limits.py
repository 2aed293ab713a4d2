"""How often a bot is answered when it asks for what it has been told already."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)

_HISTORY_EVENTS_A_SECOND = 3000
_HISTORY_EVENTS_FOR_A_GAME = 500


class Throttle(Generic[K]):
    """A repeat within the second is put off, not dropped: it may come from a bot that has just restarted."""

    def __init__(self) -> None:
        self._answered: dict[K, float] = {}
        self.waiting: dict[K, None] = {}

    def ask(self, key: K) -> None:
        self.waiting[key] = None

    def due(self, allows: Callable[[K], bool]) -> Iterator[K]:
        if not self.waiting:
            return
        now = time.monotonic()
        self._answered = {key: at for key, at in self._answered.items() if now - at < 1}
        for key in list(self.waiting):
            if key not in self._answered and allows(key):
                self._answered[key] = now
                del self.waiting[key]
                yield key

    def is_recent(self, key: K) -> bool:
        return key in self.waiting or time.monotonic() - self._answered.get(key, -math.inf) < 1


class HistoryBudget:
    """Paces the events that are read from the log for each account, since one short line asks for hundreds.

    With `open_games`, there is always enough for a bot to restart a few times over, with all its open games.
    """

    def __init__(self, open_games: Callable[[str], int] = lambda _: 0) -> None:
        self._open_games = open_games
        self._paid_by: dict[str, float] = {}

    def allows(self, account: str) -> bool:
        owed = (self._paid_by.get(account, 0) - time.monotonic()) * _HISTORY_EVENTS_A_SECOND
        return owed < _HISTORY_EVENTS_A_SECOND + _HISTORY_EVENTS_FOR_A_GAME * self._open_games(account)

    def spend(self, account: str, events: int) -> None:
        owing_from = max(self._paid_by.get(account, 0), time.monotonic())
        self._paid_by[account] = owing_from + events / _HISTORY_EVENTS_A_SECOND
