"""Marks that keep apart the names of tests which share a process's servers."""

from itertools import count

_numbers = count()


def new_mark():
    """It is counted, since a random one can come twice, spell a word, or read as a number such as 12e345."""
    return f"0z{next(_numbers):04}"
