"""Proofs that a cell can hold no ship, from what the shooter knew. A chance of zero is no such proof.

Each rule strikes out only what no legal fleet has. Together they miss some of what a full search would find.
"""

from collections import Counter

import numpy as np

from seabattle_bots.admiral.damage import Answers, damage_of
from seabattle_bots.admiral.positions import Array, PositionTable, flags_of, rows_of
from seabattle_bots.hunter import positions
from seabattle_engine import Board, Cell, Ruleset, Squadron
from seabattle_engine.fleet import berth
from seabattle_engine.masks import bit, joined_part, mask_of
from seabattle_engine.shapes import all_forms
from seabattle_engine.visibility import wrecks

_SALVO_ROUNDS = 3


def open_after_shots(table: PositionTable, board: Board, answers: Answers) -> Array:
    """For each cell, whether a unit may lie there, after single shots."""
    damage, possible = damage_of(table, answers)
    places = possible.nonzero()[0]
    places = places[_within_decks_left(table, board, places)]
    maybe_wreck = _covered(table, np.concatenate([places[:0], *damage.unsure]))
    # A hit that is no wreck's has some unit afloat on it, and all the others must fit beside that one.
    for hit in damage.unexplained[~maybe_wreck[damage.unexplained]]:
        is_owner = table.covering[hit, places]
        owners = places[is_owner]
        rivals = (table.kind[owners][:, None] == table.kind[places]) & (
            damage.afloat[table.kind[places]] == 1
        )
        places = places[is_owner | ~(rivals | (table.clashes(owners, places) > 0)).all(axis=0)]
    return _covered(table, places)


def open_after_salvos(table: PositionTable, board: Board) -> Array:
    """For each cell, whether a unit may lie there, after salvos."""
    counts = np.array([salvo.hits for salvo in board.salvos] or [0])[:, None]
    aimed = rows_of(table.rules, [mask_of(salvo.cells) for salvo in board.salvos] or [0])
    places = np.flatnonzero((aimed @ table.decks.T <= counts).all(axis=0))
    places = places[_within_decks_left(table, board, places)]
    # The water around a unit must leave each salvo enough cells for its hits.
    for _ in range(_SALVO_ROUNDS):
        candidates = aimed * _covered(table, places)
        cleared = candidates @ (table.berths[places] - table.decks[places]).T
        places = places[(candidates.sum(axis=1, keepdims=True) - cleared >= counts).all(axis=0)]
    return _covered(table, places)


def _within_decks_left(table: PositionTable, board: Board, places: Array) -> Array:
    left = table.rules.decks - board.damage
    fits: Array = table.size[places] <= left
    fits[~fits] = table.decks[places[~fits]] @ ~flags_of(table.rules, board.fired) <= left
    return fits


def _covered(table: PositionTable, places: Array) -> Array:
    return per_cell(table, places, 1) > 0


def per_cell(table: PositionTable, places: Array, values: Array | float) -> Array:
    """For each cell, the sum of the values of those positions that cover it."""
    spread = np.zeros(len(table.kind), np.float32)  # Quicker than to copy the table's rows.
    spread[places] = values
    sums: Array = spread @ table.decks
    return sums


def is_open(rules: Ruleset, board: Board, cell: Cell) -> bool:
    """Whether a unit may lie on one cell. It proves less than the two above, and needs no table."""
    target = bit(cell)
    afloat = Counter[tuple[str, int]]()
    squadrons = {(one.zone, one.size): one for one in rules.fleet if rules.zone_mask(one.zone) & target}
    if not squadrons or (rules.movable and board.damage):  # A ship that was hit may have gone anywhere.
        return bool(squadrons)
    for one in rules.fleet:
        afloat[one.zone, one.size] += one.count
    zone = next(iter(squadrons))[0]
    within = rules.zone_mask(zone)
    afloat.subtract((zone, size) for last, size in board.sinkings if bit(last) & within)
    if rules.shots > 1:
        within &= ~mask_of(one for salvo in board.salvos if not salvo.hits for one in salvo.cells)
    else:
        within &= ~(board.fired ^ board.hit) & ~berth(wrecks(rules, board), rules.touching)
    return any(
        _fits(rules, one, within, board.hit, target) for kind, one in squadrons.items() if afloat[kind]
    )


def _fits(rules: Ruleset, squadron: Squadron, within: int, hit: int, target: int) -> bool:
    if not target & within:
        return False
    if all_forms(squadron.shape, squadron.size) is None:
        return joined_part(target, within, corners=squadron.shape == "dutchman").bit_count() >= squadron.size
    return any(not berth(unit, rules.touching) & hit & ~unit for unit in positions(squadron, within, target))
