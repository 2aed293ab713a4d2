"""One bot clears one board, against a target that keeps out of its way."""

import time
from random import Random
from typing import NamedTuple

from seabattle_engine import (
    Command,
    Fire,
    FireSalvo,
    Fleet,
    Game,
    GameStarted,
    PlaceFleet,
    Ruleset,
    random_command,
)
from seabattle_engine.masks import cells_of
from seabattle_errors import CommandError
from seabattle_sdk.brains import Brain

from ..sparring import Sparring


class HidingError(CommandError):
    """The bot whose fleets are wanted has failed. The text is the reason for which it lost."""


class BoardResult(NamedTuple):
    shots: int  # Every cell of the board, if the bot failed.
    failure: str | None
    answers: int
    thinking_seconds: float
    slowest_seconds: float
    fleet: Fleet  # As it was placed.


async def clear(
    brain: Brain, game_id: str, rules: Ruleset, target: Fleet | Brain, move_ms: int, random: Random
) -> BoardResult:
    """Have a bot clear one board.

    A `target` that is a bot places the fleet and moves its Dutchman. Otherwise `random` moves that.

    The rules must set no `rounds`.
    """
    setup, hider = (
        GameStarted(rules, ("bot", "target"), 0, move_ms, None, 3),
        None if isinstance(target, tuple) else target,
    )
    sparring = Sparring(game_id, setup, brain, hider)
    stream, times, fleet = sparring.stream, [], await _placed(sparring, target)
    while not stream.game.outcome:
        if want := stream.game.wants(0):
            began = time.perf_counter()
            await sparring.let_bot_move()
            times += [time.perf_counter() - began] * (want != "place_fleet")
        elif hider and stream.game.wants(1) == "move_dutchman":
            await _let_hider_move(sparring)
        else:
            sparring.move(_harmless(stream.game, random))
    board = stream.game.boards[1]
    shots = rules.width * rules.height if board.afloat else board.fired.bit_count()
    failure = stream.game.outcome.reason if board.afloat else None
    return BoardResult(shots, failure, len(times), sum(times), max(times, default=0), fleet)


async def _placed(sparring: Sparring, target: Fleet | Brain) -> Fleet:
    if isinstance(target, tuple):
        sparring.move(PlaceFleet(target))
    while sparring.stream.game.wants(1) == "place_fleet":
        await _let_hider_move(sparring)
    return tuple(tuple(cells_of(unit)) for unit in sparring.stream.game.boards[1].units)


async def _let_hider_move(sparring: Sparring) -> None:
    await sparring.let_bot_move(1)
    if outcome := sparring.stream.game.outcome:
        raise HidingError(outcome.reason)


def _harmless(game: Game, random: Random) -> Command:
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
