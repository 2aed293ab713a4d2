"""The rules of Sea Battle, with no I/O, clock or randomness of their own."""

from .cells import CYRILLIC, LATIN, Cell, Shift, UnreadableError, cell_name, parse_cell
from .commands import Command, Fire, FireSalvo, MoveDutchman, PlaceFleet, Resign, Want
from .decisions import OutOfTurnError, attempt, decide, reject, time_out
from .dutchman import legal_shifts
from .events import (
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    GameFinished,
    GameStarted,
    Reason,
    SalvoFired,
    ShotFired,
)
from .faults import Fault
from .fleet import Fleet, check_fleet
from .game import Board, Game, Salvo, new_game, start
from .placement import random_fleet
from .presets import PRESETS, VARIANTS
from .random_moves import random_command
from .rules import RulesError, Ruleset, Squadron
from .ruleset_parser import ruleset, ruleset_from_toml
from .transitions import evolve
from .visibility import board_rows, may_see_secret, seen_by

__all__ = [
    "CYRILLIC",
    "LATIN",
    "PRESETS",
    "VARIANTS",
    "Board",
    "Cell",
    "Command",
    "CommandRejected",
    "DutchmanMoved",
    "Event",
    "Fault",
    "Fire",
    "FireSalvo",
    "Fleet",
    "FleetPlaced",
    "Game",
    "GameFinished",
    "GameStarted",
    "MoveDutchman",
    "OutOfTurnError",
    "PlaceFleet",
    "Reason",
    "Resign",
    "RulesError",
    "Ruleset",
    "Salvo",
    "SalvoFired",
    "Shift",
    "ShotFired",
    "Squadron",
    "UnreadableError",
    "Want",
    "attempt",
    "board_rows",
    "cell_name",
    "check_fleet",
    "decide",
    "evolve",
    "legal_shifts",
    "may_see_secret",
    "new_game",
    "parse_cell",
    "random_command",
    "random_fleet",
    "reject",
    "ruleset",
    "ruleset_from_toml",
    "seen_by",
    "start",
    "time_out",
]
