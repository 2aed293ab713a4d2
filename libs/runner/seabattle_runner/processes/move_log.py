"""A hand-in's log, which also knows the prompt for which each part was printed, and keeps the bot's maps.

The text is stored as any log's is. Beside it goes an index, which says where each turn's text lies, and holds
the maps. Moves' times are in the game's events already, so a bot that prints nothing has nothing stored.
"""

from typing import NamedTuple

import msgspec

from seabattle_protocol import limits

from .logs import BotLog


class _Index(msgspec.Struct, array_like=True):
    spans: list[tuple[int, int, int, bool]]  # A turn, where its text starts and ends, and if some is cut.
    maps: dict[int, bytes]  # By turn. One that is left out is empty.


class Output(NamedTuple):
    """What a bot printed and showed for one turn."""

    text: bytes = b""
    text_is_cut: bool = False
    map: bytes | None = None  # Empty if it is left out.


class MoveLog(BotLog):
    def __init__(self) -> None:
        super().__init__(most_bytes=limits.LOG_END_BYTES)
        self.changes = 0  # It grows with all that there is to store.
        self._starts: dict[int, int] = {}  # By turn: how much had been written before it.
        self._maps: dict[int, bytes] = {}
        self._map_bytes = 0
        self._last_maps: list[int] = []  # The turns whose maps came after the first half of the room.

    def write(self, text: bytes) -> None:
        if text:
            self.changes += 1
            self._starts.setdefault(self.turn, self.seen)
            super().write(text)

    def keep_map(self, packed: bytes) -> None:
        """Keep this turn's map, in the place of any that it has. As with text, the middle ones give way."""
        self.changes += 1
        self._map_bytes += len(packed) - len(self._maps.get(self.turn, b""))
        self._maps[self.turn] = packed
        if self._map_bytes > limits.LOG_MAPS_BYTES // 2 and self.turn not in self._last_maps[-1:]:
            self._last_maps.append(self.turn)
        while self._map_bytes > limits.LOG_MAPS_BYTES:
            self._map_bytes -= len(self._maps[turn := self._last_maps.pop(0)])
            self._maps[turn] = b""

    def index(self) -> bytes:
        """Give the index to `text`."""
        head = limits.LOG_END_BYTES
        tail, shift = max(head, self.seen - head), len(self.text()) - self.seen
        spans, ends = [], [*self._starts.values(), self.seen][1:]
        for (turn, start), end in zip(self._starts.items(), ends, strict=True):
            first = start if start < head else max(start, tail) + shift
            last = end + shift if end > tail else min(end, head)
            spans.append((turn, first, max(first, last), max(start, head) < min(end, tail)))
        return msgspec.msgpack.encode(_Index(spans, self._maps))


def by_turn(text: bytes, index: bytes | None) -> dict[int, Output] | None:
    """Divide a stored log. None if it has no index that can be read, as those of earlier releases."""
    try:
        read = msgspec.msgpack.decode(index or b"", type=_Index)
    except (ValueError, RecursionError):
        return None
    parts, reached = {}, 0
    for turn, start, end, is_cut in read.spans:
        parts[turn] = Output(text[max(start, reached) : max(end, 0)], is_cut)
        reached = max(reached, end)
    return parts | {turn: parts.get(turn, Output())._replace(map=one) for turn, one in read.maps.items()}
