"""Holds one game of an export against one bot's side of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import msgspec

from seabattle_engine import (
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    Game,
    GameFinished,
    GameStarted,
    SalvoFired,
    ShotFired,
)
from seabattle_engine.cells import cell_name
from seabattle_protocol.codec import GAME_EVENTS, EventError
from seabattle_protocol.messages import events_for

from .chain import Chain
from .errors import Flaw
from .game_replay import GameReplay
from .journal import JournalGame, digest_of
from .reading import entry_of


def move_in(event: Event) -> str:
    """In words. They are the same for the same move, in whatever order its cells were given."""
    match event:
        case ShotFired():
            return f"a shot at {cell_name(event.cell)}"
        case SalvoFired():
            return f"a salvo at {' '.join(map(cell_name, sorted(event.cells)))}"
        case FleetPlaced() if event.secret:
            units = sorted(map(sorted, event.secret.units), key=lambda unit: (-len(unit), unit))
            return f"the fleet {' '.join('+'.join(map(cell_name, unit)) for unit in units)}"
        case DutchmanMoved() if event.secret:
            return f"a move of the Dutchman by {list(event.secret.by)}"
        case CommandRejected():
            return "an illegal command"
        case GameFinished():
            return {"crashed": "a crash", "resigned": "a resignation"}.get(event.reason, "no answer in time")
    return "a move whose secret is missing"


Kind: TypeAlias = Literal["move", "history", "missing", "timeout"]
Lines: TypeAlias = Sequence[tuple[bytes, dict[str, Any]]]


@dataclass
class Finding:
    kind: Kind
    game: str
    bot: str
    seq: int | None
    text: str


class GameCheck:
    def __init__(self, game: str, bot: str, side: JournalGame, began: int) -> None:
        """`began` is when the journal did. It can say nothing of a move that was made before."""
        self.moves = self.earlier_moves = 0
        self._game, self._bot, self._side, self._began = game, bot, side, began
        self._sent = side.sent()
        self._last_own = 0  # The seq of the bot's latest event. No earlier turn can be open.

    def findings(self, events: Lines, receipt: dict[str, Any]) -> Iterator[Finding]:
        yield from self._against_what_was_told(events, receipt)
        chain = Chain()
        try:
            yield from self._replayed(events, chain)
            chain.signer(receipt)
        except (Flaw, EventError, msgspec.ValidationError) as flaw:
            yield self._found("history", None, f"the export does not hold after seq {chain.seq}: {flaw}")

    def _found(self, kind: Kind, seq: int | None, text: str) -> Finding:
        return Finding(kind, self._game, self._bot, seq, text)

    def _against_what_was_told(self, events: Lines, receipt: dict[str, Any]) -> Iterator[Finding]:
        digests = {seq: digest_of(fields) for seq, (_, fields) in enumerate(events, 1)}
        differing = [seq for seq, digest in self._side.told() if digests.get(seq) != digest]
        other_receipt = self._side.receipt not in (None, (receipt.get("hash"), receipt.get("key")))
        if differing or other_receipt:
            text = f"from here on, {self._bot} was told another history than the export has"
            signed = ", and the journal has a receipt for it" * other_receipt
            yield self._found("history", min(differing, default=len(events)), text + signed)

    def _replayed(self, events: Lines, chain: Chain) -> Iterator[Finding]:
        replay = None
        for seq, (line, fields) in enumerate(events, 1):
            entry = entry_of(self._game, seq, line, fields)
            if replay is None:
                replay = GameReplay(entry)
                if self._bot not in replay.game.setup.players:
                    raise Flaw(f"it is not a game of {self._bot}")
            else:
                # The move is judged first, so that it is named even if the export is a clumsy forgery.
                if (event := GAME_EVENTS.decode(entry)) and not replay.is_over:
                    yield from self._judged(replay.game, event, seq, fields)
                replay.take(entry, fields)
            chain.extend(dict(fields))

    def _judged(self, game: Game, event: Event, seq: int, fields: dict[str, Any]) -> Iterator[Finding]:
        seat = game.setup.players.index(self._bot)
        if isinstance(event, GameFinished):
            if event.winner == 1 - seat:
                yield from self._judged_loss(event, seq, fields)
        elif not isinstance(event, GameStarted) and event.seat == seat and game.wants(seat):
            turns, self._last_own = range(self._last_own, seq), seq
            answers = (
                line for header, line in self._sent if type(header.turn) is int and header.turn in turns
            )
            yield from self._compared(
                event, [events_for(game, seat, line)[0] for line in answers], seq, fields
            )

    def _judged_loss(self, ending: GameFinished, seq: int, fields: dict[str, Any]) -> Iterator[Finding]:
        side, limit_ms = self._side, fields.get("limit_ms")
        if ending.reason in ("resigned", "crashed"):
            yield from self._compared(
                ending, [ending for header, _ in self._sent if header.type == "resign"], seq, fields
            )
        elif (
            ending.reason == "timeout"
            and (side.last_turn or 0) >= self._last_own
            and side.answered_ms is not None
            and type(limit_ms) is int
            and side.answered_ms < (given_ms := min(limit_ms, side.given_ms))
        ):
            said = f"though by its own clock it answered in {side.answered_ms:,} ms of {given_ms:,}"
            yield self._found("timeout", seq, f"{self._bot} lost on time, {said}")

    def _compared(
        self, event: Event, sent: list[Event], seq: int, fields: dict[str, Any]
    ) -> Iterator[Finding]:
        if move_in(event) in map(move_in, sent):
            self.moves += 1
        elif not sent and self._is_before_journal(seq, fields.get("at")):
            self.earlier_moves += 1
        else:
            own = f"it sent {move_in(sent[0])}" if sent else "the journal has no such command"
            yield self._found("move", seq, f"the export credits {self._bot} with {move_in(event)}, but {own}")

    def _is_before_journal(self, seq: int, at: object) -> bool:
        """The time is only the arena's word, so it excuses no move after the journal's first prompt."""
        return type(at) is int and at < self._began and seq <= (self._side.first_turn or seq)
