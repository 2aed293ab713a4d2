"""Fleets as people and their programs write them."""

from .reading import letters_of, parse_fleet
from .several import fleet_text, parse_fleets

__all__ = ["fleet_text", "letters_of", "parse_fleet", "parse_fleets"]
