"""Fleet files: a drawn grid, a list of units, or JSON."""

from .reading import check_file, parse_fleet, read_fleet

__all__ = ["check_file", "parse_fleet", "read_fleet"]
