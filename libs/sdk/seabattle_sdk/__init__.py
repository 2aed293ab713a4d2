"""What a bot's author imports. Subclass `Bot`, and write `fire`."""

from seabattle_engine import Cell, Fault, Fleet, Ruleset, Shift

from .bot import Bot
from .practice import Result, play, view_of
from .remote import run
from .view import Shot, View

__all__ = [
    "Bot",
    "Cell",
    "Fault",
    "Fleet",
    "Result",
    "Ruleset",
    "Shift",
    "Shot",
    "View",
    "play",
    "run",
    "view_of",
]
