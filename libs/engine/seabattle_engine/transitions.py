"""Every transition of a game. An event whose secret is hidden moves the public state alone."""

from msgspec.structs import replace

from .events import (
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    GameFinished,
    GameStarted,
    SalvoFired,
    ShotFired,
)
from .game import Board, Game, Salvo, Sinking, start
from .masks import STRIDE, mask_of, shifted


def evolve(game: Game, event: Event) -> Game:
    if isinstance(event, ShotFired):  # Ahead of `match`, which is slower, since most events are shots.
        return _shot(game, event)
    match event:
        case SalvoFired():
            return _salvo(game, event)
        case FleetPlaced():
            units = tuple(map(mask_of, event.secret.units)) if event.secret else ()
            board = replace(game.boards[event.seat], placed=True, units=units, afloat=sum(units))
            return replace(game, boards=_with(game, event.seat, board))
        case DutchmanMoved():
            board = game.boards[event.seat]
            # A game's end can reveal the latest move to one who was never shown the ship.
            if event.secret and board.units:
                by = event.secret.by
                board = replace(
                    board, units=(shifted(board.units[0], *by),), afloat=shifted(board.afloat, *by)
                )
            return replace(game, boards=_with(game, event.seat, board), moving=None)
        case CommandRejected():
            board = game.boards[event.seat]
            return replace(game, boards=_with(game, event.seat, replace(board, strikes=board.strikes + 1)))
        case GameFinished():
            return replace(game, outcome=event)
        case GameStarted():
            return start(event)


def _with(game: Game, seat: int, board: Board) -> tuple[Board, Board]:
    return (game.boards[0], board) if seat else (board, game.boards[1])


def _shot(game: Game, shot: ShotFired) -> Game:
    owner = 1 - shot.seat
    board = game.boards[owner]
    target = 1 << (shot.cell[1] * STRIDE + shot.cell[0])
    if shot.result == "miss":
        board, (zero, one) = replace(board, fired=board.fired | target), game.boards
        return Game(game.setup, game.rules, (zero, board) if owner else (board, one), owner)
    board = replace(
        board,
        fired=board.fired | target,
        hit=board.hit | target,
        damage=board.damage + 1,
        afloat=board.afloat & ~target,
        sinkings=(*board.sinkings, Sinking(shot.cell, shot.size)) if shot.size else board.sinkings,
    )
    return replace(
        game,
        boards=_with(game, owner, board),
        shooter=shot.seat if game.rules.again_on_hit else owner,
        moving=owner if game.rules.movable and shot.result == "hit" else None,
    )


def _salvo(game: Game, salvo: SalvoFired) -> Game:
    owner = 1 - salvo.seat
    board, targets = game.boards[owner], mask_of(salvo.cells)
    board = replace(
        board,
        fired=board.fired | targets,
        damage=board.damage + salvo.hits,
        afloat=board.afloat & ~targets,
        salvos=(*board.salvos, Salvo(salvo.cells, salvo.hits)),
    )
    leader, lead = game.leader, board.damage - game.boards[salvo.seat].damage
    if lead and salvo.seat != game.setup.first:
        leader = salvo.seat if lead > 0 else owner
    return replace(game, boards=_with(game, owner, board), shooter=owner, leader=leader)
