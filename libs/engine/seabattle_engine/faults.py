"""Why a command is illegal."""

from typing import Literal, TypeAlias

from seabattle_errors import SeabattleError

from .cells import Cell, cell_name
from .rules import Ruleset

Code: TypeAlias = Literal[
    "off_board",
    "wrong_fleet",
    "bad_shape",
    "wrong_zone",
    "units_touch",
    "already_fired",
    "wrong_salvo_size",
    "not_free",
    "wrong_command",
    "malformed",
]


class Fault(SeabattleError):
    """A player's mistake: `message` tells them what to do, and `cells` are those at fault."""

    def __init__(self, code: Code, message: str, cells: tuple[Cell, ...] = ()) -> None:
        super().__init__(code, message, cells)
        self.code: Code = code
        self.message = message
        self.cells = cells

    def __str__(self) -> str:
        return self.message


def check_on_board(rules: Ruleset, cell: Cell) -> None:
    if not (0 <= cell[0] < rules.width and 0 <= cell[1] < rules.height):
        last = (rules.width - 1, rules.height - 1)
        span = f"from A1, [0, 0], to {cell_name(last)}, {[*last]}"
        raise Fault("off_board", f"{cell_name(cell)} is off the board, which runs {span}", (cell,))
