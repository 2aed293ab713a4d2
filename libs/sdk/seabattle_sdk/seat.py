"""One game on the bot's side: the events so far, and the latest prompt."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec import Raw

from seabattle_engine import Event, Game, GameStarted, Want, evolve, start
from seabattle_protocol.messages import GameOver, read_event

from .view import View


class _Numbered(msgspec.Struct, gc=False):
    seq: int


_numbered = msgspec.json.Decoder(_Numbered).decode


class Seat:
    """Events are decoded and applied only when the state is asked for. A program's host seldom asks."""

    __slots__ = (
        "_events",
        "_state",
        "_unapplied",
        "_want",
        "answer",
        "game",
        "lines",
        "number",
        "route",
        "seq",
        "thinking_ms",
        "time_ms",
        "turn",
    )
    _state: Game

    def __init__(self, game: str, number: int, *, keeps_lines: bool = False) -> None:
        self.game = game
        self.number = number
        self.seq = self.turn = self.time_ms = 0
        self.lines: list[bytes] | None = [] if keeps_lines else None  # The events as they came.
        self.thinking_ms = 0  # For the latest answer, from a brain that keeps the bot's clock.
        self.route = ""
        self.answer: bytes | None = None
        self._events: list[Event] = []
        self._unapplied: list[Raw | bytes] = []
        self._want: Want | None = None  # What a prompt has said, if its events are the latest.

    def take(self, events: Sequence[Raw], turn: int = 0, want: Want | None = None) -> bool:
        """Skips those that it has seen. False if there is a gap before them.

        A prompt's events end with its `turn`, or begin with the game, so usually that tells where they stand.
        """
        if not turn or turn != self.seq + len(events):
            first = _numbered(events[0]).seq if events else self.seq + 1
            if first > self.seq + 1 or not (events or self.seq):
                return False
            events = events[self.seq + 1 - first :]
        self.seq += len(events)
        self._want = want if turn == self.seq else None
        if self.lines is None:
            self._unapplied += events
        else:  # Copies, since a `Raw` holds on to its whole message.
            self.lines += (lines := [*map(bytes, events)])
            self._unapplied += lines
        return True

    @property
    def state(self) -> Game:
        unapplied, self._unapplied = self._unapplied, []
        for raw in unapplied:
            try:
                event = read_event(raw)
            except msgspec.ValidationError:
                continue  # A type from a later release.
            self._state = start(event) if type(event) is GameStarted else evolve(self._state, event)
            self._events.append(event)
        return self._state

    def wants(self) -> Want | None:
        """The command that the game awaits from this seat."""
        return self._want or self.state.wants(self.number)

    def view(self) -> View:
        return View(self.state, self.number, self._events, self.time_ms)

    def last_view(self, ending: GameOver) -> View:
        revealed = []
        for raw in ending.revealed or ():
            with suppress(msgspec.ValidationError):
                revealed.append(read_event(raw))
        return View(self.state, self.number, self._events, self.time_ms, revealed)
