"""The projections: tables that are made from the log, for the questions that it answers slowly."""

from typing import Any

from .base import Projection
from .games import Games
from .records import Records
from .tournaments import Tournaments

PROJECTIONS: tuple[type[Projection[Any]], ...] = (Games, Records, Tournaments)
FOR_LISTS = (Games, Tournaments)  # These read no moves.
