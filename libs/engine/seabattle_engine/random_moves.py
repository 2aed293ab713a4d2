"""A random legal command for any moment of any game."""

from random import Random

from .commands import Command, Fire, FireSalvo, MoveDutchman, PlaceFleet
from .decisions import OutOfTurnError
from .dutchman import legal_shifts
from .game import Game
from .masks import cells_of, random_cell
from .placement import random_fleet


def random_command(game: Game, seat: int, random: Random) -> Command:
    """Needs only what the seat itself may see."""
    rules = game.rules
    unfired = rules.board_mask ^ game.boards[1 - seat].fired
    match game.wants(seat):
        case "fire":
            return Fire(random_cell(unfired, random))
        case "fire_salvo":
            return FireSalvo(tuple(random.sample(cells_of(unfired), game.salvo_size(seat))))
        case "place_fleet":
            return PlaceFleet(random_fleet(rules, random))
        case "move_dutchman":
            return MoveDutchman(random.choice(legal_shifts(rules, game.boards[seat])))
        case None:
            raise OutOfTurnError(f"the game awaits nothing from seat {seat}")
