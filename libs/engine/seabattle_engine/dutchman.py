"""Where the Flying Dutchman may go."""

from .cells import Shift, cell_name
from .faults import Fault
from .game import Board
from .masks import cells_of, shifted
from .rules import Ruleset


def reach(rules: Ruleset, board: Board) -> tuple[range, range]:
    """The shifts, along each axis, that keep the whole outline in its zone."""
    x0, y0, x1, y1 = rules.zones[rules.fleet[0].zone]
    xs, ys = zip(*cells_of(board.units[0]), strict=True)
    return range(x0 - min(xs), x1 - max(xs) + 1), range(y0 - min(ys), y1 - max(ys) + 1)


def legal_shifts(rules: Ruleset, board: Board) -> list[Shift]:
    across, down = reach(rules, board)
    return [(dx, dy) for dy in down for dx in across if not shifted(board.afloat, dx, dy) & board.fired]


def check_shift(rules: Ruleset, board: Board, by: Shift) -> None:
    across, down = reach(rules, board)
    if by[0] not in across or by[1] not in down:
        raise Fault(
            "off_board",
            f"this shift takes the outline off the board; dx may be {across[0]} to {across[-1]}, "
            f"and dy {down[0]} to {down[-1]}",
        )
    if blocked := cells_of(shifted(board.afloat, *by) & board.fired):
        names = " ".join(map(cell_name, blocked))
        message = f"the shift {[*by]} puts decks on {names}; a deck needs a cell never fired at"
        raise Fault("not_free", message, tuple(blocked))
