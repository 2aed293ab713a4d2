"""Which positions the answers to single shots leave possible. Most miss, so the hits' part is cached."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from seabattle_engine import Cell, ShotFired
from seabattle_engine.fleet import berth
from seabattle_engine.game import Sinking
from seabattle_engine.masks import bit, joined_part, mask_of
from seabattle_sdk import View

from .positions import Array, PositionTable, flags_of


class Answers(NamedTuple):
    """All that single shots have told."""

    missed: int
    hit: int
    sinkings: tuple[Sinking, ...]
    order: tuple[Cell, ...]  # Of the hits, as far as it is known.


class Damage(NamedTuple):
    afloat: Array  # The units of each kind.
    possible: Array  # For each position: whether one of those units can lie there.
    wounded: Array  # For each position: whether it has a hit.
    sunk: tuple[int, ...]  # A position for each wreck.
    unsure: list[Array]  # The positions that a wreck may have, for each whose own is not known.
    unexplained: Array  # The cells that were hit, but for those of the known wrecks.


def answers_in(view: View) -> Answers:
    board, order = view.state.boards[1 - view.seat], []
    if view.rules.touching != "never":  # Otherwise the order says nothing of whose each hit is.
        shots = [event for event in view.events if type(event) is ShotFired and event.result != "miss"]
        order = [shot.cell for shot in shots if shot.seat == view.seat]
    return Answers(board.fired ^ board.hit, board.hit, board.sinkings, tuple(order))


def earlier(answers: Answers, view: View, every: int) -> Answers:
    """The answers up to the latest sinking, and those after it in whole lots of `every`."""
    recent = []
    for event in reversed(view.events):
        if type(event) is ShotFired and event.seat == view.seat:
            if event.result == "sunk":
                break
            recent.append(event.cell)
    later = mask_of(recent[: len(recent) % every])
    order = answers.order[: len(answers.order) - (answers.hit & later).bit_count()]
    return Answers(answers.missed & ~later, answers.hit & ~later, answers.sinkings, order)


def damage_of(table: PositionTable, answers: Answers) -> tuple[Damage, Array]:
    """What the hits say, and for each position whether the misses too leave it possible."""
    damage = _damage(table, answers.hit, answers.sinkings, answers.order)
    return damage, damage.possible & ~_any(table.covering, flags_of(table.rules, answers.missed))


def _any(by_cell: Array, cells: Array) -> Array:
    found: Array = np.logical_or.reduce(by_cell.compress(cells, 0))
    return found


# It holds the games that one process plays at once.
@lru_cache(maxsize=128)
def _damage(table: PositionTable, hit: int, sinkings: tuple[Sinking, ...], order: tuple[Cell, ...]) -> Damage:
    afloat, wrecks, known = table.units.copy(), [], 0
    for cell, size in sinkings:
        by_then = hit & ~mask_of(order[order.index(cell) + 1 :]) if cell in order else hit
        kind, ways = _wreck(table, cell, size, joined_part(bit(cell), by_then, corners=True))
        afloat[kind] -= 1
        wrecks.append(ways)
        known |= table.masks[ways[0]] if len(ways) == 1 else 0
    unexplained = flags_of(table.rules, hit & ~known).nonzero()[0]
    hits = table.covering[unexplained].sum(axis=0, dtype=np.uint8)
    clear = ~_any(table.bordering, flags_of(table.rules, known))
    # Where units may not touch, a hit beside a position rules it out too.
    beside = table.bordering[unexplained].sum(axis=0, dtype=np.uint8) > hits
    return Damage(
        afloat,
        clear & ~beside & (hits < table.size) & (afloat > 0).repeat(table.lengths),
        hits > 0,
        tuple(int(ways[0]) for ways in wrecks if len(ways)),
        [ways[clear[ways]] for ways in wrecks if len(ways) != 1],
        unexplained,
    )


@lru_cache(maxsize=1024)
def _wreck(table: PositionTable, cell: Cell, size: int, hit: int) -> tuple[int, Array]:
    """The kind of the unit that sank here, and its positions that are wholly hit, with no hit beside."""
    rules = table.rules
    kind = next(
        n
        for n, (zone, decks) in enumerate(table.kinds)
        if decks == size and rules.zone_mask(zone) & bit(cell)
    )
    through = (table.covering[cell[1] * rules.width + cell[0]] & (table.kind == kind)).nonzero()[0]
    masks = [table.masks[place] for place in through]
    return kind, through[[berth(mask, rules.touching) & hit == mask for mask in masks]]
