"""Commands in, events out. Nothing here changes a game."""

from collections.abc import Collection

from seabattle_errors import SeabattleError

from .cells import Cell, cell_name
from .commands import Command, Fire, FireSalvo, MoveDutchman, PlaceFleet, Resign
from .dutchman import check_shift
from .events import (
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    FleetSecret,
    GameFinished,
    MoveSecret,
    RejectionSecret,
    SalvoFired,
    ShotFired,
)
from .faults import Fault, check_on_board
from .fleet import check_fleet
from .game import Game
from .masks import STRIDE
from .transitions import evolve


class OutOfTurnError(SeabattleError):
    """The caller's mistake, not a strike: the game awaits nothing from this seat."""


def decide(game: Game, seat: int, command: Command) -> list[Event]:
    """The events that a command causes. An illegal one causes `CommandRejected`."""
    try:
        return attempt(game, seat, command)
    except Fault as fault:
        return reject(game, seat, fault)


def attempt(game: Game, seat: int, command: Command) -> list[Event]:
    """Like `decide`, but an illegal command raises its `Fault`."""
    want = game.wants(seat)
    if want == "fire" and isinstance(command, Fire):
        return _fire(game, seat, command.cell)
    if isinstance(command, Resign) and game.outcome is None:
        return [GameFinished(1 - seat, "crashed" if command.cause == "crashed" else "resigned")]
    if want is None:
        raise OutOfTurnError(f"the game awaits nothing from seat {seat}")
    if want == "fire_salvo" and isinstance(command, FireSalvo):
        return _fire_salvo(game, seat, command.cells)
    if want == "place_fleet" and isinstance(command, PlaceFleet):
        check_fleet(game.rules, command.units)
        return [FleetPlaced(seat, FleetSecret(command.units))]
    if want == "move_dutchman" and isinstance(command, MoveDutchman):
        check_shift(game.rules, game.boards[seat], command.by)
        return [DutchmanMoved(seat, MoveSecret(command.by))]
    raise Fault("wrong_command", f"the prompt asks for {want}, not {command.__struct_config__.tag}")


def reject(game: Game, seat: int, fault: Fault) -> list[Event]:
    events: list[Event] = [CommandRejected(seat, RejectionSecret(fault.code, fault.message))]
    if game.boards[seat].strikes + 1 >= game.setup.strikes:
        events.append(GameFinished(1 - seat, "illegal_commands"))
    return events


def time_out(late: Collection[int]) -> GameFinished:
    """Where both seats are late, nobody wins."""
    return GameFinished(1 - next(iter(late)) if len(late) == 1 else None, "timeout")


def _target(game: Game, fired: int, cell: Cell) -> int:
    check_on_board(game.rules, cell)
    target = 1 << (cell[1] * STRIDE + cell[0])
    if target & fired:
        message = f"{cell_name(cell)}, {[*cell]}, was fired at before; choose another cell"
        raise Fault("already_fired", message, (cell,))
    return target


def _fire(game: Game, seat: int, cell: Cell) -> list[Event]:
    board = game.boards[1 - seat]
    target = _target(game, board.fired, cell)
    if not target & board.afloat:
        return [ShotFired(seat, cell, "miss")]
    (unit,) = [unit for unit in board.units if unit & target]
    if unit & board.afloat != target:
        return [ShotFired(seat, cell, "hit")]
    sunk = ShotFired(seat, cell, "sunk", unit.bit_count())
    return [sunk, GameFinished(seat, "fleet_destroyed")] if board.afloat == target else [sunk]


def _fire_salvo(game: Game, seat: int, cells: tuple[Cell, ...]) -> list[Event]:
    board = game.boards[1 - seat]
    if len(cells) != (size := game.salvo_size(seat)):
        raise Fault("wrong_salvo_size", f"this salvo needs exactly {size} cells, and has {len(cells)}")
    targets = 0
    for cell in cells:
        target = _target(game, board.fired, cell)
        if target & targets:
            message = f"the salvo names {cell_name(cell)} twice; it needs {size} different cells"
            raise Fault("wrong_salvo_size", message, (cell,))
        targets |= target
    salvo = SalvoFired(seat, cells, (targets & board.afloat).bit_count())
    if seat == game.setup.first:
        return [salvo]
    after = evolve(game, salvo)
    one, other = after.boards
    if one.afloat and other.afloat and len(one.salvos) != game.rules.rounds:
        return [salvo]
    return [salvo, GameFinished(after.leader, "accuracy", tiebreak=one.damage == other.damage)]
