"""A game's stream: its chain of events, and the prompts that follow from them.

All of it follows from the log, so any referee can pick up any game.
"""

from collections.abc import Iterator, Sequence
from secrets import token_hex
from typing import Any

import msgspec

from seabattle_engine import (
    Cell,
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    GameFinished,
    GameStarted,
    ShotFired,
    Want,
    evolve,
    start,
)
from seabattle_engine.placing import has_struck_out

from .codec import GAME_EVENTS
from .entries import Entry, all_visible, hash_of, read_stamp
from .hashing import commitment, linked, seal
from .messages import EDITION, Prompt, encode

_PLACING_MS = 10_000
_WITH_SECRETS = (FleetPlaced, DutchmanMoved, CommandRejected)
_GAME_OVER = b'{"type":"game_over","game":"%b","seat":%d,"events":[%b],"receipt":%b,"revealed":[%b]}'
_UPDATE = b'{"type":"update","game":"%b","seat":%d,"events":[%b]}'
# These endings are written with the move that causes them, so no prompt comes in between.
_BY_A_MOVE = ("fleet_destroyed", "accuracy", "illegal_commands")


class _Shot(msgspec.Struct, kw_only=True, omit_defaults=True, gc=False):
    """A shot as it is stored. Its fields are in canonical order, which spares sorting them."""

    at: int
    cell: Cell
    elapsed_ms: int
    game: str
    hash: str = ""
    result: str
    seat: int
    seq: int
    size: int | None = None
    type: str


