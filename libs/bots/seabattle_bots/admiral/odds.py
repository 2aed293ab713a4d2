"""Where the enemy's units are, given the answers to single shots.

Every way to explain the hits and sinkings is listed, and weighed by the room that it leaves the rest.
"""

from typing import NamedTuple

import numpy as np

from seabattle_engine.masks import bit
from seabattle_sdk import View

from .crowding import Crowding
from .positions import Array, PositionTable, rows_of
from .styles import liking_of

_ROUNDS = 4
_MOST_EXPLANATIONS = 1500


class Odds(NamedTuple):
    positions: Array
    chance: Array  # That a unit still afloat lies there.
    wounded: Array


def odds_of(table: PositionTable, view: View, liking: Array | None = None) -> Odds | None:
    """None if the likeliest explanations all come to nothing.

    `liking` weighs each position, for a rival whose way of hiding is known. Otherwise that is inferred.
    """
    board = view.state.boards[1 - view.seat]
    hit, missed = rows_of(table.rules, [board.hit, board.fired ^ board.hit])
    hits = table.decks @ hit
    # Where units may not touch, a hit beside a position rules it out too.
    possible = (table.decks @ missed == 0) & (table.berths @ hit == hits)
    afloat, wrecks = _wrecks(table, view, possible)
    positions = np.flatnonzero(possible & (hits < table.size) & (afloat[table.kind] > 0))
    kind, wounded = table.kind[positions], hits[positions] > 0

    if liking is None:
        sunk = tuple(int(ways[0]) for ways in wrecks if len(ways))
        liking = liking_of(table, sunk, possible & (hits < table.size), afloat)
    liking = liking[positions]

    crowding = Crowding(table, positions, ~wounded, afloat)
    for _ in range(_ROUNDS):
        crowding.refine(crowding.room() * liking)
    room = crowding.room() * liking
    # Against the weight that a unit has while it is unhurt. One that can be nowhere else must be at a hit.
    share = room / (np.bincount(kind, room * ~wounded, len(afloat)) + 1e-9)[kind]
    explained = _explain(table, np.flatnonzero(hit), wrecks, positions[wounded], share[wounded], afloat)
    if explained is None:
        return None
    unhurt = np.maximum(afloat - np.bincount(kind[wounded], explained, len(afloat)), 0)
    if wounded.any():
        share = share * np.maximum(1 - explained @ table.clashes(positions[wounded], positions), 1e-6)
    chance = share * (unhurt / (np.bincount(kind, share * ~wounded, len(afloat)) + 1e-30))[kind]
    chance[wounded] = explained
    return Odds(positions, chance, wounded)


def _wrecks(table: PositionTable, view: View, possible: Array) -> tuple[Array, list[Array]]:
    """The units afloat of each kind, and the positions that each sunk one may have."""
    rules, board = table.rules, view.state.boards[1 - view.seat]
    afloat, later, hit_by_then = table.units.copy(), 0, {}
    for shot in reversed(view.shots):
        hit_by_then[shot.cell] = board.hit & ~later
        later |= bit(shot.cell)
    wrecks = []
    for cell, size in board.sinkings:
        kind = next(
            n
            for n, (zone, decks) in enumerate(table.kinds)
            if decks == size and rules.zone_mask(zone) & bit(cell)
        )
        afloat[kind] -= 1
        through = np.flatnonzero(
            possible & (table.kind == kind) & (table.decks[:, cell[1] * rules.width + cell[0]] > 0)
        )
        if len(through) > 1:
            through = through[
                table.decks[through] @ rows_of(rules, [hit_by_then.get(cell, board.hit)])[0] == size
            ]
        wrecks.append(through)
    return afloat, wrecks


def _explain(
    table: PositionTable, hits: Array, wrecks: list[Array], hurt: Array, share: Array, afloat: Array
) -> Array | None:
    """The chance of each `hurt` position, over the sets of units that cover every hit without a clash."""
    if not len(hurt):
        return share
    parts = np.concatenate([hurt, *wrecks])
    covers, fits = table.decks[np.ix_(parts, hits)] > 0, table.clashes(parts, parts) == 0
    # A row for each explanation so far.
    taken, weight = np.zeros((1, len(parts)), bool), np.ones(1)
    allowed, covered, spare = ~taken, np.zeros((1, len(hits)), bool), afloat[None, :]
    kinds = table.kind[parts][:, None] == np.arange(len(afloat))
    is_hurt = np.arange(len(parts)) < len(hurt)
    owner = np.repeat(np.arange(-1, len(wrecks)), [len(hurt), *map(len, wrecks)])

    for step in range(len(wrecks) + len(hits)):
        if step < len(wrecks):
            done, gain = np.zeros(len(weight), bool), allowed * (owner == step)
        elif (done := covered[:, step - len(wrecks)]).all():
            continue
        else:
            gain = (allowed & covers[:, step - len(wrecks)] & ~done[:, None])[:, is_hurt]
            gain = gain * share * spare[:, table.kind[hurt]]
        rows, added = np.nonzero(gain)
        weights = np.concatenate([weight[done], weight[rows] * gain[rows, added]])
        if not len(weights):
            return None
        rows, added = (
            np.concatenate([np.flatnonzero(done), rows]),
            np.concatenate([np.full(done.sum(), -1), added]),
        )
        best = np.argsort(-weights, kind="stable")[:_MOST_EXPLANATIONS]
        rows, added, weight = rows[best], added[best], weights[best] / weights[best[0]]
        grows = (added >= 0)[:, None]
        taken = taken[rows] | (added[:, None] == np.arange(len(parts)))
        allowed = allowed[rows] & (fits[added] | ~grows)
        covered = covered[rows] | (covers[added] & grows)
        spare = spare[rows] - (kinds[added] & grows & (step >= len(wrecks)))
    chance: Array = weight @ taken[:, is_hurt] / weight.sum()
    return chance
