"""One game on the bot's side: the events so far, and the latest prompt."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import Raw

from seabattle_engine import Event, Game, GameStarted, evolve, start
from seabattle_protocol.messages import GameOver, read_event

from .view import View


class _Numbered(msgspec.Struct, gc=False):
    seq: int


_numbered = msgspec.json.Decoder(_Numbered).decode


class Seat:
    __slots__ = (
        "answer",
        "events",
        "game",
        "lines",
        "number",
        "route",
        "seq",
        "state",
        "thinking_ms",
        "time_ms",
        "turn",
    )
    state: Game

    def __init__(self, game: str, number: int, *, keeps_lines: bool = False) -> None:
        self.game = game
        self.number = number
        self.seq = self.turn = self.time_ms = 0
        self.events: list[Event] = []
        self.lines: list[bytes] | None = [] if keeps_lines else None  # The events as they came.
        self.thinking_ms = 0  # For the latest answer, from a brain that keeps the bot's clock.
        self.route = ""
        self.answer: bytes | None = None

    def take(self, events: Sequence[Raw], turn: int = 0) -> bool:
        """Skips those that it has seen. False if there is a gap before them.

        A prompt's events end with its `turn`, or begin with the game, so usually that tells where they stand.
        """
        if not turn or turn != self.seq + len(events):
            first = _numbered(events[0]).seq if events else self.seq + 1
            if first > self.seq + 1 or not (events or self.seq):
                return False
            events = events[self.seq + 1 - first :]
        self.seq += len(events)
        if self.lines is not None:
            self.lines += map(bytes, events)
        for raw in events:
            try:
                event = read_event(raw)
            except msgspec.ValidationError:
                continue  # A type from a later release.
            self.state = start(event) if type(event) is GameStarted else evolve(self.state, event)
            self.events.append(event)
        return True

    def view(self) -> View:
        return View(self.state, self.number, self.events, self.time_ms)

    def last_view(self, ending: GameOver) -> View:
        revealed = []
        for raw in ending.revealed or ():
            with suppress(msgspec.ValidationError):
                revealed.append(read_event(raw))
        return View(self.state, self.number, self.events, self.time_ms, revealed)