class GameStream:
    """A prompt's `turn` is the seq of the event that opened it, so it needs no record of its own."""

    def __init__(self, game_id: str, setup: GameStarted) -> None:
        self.id = game_id
        self.game = start(setup)
        self.seq = 0
        self.hash = ""
        self.moves = 0
        self.receipt = b""
        self.turns = [0, 0]  # The prompt that each seat has not answered, or 0.
        self.limits_ms = [0, 0]  # The time that each seat has for that prompt.
        self.expired_at = 0  # When time ran out, in a game lost on time.
        self._id = game_id.encode()
        self._answered = [0, 0]  # A bit for each turn.
        self._spent = [0, 0]  # On rejected answers since the last accepted one.
        self._used = [0, 0]  # Of game_ms.
        self._unsent: tuple[list[bytes], list[bytes]] = ([], [])
        self._with_secrets: tuple[list[bytes], list[bytes]] = (
            [],
            [],
        )  # Each seat's, for its rival at the end.

    @classmethod
    def replayed(cls, history: Sequence[Entry]) -> "GameStream":
        """Rebuild a game in order to continue it."""
        GAME_EVENTS.check_known(history)
        stream = cls.opening(history)
        for _ in stream.replay(history):
            pass
        return stream

    @classmethod
    def opening(cls, history: Sequence[Entry]) -> "GameStream":
        return cls(history[0].stream, GAME_EVENTS.expect(history[0], GameStarted))

    def replay(self, history: Sequence[Entry]) -> Iterator[tuple[int, bytes]]:
        """Take in a game's entries, and yield each prompt as its seat got it."""
        for entry in history:
            if entry.type == "receipt":
                self.receipt = entry.body
                return
            event = GAME_EVENTS.decode(entry)
            if self.seq and not (isinstance(event, GameFinished) and event.reason in _BY_A_MOVE):
                yield from self.open_prompts()
            if event is None:
                self._chain(hash_of(entry), entry.body)
                continue
            stamp = read_stamp(entry.body)
            self._advance(event, stamp.hash, entry.body, stamp.elapsed_ms)
            self.expired_at = stamp.prompted_at + stamp.limit_ms
        yield from self.open_prompts()

    def append(self, event: Event, at: int, **extra: Any) -> Entry:
        """Add a new event to the chain."""
        fields = msgspec.to_builtins(event)
        fields |= extra
        fields["game"], fields["seq"], fields["at"] = self.id, self.seq + 1, at
        if type(event) is GameStarted:
            fields["edition"] = EDITION
        if "secret" in fields:
            fields["secret"]["salt"] = token_hex(16)
            fields["commitment"] = commitment(fields["secret"])
        digest, body = seal(self.hash, fields)
        self._advance(event, digest, body, extra.get("elapsed_ms", 0))
        return Entry(self.id, self.seq, fields["type"], body)

    def append_answer(self, event: Event, at: int, elapsed_ms: int) -> Entry:
        """The same for a seat's own event. Most are shots."""
        if type(event) is not ShotFired:
            return self.append(event, at, elapsed_ms=elapsed_ms)
        shot = _Shot(
            at=at, cell=event.cell, elapsed_ms=elapsed_ms, game=self.id, result=event.result,
            seat=event.seat, seq=self.seq + 1, size=event.size, type="shot_fired",
        )  # fmt: skip
        shot.hash = linked(self.hash, encode(shot))
        self._advance(event, shot.hash, body := encode(shot), elapsed_ms)
        return Entry(self.id, self.seq, shot.type, body)

    def _chain(self, digest: str, body: bytes) -> None:
        self.seq += 1
        self.hash = digest
        self._unsent[0].append(body)
        self._unsent[1].append(body)

    def _advance(self, event: Event, digest: str, body: bytes, elapsed_ms: int) -> None:
        self._chain(digest, body)
        before = self.game
        self.game = evolve(before, event)
        # Most events are shots, and an `isinstance` that says no is the slow one.
        if not isinstance(event, ShotFired) and isinstance(event, (GameStarted, GameFinished)):
            return
        seat = event.seat
        self._answered[seat] |= 1 << self.turns[seat]
        self.turns[seat] = 0
        if before.boards[seat].placed:
            self._used[seat] += elapsed_ms
        if type(event) in _WITH_SECRETS:
            self._with_secrets[seat].append(body)
        if type(event) is CommandRejected:
            self._spent[seat] += elapsed_ms
        else:
            self._spent[seat] = 0
            self.moves += 1

    def open_prompts(self) -> list[tuple[int, bytes]]:
        """Prompt each seat that the game now waits for, unless it has been prompted already."""
        prompts = []
        for seat in (0, 1):
            if (
                not self.turns[seat]
                and (want := self.game.wants(seat))
                and not has_struck_out(self.game, seat)
            ):
                self.turns[seat], self.limits_ms[seat] = self.seq, self._time_left(seat)
                prompts.append((seat, self._prompt(seat, want, self._unsent[seat], self.limits_ms[seat])))
                self._unsent[seat].clear()
        return prompts

    def prompt(self, seat: int, events: Sequence[bytes], left_ms: int) -> bytes:
        """The seat's open prompt again, with these events and the time that is left."""
        want = self.game.wants(seat)
        assert want
        return self._prompt(seat, want, events, left_ms)

    def _prompt(self, seat: int, want: Want, events: Sequence[bytes], time_ms: int) -> bytes:
        seen = [msgspec.Raw(all_visible(events, seat, over=False))]
        return encode(Prompt(self.id, self.turns[seat], 1 if seat else 0, want, time_ms, seen))

    def update(self, seat: int, events: Sequence[bytes] | None = None) -> bytes:
        """With the events since the seat's last prompt, unless others are given."""
        told = self._unsent[seat] if events is None else events
        return _UPDATE % (self._id, seat, all_visible(told, seat, over=False))

    def game_over(self, seat: int, events: Sequence[bytes] | None = None) -> bytes:
        """With the events since the seat's last prompt, unless others are given."""
        told = self._unsent[seat] if events is None else events
        seen = all_visible(told, seat, over=True)
        return _GAME_OVER % (
            self._id,
            seat,
            seen,
            self.receipt,
            all_visible(self._with_secrets[1 - seat], seat, over=True),
        )

    def has_answered(self, seat: int, turn: int) -> bool:
        return 0 < turn <= self.seq and bool(self._answered[seat] >> turn & 1)

    def _time_left(self, seat: int) -> int:
        own = self.game.setup.guest_clocks
        clocks = own if own and own.seat == seat else self.game.setup
        if not self.game.boards[seat].placed:
            return max(2 * clocks.move_ms, _PLACING_MS) - self._spent[seat]
        left = clocks.move_ms - self._spent[seat]
        return left if clocks.game_ms is None else min(left, clocks.game_ms - self._used[seat])
