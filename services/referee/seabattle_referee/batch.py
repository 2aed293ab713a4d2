"""All that one turn of the loop has decided, and must commit before anyone hears of it.

A broker's cost is for each message, and a database's for each commit. So many lines go into a message and
many events into a commit, which gives the speed with durability left on.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from seabattle_protocol.entries import Entry
from seabattle_protocol.messages import Error, Hello, encode
from seabattle_store.append import NewStream

from .games import HeldGame

_ERRORS_FOR_A_BOT = 100


@dataclass
class Batch:
    at: int = 0  # When its latest messages were decided, in Unix milliseconds.
    entries: list[Entry] = field(default_factory=list)
    opened: list[NewStream] = field(default_factory=list)
    hellos: dict[str, Hello] = field(default_factory=dict)
    lines: defaultdict[str, list[bytes]] = field(default_factory=lambda: defaultdict(list))
    prompted: list[tuple[HeldGame, int]] = field(default_factory=list)
    # Seats to be told their open prompt, or the game's end, again and with the whole history.
    to_resend: dict[tuple[HeldGame, int], None] = field(default_factory=dict)
    dead_letters: list[bytes] = field(default_factory=list)
    # Our first marker is back, so the queue is ours and drained: every prompt is told again.
    takes_over: bool = False
    needs_fence_check: bool = False
    moves: int = 0
    _errors: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))

    def resend(self, held: HeldGame) -> None:
        self.to_resend[held, 0] = self.to_resend[held, 1] = None

    def error(self, account: str, error: Error) -> None:
        self._errors[account] += 1
        if self._errors[account] <= _ERRORS_FOR_A_BOT:
            self.lines[account].append(encode(error))
