"""A game as rows of tidy tables: one for the game, one for each shot, and one for each deck."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from seabattle_engine import (
    Cell,
    DutchmanMoved,
    Event,
    FleetPlaced,
    Game,
    SalvoFired,
    ShotFired,
    cell_name,
    evolve,
    start,
)
from seabattle_engine.fleet import squadron_of
from seabattle_engine.masks import bit, mask_of
from seabattle_protocol import names
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry, is_over, read_stamp

from .boards import events_of, listed_names, setup_of

TableName: TypeAlias = Literal["games", "shots", "fleets"]
Row: TypeAlias = list[object]


class Table(NamedTuple):
    """One way to export games as a table.

    `rows` takes a game's history and the name of its rules. It sees the game as a spectator does.
    """

    columns: tuple[str, ...]
    rows: Callable[[Sequence[Entry], str], Iterator[Row]]


def _events(history: Sequence[Entry]) -> list[tuple[Entry, Event]]:
    return GAME_EVENTS.decode_all(events_of(history, None))


def _moment(entry: Entry) -> str:
    moment = datetime.fromtimestamp(read_stamp(entry.body).at / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


@cache
def _place(cell: Cell) -> tuple[int, int, str]:
    return *cell, cell_name(cell)


def _game_rows(history: Sequence[Entry], rules: str) -> Iterator[Row]:
    events, name = _events(history), history[0].stream
    game, began, thinking = start(setup_of(history)), read_stamp(history[0].body), [0, 0]
    last = events[-1][0]
    for entry, event in events[1:]:
        game = evolve(game, event)
        if not isinstance(event, FleetPlaced) and (seat := getattr(event, "seat", None)) is not None:
            thinking[seat] += read_stamp(entry.body).elapsed_ms
    players, outcome, targets = listed_names(history), game.outcome, game.boards[::-1]
    winner = outcome.winner if outcome else None
    causes = read_stamp(last.body).causes if outcome else None
    yield [
        name,
        names.tournament_of(name),
        rules,
        _moment(history[0]),
        _moment(last) if is_over(history) else None,
        *players,
        *began.versions,
        players[game.setup.first],
        *([None, None] if winner is None else [players[winner], players[1 - winner]]),
        outcome.reason if outcome else None,
        int(began.rated),
        *(board.fired.bit_count() for board in targets),
        *(board.damage for board in targets),
        *(board.strikes for board in game.boards),
        *thinking,
        *((cause.reason for cause in causes) if causes else [None, None]),
    ]


def _shot_rows(history: Sequence[Entry], rules: str) -> Iterator[Row]:
    game, events, turns = start(setup_of(history)), _events(history), [0, 0]
    dodges, players = _dodges(events), listed_names(history)
    for entry, event in events[1:]:
        if isinstance(event, (ShotFired, SalvoFired)):
            seat, elapsed = event.seat, read_stamp(entry.body).elapsed_ms
            turns[seat] += 1
            head = [entry.stream, rules, entry.seq, seat, players[seat], players[1 - seat], turns[seat]]
            before = game.boards[1 - seat].fired.bit_count()
            for number, answer in enumerate(_answers(game, event), before + 1):
                yield [*head, number, *answer, *dodges.get(entry.seq, (None, None)), elapsed]
        game = evolve(game, event)


def _answers(game: Game, event: ShotFired | SalvoFired) -> Iterator[Row]:
    if isinstance(event, ShotFired):
        yield [*_place(event.cell), event.result, event.size, None]
        return
    # Which of a salvo's cells hit is known only from the fleet.
    board = game.boards[1 - event.seat]
    for cell in event.cells:
        result = "hit" if board.afloat & bit(cell) else "miss"
        yield [*_place(cell), result if board.units else None, None, event.hits]


def _dodges(events: Sequence[tuple[Entry, Event]]) -> dict[int, Cell]:
    """Give a Dutchman's shifts, each by the seq of the hit that it answered."""
    dodges, latest = {}, 0
    for entry, event in events:
        if isinstance(event, ShotFired):
            latest = entry.seq
        elif isinstance(event, DutchmanMoved) and event.secret:
            dodges[latest] = event.secret.by
    return dodges


def _fleet_rows(history: Sequence[Entry], rules: str) -> Iterator[Row]:
    setup, players = setup_of(history), listed_names(history)
    fleets = (entry for entry in events_of(history, None) if entry.type == "fleet_placed")
    placed = [GAME_EVENTS.expect(entry, FleetPlaced) for entry in fleets]
    for event in sorted(placed, key=lambda event: event.seat):
        for number, unit in enumerate(event.secret.units if event.secret else (), 1):
            squadron = squadron_of(setup.rules, mask_of(unit))
            assert squadron, "a fleet in the log is legal"
            head = [history[0].stream, rules, event.seat, players[event.seat], number, squadron.kind]
            yield from ([*head, len(unit), *_place(cell)] for cell in unit)


def _columns(words: str) -> tuple[str, ...]:
    return tuple(words.split())


TABLES: dict[TableName, Table] = {
    "games": Table(
        _columns(
            "game tournament rules started_at finished_at bot0 bot1 version0 version1 first winner loser "
            "reason rated shots0 shots1 hits0 hits1 strikes0 strikes1 thinking_ms0 thinking_ms1 cause0 cause1"
        ),
        _game_rows,
    ),
    "shots": Table(
        _columns(
            "game rules seq seat bot rival turn shot x y cell result sunk_size salvo_hits shift_x shift_y "
            "elapsed_ms"
        ),
        _shot_rows,
    ),
    "fleets": Table(_columns("game rules seat bot unit kind size x y cell"), _fleet_rows),
}
