"""Reads a bot's journal, and keeps only what it takes to check each game."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_protocol.hashing import canonical
from seabattle_protocol.messages import Header

_header = msgspec.json.Decoder(Header).decode


class _Told(Struct):
    type: str
    game: str | None = None
    turn: int | None = None
    time_ms: int = 0
    events: list[dict[str, Any]] = []
    receipt: dict[str, Any] | None = None


class _Line(Struct):
    at: Annotated[int, Meta(ge=0, le=2**45)]
    bot: Annotated[str, Meta(pattern=rf"^{names.BOT_NAME.pattern}\Z")]
    sent: Raw = Raw()
    told: Raw = Raw()


_line = msgspec.json.Decoder(_Line).decode
_told = msgspec.json.Decoder(_Told).decode


def digest_of(event: dict[str, Any]) -> int:
    """Of all its public fields, so that a lie told under a true `hash` shows. It holds in one process."""
    return hash(canonical({name: value for name, value in event.items() if name != "secret"}))


@dataclass(slots=True)
class JournalGame:
    """One bot's side of one game."""

    receipt: tuple[object, object] | None = None  # The hash and the key of the one that it was given.
    first_turn: int | None = None
    last_turn: int | None = None
    prompted_at: int = 0
    given_ms: int = 0  # From then on. A prompt that is told again has only the time that is left.
    answered_ms: int | None = None  # How long the bot took over the last prompt, by its own clock.
    _told: "array[int]" = field(default_factory=lambda: array("q"))  # Each event's seq and digest.
    _sent: bytearray = field(default_factory=bytearray)

    def told(self) -> Iterator[tuple[int, int]]:
        return zip(self._told[::2], self._told[1::2], strict=True)

    def sent(self) -> list[tuple[Header, bytes]]:
        return [(_header(line), line) for line in dict.fromkeys(bytes(self._sent).splitlines())]

    def hear(self, told: _Told, at: int) -> None:
        for event in told.events:
            seq = event.get("seq")
            self._told.extend((seq if type(seq) is int and 0 < seq < 2**31 else 0, digest_of(event)))
        if told.type == "prompt" and told.turn != self.last_turn:
            self.first_turn = self.first_turn or told.turn
            self.last_turn, self.prompted_at, self.answered_ms = told.turn, at, None
        if told.type == "prompt" and self.answered_ms is None:
            self.given_ms = at - self.prompted_at + told.time_ms
        if told.receipt:
            self.receipt = told.receipt.get("hash"), told.receipt.get("key")

    def send(self, header: Header, line: bytes, at: int) -> None:
        self._sent += line + b"\n"
        if header.turn == self.last_turn and self.answered_ms is None:
            self.answered_ms = at - self.prompted_at


class Journal:
    def __init__(self, lines: Iterable[bytes]) -> None:
        """Raises `InputError` unless the first line is a journal's. A kill may have cut later ones."""
        self.began: dict[str, int] = {}  # For each bot, in Unix milliseconds.
        self.games: dict[str, dict[str, JournalGame]] = {}  # By game and bot.
        self.damaged_lines: list[int] = []
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    self._take(_line(line))
            except (ValueError, RecursionError):
                if not self.began:
                    raise InputError(f"line {number} is not one that `bot run --journal` writes") from None
                self.damaged_lines.append(number)
        if not self.began:
            raise InputError("it is empty")

    @property
    def keys(self) -> set[str]:
        """Those that signed its receipts."""
        return {
            str(side.receipt[1]) for sides in self.games.values() for side in sides.values() if side.receipt
        }

    def _take(self, line: _Line) -> None:
        if line.told:
            told = _told(line.told)
            if told.type in ("prompt", "game_over") and (game := self._game(told.game, line.bot)):
                game.hear(told, line.at)
        elif (header := _header(line.sent)).type != "sync" and (game := self._game(header.game, line.bot)):
            game.send(header, bytes(line.sent), line.at)
        self.began[line.bot] = min(line.at, self.began.get(line.bot, line.at))

    def _game(self, game: object, bot: str) -> JournalGame | None:
        if not (isinstance(game, str) and names.STREAM_ID.fullmatch(game)):
            return None
        sides = self.games.setdefault(game, {})
        return sides.get(bot) or sides.setdefault(bot, JournalGame())
