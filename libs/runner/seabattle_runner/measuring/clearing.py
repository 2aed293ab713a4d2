"""The game in which a bot clears a board, against a target that keeps out of its way.

The bot has seat 0, and the rules must set no `rounds`.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from seabattle_engine import Command, Fire, FireSalvo, Fleet, Game, GameStarted, Ruleset, random_command
from seabattle_engine.masks import cells_of


class Target(NamedTuple):
    game: str
    fleet: Fleet | None  # None if a bot is to hide it, and to move its Dutchman.
    seed: int  # For the moves of a Dutchman that no bot owns.


class BoardResult(NamedTuple):
    shots: int  # Every cell of the board, if the bot failed.
    failure: str | None
    answers: int
    thinking_seconds: float
    slowest_seconds: float
    fleet: Fleet  # As it was placed.


def setup_of(rules: Ruleset, move_ms: int) -> GameStarted:
    return GameStarted(rules, ("bot", "target"), 0, move_ms, None, 3)


def harmless_move(game: Game, random: Random) -> Command:
    """Choose a move for the target that ends nothing.

    Decks come last, and the bot fires first, so the target never finishes before it.
    """
    board = game.boards[0]
    water = game.rules.board_mask & ~board.fired & ~board.afloat
    match game.wants(1):
        case "fire":
            left = water or board.afloat
            return Fire(cells_of(left & -left)[0])
        case "fire_salvo":
            return FireSalvo(tuple(cells_of(water) + cells_of(board.afloat))[: game.salvo_size(1)])
    return random_command(game, 1, random)


def result_of(game: Game, fleet: Fleet, times: Sequence[float]) -> BoardResult:
    """Sum up a finished game. `times` are the seconds of the bot's answers, but for its placing."""
    assert game.outcome
    board, rules = game.boards[1], game.rules
    shots = rules.width * rules.height if board.afloat else board.fired.bit_count()
    failure = game.outcome.reason if board.afloat else None
    return BoardResult(shots, failure, len(times), sum(times), max(times, default=0), fleet)
