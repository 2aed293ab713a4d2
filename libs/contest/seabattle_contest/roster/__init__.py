"""A class's list, as a teacher types it or as Moodle, Canvas, Google Forms or GitHub Classroom export it."""

from .columns import Columns
from .reading import ROSTER_BOTS, Roster, parse_roster, roster_in

__all__ = ["ROSTER_BOTS", "Columns", "Roster", "parse_roster", "roster_in"]
