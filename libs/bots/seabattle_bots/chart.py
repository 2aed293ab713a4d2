"""What follows for certain from the answers to single shots."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from seabattle_engine import Board, Ruleset, Squadron
from seabattle_engine.fleet import berth
from seabattle_engine.masks import bit, cells_of
from seabattle_engine.rules import Shape
from seabattle_engine.shapes import all_forms, anchors
from seabattle_engine.visibility import wrecks


class Chart(NamedTuple):
    wounded: int  # Hits that may belong to a unit still afloat.
    barred: int  # Cells that no unit afloat can have, misses aside.
    afloat: tuple[Squadron, ...]  # One for each unit.


def positions(squadron: Squadron, within: int, through: int) -> Iterator[int]:
    """Each way that a unit can lie in `within` and cover the one cell `through`."""
    length = through.bit_length()
    for form, deck in _decks_of_forms(squadron.shape, squadron.size):
        if deck <= length and (unit := form << length - deck) & within == unit:
            yield unit


@cache
def _decks_of_forms(shape: Shape, size: int) -> list[tuple[int, int]]:
    """Each form, once with the bit length of each of its cells."""
    return [
        (form, bit(cell).bit_length()) for form in all_forms(shape, size) or () for cell in cells_of(form)
    ]


def room_for(squadron: Squadron, within: int) -> int:
    """The cells that a unit can cover if it lies in `within`."""
    forms = all_forms(squadron.shape, squadron.size)
    if forms is None or squadron.size == 1:
        return within
    room = 0
    for form in forms:
        fitting = anchors(form, within)
        while form:
            room |= fitting << (form.bit_length() - 1)
            form ^= 1 << (form.bit_length() - 1)
    return room


def chart_of(rules: Ruleset, board: Board) -> Chart:
    afloat = [squadron for squadron in rules.fleet for _ in range(squadron.count)]
    sunk = wrecks(rules, board)
    for cell, size in board.sinkings:
        last = bit(cell)
        squadron = next(unit for unit in afloat if unit.size == size and rules.zone_mask(unit.zone) & last)
        afloat.remove(squadron)
        if rules.touching != "never":
            # Where units touch, only the cells that every possible wreck shares are known to be its own.
            shared = -1
            for unit in positions(squadron, board.hit & ~sunk | last, last):
                shared &= unit
            sunk |= max(shared, 0)
    if board.damage == sum(size for _, size in board.sinkings):
        sunk = board.hit
    return Chart(board.hit & ~sunk, berth(sunk, rules.touching), tuple(afloat))
