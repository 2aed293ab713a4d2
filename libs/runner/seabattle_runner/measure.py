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
from seabattle_sdk.brains import Brain

from .sparring import Sparring


class BoardResult(NamedTuple):
    shots: int  # Every cell of the board, if the bot failed.
    failure: str | None
    answers: int
    thinking_seconds: float
    slowest_seconds: float


async def clear(
    brain: Brain, game_id: str, rules: Ruleset, fleet: Fleet, move_ms: int, random: Random
) -> BoardResult:
    """`random` moves the target's Dutchman. The rules must set no `rounds`."""
    sparring = Sparring(game_id, GameStarted(rules, ("bot", "target"), 0, move_ms, None, 3), brain)
    stream, times = sparring.stream, []
    sparring.move(PlaceFleet(fleet))
    while not stream.game.outcome:
        if want := stream.game.wants(0):
            began = time.perf_counter()
            await sparring.let_bot_move()
            times += [time.perf_counter() - began] * (want != "place_fleet")
        else:
            sparring.move(_harmless(stream.game, random))
    board = stream.game.boards[1]
    shots = rules.width * rules.height if board.afloat else board.fired.bit_count()
    return BoardResult(
        shots,
        stream.game.outcome.reason if board.afloat else None,
        len(times),
        sum(times),
        max(times, default=0),
    )


def _harmless(game: Game, random: Random) -> Command:
    """Decks come last, and the bot fires first, so the target never finishes before it."""
    board = game.boards[0]
    water = game.rules.board_mask & ~board.fired & ~board.afloat
    match game.wants(1):
        case "fire":
            left = water or board.afloat
            return Fire(cells_of(left & -left)[0])
        case "fire_salvo":
            return FireSalvo(tuple(cells_of(water) + cells_of(board.afloat))[: game.salvo_size(1)])
    return random_command(game, 1, random)
