"""A game's boards at any moment, as one viewer may see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from seabattle_engine import Board, Game, GameStarted, board_rows, evolve, start
from seabattle_engine.masks import cells_of
from seabattle_errors import NotFoundError
from seabattle_protocol import names
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Cause, Entry, is_over, read_stamp, visible


@dataclass
class SalvoView:
    cells: list[tuple[int, int]]
    hits: int


@dataclass
class BoardView:
    """A seat's own waters, with the shots fired at them. `units` is None while they are secret."""

    rows: list[str]
    units: list[list[tuple[int, int]]] | None
    sunk: list[int]
    salvos: list[SalvoView]
    strikes: int


@dataclass
class GameView:
    """The state after the event `seq`. `live` and `receipt` are of the game as it is now."""

    id: str
    tournament: str
    rules: dict[str, Any]
    players: tuple[str, str]
    seat: int | None
    seq: int
    last_seq: int
    live: bool
    to_move: list[int]
    boards: list[BoardView]
    winner: int | None
    reason: str | None
    receipt: dict[str, Any] | None
    versions: tuple[str | None, str | None]
    limit: str | None  # The sandbox's limit that a bot which crashed had passed.
    causes: tuple[Cause, Cause] | None  # By seat, where both failed to place.
    rated_as: tuple[str, str] | None  # The players' names in lists, if one only borrows a built-in's.


def events_of(history: Sequence[Entry], viewer: int | None) -> list[Entry]:
    """Give a game's events, without the receipt, and with only the secrets that the viewer may see."""
    over = is_over(history)
    return [
        entry if (body := visible(entry.body, viewer, over=over)) is entry.body else replace(entry, body=body)
        for entry in history
        if entry.type != "receipt"
    ]


def setup_of(history: Sequence[Entry]) -> GameStarted:
    return GAME_EVENTS.expect(history[0], GameStarted)


def listed_names(history: Sequence[Entry]) -> tuple[str, str]:
    """Give the players as lists and ratings name them, which tells a built-in from a bot of its name."""
    return read_stamp(history[0].body).rated_as or setup_of(history).players


def state_after(events: Sequence[Entry]) -> Game:
    game = start(setup_of(events))
    for _, event in GAME_EVENTS.decode_all(events[1:]):
        game = evolve(game, event)
    return game


def game_view(history: Sequence[Entry], viewer: int | None, seq: int | None = None) -> GameView:
    events, over = events_of(history, viewer), is_over(history)
    if seq and seq > len(events):
        raise NotFoundError(f"there is no seq {seq}: {history[0].stream} has {len(events)} events")
    game = state_after(events[:seq])
    return GameView(
        id=history[0].stream,
        tournament=names.tournament_of(history[0].stream),
        rules=msgspec.to_builtins(game.rules),
        players=game.setup.players,
        seat=viewer,
        seq=len(events[:seq]),
        last_seq=len(events),
        live=not over,
        to_move=[seat for seat in (0, 1) if game.wants(seat)],
        boards=[_board_view(game, board) for board in game.boards],
        winner=game.outcome.winner if game.outcome else None,
        reason=game.outcome.reason if game.outcome else None,
        receipt=msgspec.json.decode(history[-1].body) if over else None,
        versions=read_stamp(history[0].body).versions,
        limit=read_stamp(events[-1].body).limit if game.outcome else None,
        causes=read_stamp(events[-1].body).causes if game.outcome else None,
        rated_as=read_stamp(history[0].body).rated_as,
    )


def _board_view(game: Game, board: Board) -> BoardView:
    return BoardView(
        rows=board_rows(game.rules, board),
        units=[cells_of(unit) for unit in board.units] or None,
        sunk=[sinking.size for sinking in board.sinkings],
        salvos=[SalvoView(list(salvo.cells), salvo.hits) for salvo in board.salvos],
        strikes=board.strikes,
    )


def hand_in_of(history: Sequence[Entry], bot: str) -> str | None:
    """Give the hash of the files that played for it in a sandbox, if any did."""
    versions = zip(setup_of(history).players, read_stamp(history[0].body).versions, strict=True)
    return names.hash_in(dict(versions).get(bot))
