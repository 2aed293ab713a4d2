"""What keeps one bot's chatter from slowing the others."""

import time
from collections.abc import Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)

# A line that moves no game is a waste of 1, and so is each KiB. A message of such lines adds 10.
IDLE_MESSAGE = 10
_MOST_FOR_A_MESSAGE = 2000
_ALLOWED = 10_000
_ALLOWED_PER_GAME = 50
_FORGIVEN_PER_SECOND = 500
_FORGIVEN_PER_MOVE = 30
_IGNORED_SECONDS = 5


class Throttle(Generic[K]):
    """A repeat within the second is put off, not dropped: it may come from a bot that has just restarted."""

    def __init__(self) -> None:
        self._answered: dict[K, float] = {}
        self.waiting: dict[K, None] = {}

    def ask(self, key: K) -> None:
        self.waiting[key] = None

    def due(self) -> list[K]:
        if not self.waiting:
            return []
        now = time.monotonic()
        self._answered = {key: at for key, at in self._answered.items() if now - at < 1}
        due = [key for key in self.waiting if key not in self._answered]
        for key in due:
            self._answered[key] = now
            del self.waiting[key]
        return due


class FloodLimiter:
    """Moves earn an allowance, so a bot may send everything twice however fast it plays."""

    def __init__(self) -> None:
        self._waste: dict[str, tuple[float, float]] = {}
        self._blocked_until: dict[str, float] = {}

    def is_blocked(self, account: str) -> bool:
        """True until a flooder's backlog has drained, and a little longer."""
        if account not in self._blocked_until:
            return False
        if time.monotonic() > self._blocked_until[account]:
            del self._blocked_until[account]
            return False
        return True

    def floods(self, account: str, waste: int, moves: int, games: int) -> bool:
        """Count one message. True if it is the one too many."""
        now = time.monotonic()
        before, at = self._waste.pop(account, (0.0, now))
        forgiven = (now - at) * _FORGIVEN_PER_SECOND + moves * _FORGIVEN_PER_MOVE
        total = max(0.0, before - forgiven) + min(waste, _MOST_FOR_A_MESSAGE)
        if total > _ALLOWED + games * _ALLOWED_PER_GAME:
            self._blocked_until[account] = now + _IGNORED_SECONDS
            return True
        self._waste[account] = total, now
        return False
