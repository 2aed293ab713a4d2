"""Answers `hello` and `sync`, by which a bot asks to be told its games again.

A line of 30 bytes can ask for a whole game. So histories are paced for each account, and no game is loaded
for a bot that was not in it.
"""

import msgspec

from seabattle_protocol import limits
from seabattle_protocol.lines import LineError, read_line
from seabattle_protocol.messages import PROTOCOL, Hello, Welcome, encode

from .batch import Batch
from .floods import HistoryBudget, Throttle
from .games import GameCache, HeldGame

_hello = msgspec.json.Decoder(Hello)


def read_hello(line: bytes) -> Hello:
    hello = read_line(line, _hello)
    if not 0 <= hello.capacity <= limits.CAPACITY:
        code = "too_large" if hello.capacity > 0 else "malformed"
        raise LineError(code, f"capacity goes from 0 to {limits.CAPACITY:,}")
    version = "".join(filter(str.isprintable, (hello.version or "")[: limits.VERSION_CHARACTERS]))
    return Hello(hello.capacity, version or None, hello.challenges)


class CatchUp:
    """Tells bots their games again.

    A host is answered at once. Any other account is paced, so that its asking slows nobody else.
    """

    def __init__(self, games: GameCache, old_games: HistoryBudget, *, welcomes: bool) -> None:
        """`hello` reaches every partition, and only one `welcomes`."""
        self._games = games
        # Apart, so that asking for finished games never holds up one whose clock is running.
        self._old_games, self._open_games = old_games, HistoryBudget(games.count_of)
        self._welcomes = welcomes
        self._hellos = Throttle[str]()
        self._syncs = Throttle[tuple[HeldGame, int]]()
        self._paid: set[tuple[HeldGame, int]] = set()
        self._stored: dict[str, Hello] = {}

    @property
    def has_deferred(self) -> bool:
        return bool(self._hellos.waiting or self._syncs.waiting)

    def on_hello(self, batch: Batch, account: str, hello: Hello, *, store: bool) -> None:
        if self._games.kinds.is_hosted(account):
            self._welcome(batch, account)
        else:
            store &= not (self._hellos.is_recent(account) and self._stored.get(account) == hello)
            self._stored[account] = hello
            self._hellos.ask(account)
        if store:
            batch.hellos[account] = hello

    def on_sync(self, batch: Batch, held: HeldGame, seat: int, *, is_paid: bool) -> None:
        if held.hosted[seat]:
            batch.to_resend[held, seat] = None
        else:
            self._syncs.ask((held, seat))
            if is_paid:
                self._paid.add((held, seat))

    def answer_due(self, batch: Batch) -> None:
        for account in self._hellos.due(self._open_games.allows):
            self._open_games.spend(account, self._welcome(batch, account))
        for held, seat in self._syncs.due(lambda asked: self._may_sync(*asked)):
            if (held, seat) in self._paid:
                self._paid.remove((held, seat))
            else:
                self._budget_for(held).spend(held.accounts[seat], held.stream.seq)
            batch.to_resend[held, seat] = None

    def _budget_for(self, held: HeldGame) -> HistoryBudget:
        return self._old_games if held.stream.game.outcome else self._open_games

    def _may_sync(self, held: HeldGame, seat: int) -> bool:
        return (held, seat) in self._paid or self._budget_for(held).allows(held.accounts[seat])

    def _welcome(self, batch: Batch, account: str) -> int:
        """Answer a `hello`, and give the number of events that will be sent again."""
        batch.needs_fence_check = True
        if self._welcomes:
            batch.lines[account].append(encode(Welcome(account, PROTOCOL)))
        events = 0
        for held in self._games.by_account.get(account, {}).values():
            if held.is_awaited(seat := held.accounts.index(account)):
                batch.to_resend[held, seat] = None
                events += held.stream.seq
        return events
