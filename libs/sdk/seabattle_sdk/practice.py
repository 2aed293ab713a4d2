"""Games in memory, for a bot's own unit tests."""

from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from seabattle_engine import Board, Event, Ruleset, attempt, evolve, new_game, ruleset, seen_by
from seabattle_engine.game import Sinking
from seabattle_engine.masks import cells_of, joined_parts, mask_of

from .bot import Bot, new_bot, think
from .brains import derived_seed
from .view import View


@dataclass(frozen=True)
class Result:
    won: bool | None  # None for a draw.
    shots: int
    view: View  # The bot's last.


def play(
    bot: Callable[[], Bot],
    opponent: Callable[[], Bot] = Bot,
    *,
    rules: str | Ruleset = "traditional",
    seed: int = 0,
) -> Result:
    """One game with no clock. A bot's exception goes on up, and an illegal move raises `Fault`."""
    game = new_game(ruleset(rules) if isinstance(rules, str) else rules, first=seed % 2)
    seeds = derived_seed(seed, 0), derived_seed(seed, 1)
    players, known = (new_bot(bot, seeds[0]), new_bot(opponent, seeds[1])), [game, game]
    told: tuple[list[Event], list[Event]] = [game.setup], [game.setup]
    revealed: tuple[list[Event], list[Event]] = [], []
    while not game.outcome:
        seat = 0 if game.wants(0) else 1
        command = think(players[seat], View(known[seat], seat, told[seat]), seeds[seat], len(told[seat]))
        for event in attempt(game, seat, command):
            game = evolve(game, event)
            for viewer in (0, 1):
                told[viewer].append(seen_by(event, viewer))
                known[viewer] = evolve(known[viewer], told[viewer][-1])
            if told[1 - seat][-1] != event:
                revealed[1 - seat].append(event)
    views = [View(known[seat], seat, told[seat], revealed=revealed[seat]) for seat in (0, 1)]
    for player, view in zip(players, views, strict=True):
        player.game_over(view)
    return Result(views[0].won, game.boards[1].fired.bit_count(), views[0])


def view_of(enemy: str, *, rules: str | Ruleset = "traditional") -> View:
    """A view from a drawing of the enemy's board, in `.`, `o`, `x` and `#`. What is left out is `.`."""
    game = new_game(ruleset(rules) if isinstance(rules, str) else rules)
    marks = {(x, y): mark for y, row in enumerate(enemy.split()) for x, mark in enumerate(row)}
    if any(
        mark not in ".ox#?" or x >= game.rules.width or y >= game.rules.height
        for (x, y), mark in marks.items()
    ):
        raise ValueError(f"draw at most {game.rules.width}×{game.rules.height} cells, with . o x # and ?")
    fired, hit, sunk = (
        mask_of(cell for cell in marks if marks[cell] in some) for some in ("ox#?", "x#", "#")
    )
    sinkings = tuple(
        Sinking(cells_of(unit)[0], unit.bit_count()) for unit in joined_parts(sunk, corners=False)
    )
    board = Board(placed=True, fired=fired, hit=hit, damage=hit.bit_count(), sinkings=sinkings)
    return View(replace(game, boards=(Board(placed=True), board)), 0)
