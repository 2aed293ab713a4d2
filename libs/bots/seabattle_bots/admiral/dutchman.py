"""Where a ship that moves may be. Its outline is unknown, so a sample of outlines stands for all."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from random import Random

import msgspec
import numpy as np

from seabattle_engine import Cell, Ruleset, random_fleet
from seabattle_engine.masks import bit, mask_of
from seabattle_engine.shapes import anchors
from seabattle_sdk import Shot

from .positions import Array, rows_of

_OUTLINES, _AT_ONCE = 400, 40
_NEAR = 2
# An owner hides it where chance would, or evenly over the board, or where chance seldom does. Each is a
# power of the chance of a cell, with the share of owners who hide so.
_POWERS, _SHARES = np.array([1, 0, -1]), np.array([0.9, 0.07, 0.03])
# Of the likeliest cell's chance. With no floor, the last style would draw the first shots to the corners.
_FLOOR = 0.25


@lru_cache(maxsize=8)
def _outlines(text: bytes) -> list[tuple[list[Cell], int]]:
    """Each has its decks in the order in which they are lost, and every place for its corner."""
    rules, random, outlines = msgspec.json.decode(text, type=Ruleset), Random(0), []
    for _ in range(_OUTLINES):
        (ship,) = random_fleet(rules, random)
        left, top = map(min, zip(*ship, strict=True))
        decks = random.sample([(x - left, y - top) for x, y in ship], len(ship))
        outlines.append((decks, anchors(mask_of(decks), rules.zone_mask(rules.fleet[0].zone))))
    return outlines


def chances_afloat(rules: Ruleset, shots: Sequence[Shot], random: Random) -> Array:
    """For each cell, in proportion to the chance of a deck. A ship that is hit stays, or goes anywhere."""
    hits = [shot.cell for shot in shots if shot.result != "miss"]
    since = next((n for n, shot in enumerate(reversed(shots)) if shot.result != "miss"), len(shots))
    unfired = rules.board_mask ^ mask_of(shot.cell for shot in shots)
    unfired_then = unfired | mask_of(shot.cell for shot in shots[len(shots) - since :])
    # An owner who has stayed before, as far as hits close together show, is likely to stay again.
    stays = (0.3 + sum(max(abs(a - c), abs(b - d)) <= _NEAR for (a, b), (c, d) in pairwise(hits))) / max(
        len(hits), 1
    )
    masks, weights = [], []
    for decks, corners in random.sample(_outlines(msgspec.json.encode(rules)), _AT_ONCE):
        alive = decks[len(hits) :]
        could, can = (corners & anchors(mask_of(alive), free) for free in (unfired_then, unfired))
        masks += [can * bit(deck) for deck in alive]
        weights += [(1 - stays) / (could.bit_count() or 1)] * len(alive)
        if hits:
            stayed = can & bit(hits[-1]) // bit(decks[len(hits) - 1])
            masks.append(stayed * mask_of(alive))
            weights.append(stays)
    chances: Array = np.array(weights) @ rows_of(rules, masks)
    return chances


@lru_cache(maxsize=8)
def _first_chances(text: bytes) -> Array:
    rules, outlines = msgspec.json.decode(text, type=Ruleset), _outlines(text)
    shares = [1 / corners.bit_count() for decks, corners in outlines for _ in decks]
    masks = [corners * bit(deck) for decks, corners in outlines for deck in decks]
    chances: Array = np.array(shares) @ rows_of(rules, masks)
    return chances


def liking_from_shots(rules: Ruleset, shots: Sequence[Shot]) -> Array:
    """For each cell, how much likelier a deck is than by chance, given where this owner has been hit."""
    first = _first_chances(msgspec.json.encode(rules))
    likings = np.maximum(first / first.max(), _FLOOR) ** (_POWERS[:, None] - 1)
    styles = likings * first
    cells = [y * rules.width + x for (x, y), _, _ in shots]
    hit = np.array([shot.result != "miss" for shot in shots], bool)
    fired = styles[:, cells]
    left = styles.sum(axis=1, keepdims=True) - fired.cumsum(axis=1) + fired
    chance = np.clip((rules.decks - hit.cumsum() + hit) * fired / (left + 1e-9), 1e-4, 0.99)
    fit = np.log(np.where(hit, chance, 1 - chance)).sum(axis=1)
    belief = _SHARES * np.exp(fit - fit.max()) / (styles.sum(axis=1) - fired.sum(axis=1) + 1e-9)
    liking: Array = belief @ likings
    return liking
