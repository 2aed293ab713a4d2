"""Who may see what, and how a board looks to them."""

from functools import lru_cache

from msgspec.structs import replace

from .events import CommandRejected, DutchmanMoved, Event, FleetPlaced
from .game import Board, Sinking
from .masks import cells_of, joined_part, mask_of
from .rules import Ruleset


def may_see_secret(owner: int, viewer: int | None, *, over: bool) -> bool:
    """The one rule of secrecy. `viewer` is a seat, or None for a spectator."""
    return over or viewer == owner


def seen_by(event: Event, viewer: int | None, *, over: bool = False) -> Event:
    if isinstance(event, (FleetPlaced, DutchmanMoved, CommandRejected)):
        return event if may_see_secret(event.seat, viewer, over=over) else replace(event, secret=None)
    return event


def wrecks(rules: Ruleset, board: Board) -> int:
    """The cells known to be of sunk units. Where units may touch or move, only the sinking shots are."""
    traceable = rules.touching == "never" and not rules.movable
    if rules.shots > 1:
        return sum(unit for unit in board.units if not unit & board.afloat) if traceable else 0
    return _wrecks(board.sinkings, board.hit if traceable else 0)


@lru_cache(maxsize=1024)  # Bots ask at every move, and most moves change neither.
def _wrecks(sinkings: tuple[Sinking, ...], hit: int) -> int:
    return joined_part(mask_of([sinking.cell for sinking in sinkings]), hit, corners=True)


def board_marks(rules: Ruleset, board: Board) -> dict[str, int]:
    """The cells of each mark. Where a cell has several, the last one shows."""
    salvo = rules.shots > 1
    return {
        "?" if salvo and not board.units else "o": board.fired,
        "x": sum(board.units) & board.fired if salvo else board.hit,
        "#": wrecks(rules, board),
        "S": board.afloat,
    }


def board_rows(rules: Ruleset, board: Board) -> list[str]:
    """`.` not fired at, `o` miss, `x` hit, `#` sunk, `?` fired at in a salvo, `S` an unhurt deck."""
    rows = [["."] * rules.width for _ in range(rules.height)]
    for mark, mask in board_marks(rules, board).items():
        for x, y in cells_of(mask):
            rows[y][x] = mark
    return ["".join(row) for row in rows]
