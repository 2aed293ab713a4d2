"""Fleet files: a drawn grid, a list of units, or JSON."""

from .reading import letters_of, parse_fleet

__all__ = ["letters_of", "parse_fleet"]
