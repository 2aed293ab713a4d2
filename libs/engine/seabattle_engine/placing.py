"""How an arena ends a game in which a side fails to place.

Both sides place at once, so whichever failure arrives first is a matter of chance. An arena therefore awaits
the other side, where `decide` would end the game at once.
"""

from collections.abc import Mapping

from .events import GameFinished, Reason
from .game import Game

# Where two sides fail in different ways, the game's reason is the one that comes first here.
FAILURES: tuple[Reason, ...] = ("illegal_commands", "crashed", "timeout", "resigned")


def has_struck_out(game: Game, seat: int) -> bool:
    return game.boards[seat].strikes >= game.setup.strikes


def ending_after(game: Game, failures: Mapping[int, Reason]) -> GameFinished | None:
    """`failures` has the seats that have lost in some way. None while the other must still be awaited."""
    if len(failures) == 2:
        return GameFinished(None, min(failures.values(), key=FAILURES.index))
    for seat, reason in failures.items():
        if game.boards[seat].placed or game.boards[1 - seat].placed:
            return GameFinished(1 - seat, reason)
    return None
