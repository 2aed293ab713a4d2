"""Where a ship that moves may be. Its outline is unknown, so a sample of outlines stands for all."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np

from seabattle_engine import Event, Ruleset, ShotFired, random_fleet
from seabattle_engine.masks import mask_of
from seabattle_engine.shapes import anchors

from .positions import Array, rows_of

_OUTLINES, _AT_ONCE = 400, 40
_NEAR = 2
# An owner hides it where chance would, or evenly over the board, or where chance seldom does. Each is a
# power of the chance of a cell, with the share of owners who hide so.
_POWERS, _SHARES = np.array([1, 0, -1]), np.array([0.9, 0.07, 0.03])
# Of the likeliest cell's chance. With no floor, the last style would draw the first shots to the corners.
_FLOOR = 0.25


class Trail(NamedTuple):
    """One seat's shots, in order."""

    cells: Array
    hit: Array


class _Outlines(NamedTuple):
    decks: Array  # How many cells after its corner each deck comes, in the order in which they are lost.
    corners: Array  # For each cell, whether its corner can stand there.


def trail_of(rules: Ruleset, events: Sequence[Event], seat: int) -> Trail:
    shots, width = [one for one in events if type(one) is ShotFired and one.seat == seat], rules.width
    cells = np.array([one.cell[1] * width + one.cell[0] for one in shots], int)
    return Trail(cells, np.array([one.result != "miss" for one in shots], bool))


@lru_cache(maxsize=8)
def _outlines(text: bytes) -> _Outlines:
    rules, random, steps, corners = msgspec.json.decode(text, type=Ruleset), Random(0), [], []
    for _ in range(_OUTLINES):
        (ship,) = random_fleet(rules, random)
        left, top = map(min, zip(*ship, strict=True))
        decks = random.sample([(x - left, y - top) for x, y in ship], len(ship))
        steps.append([y * rules.width + x for x, y in decks])
        corners.append(anchors(mask_of(decks), rules.zone_mask(rules.fleet[0].zone)))
    return _Outlines(np.array(steps), rows_of(rules, corners) > 0)


def _slid(flags: Array) -> Array:
    """Each row in every shift: `[row, n + step, cell]` is `flags[row, cell + step]`, for n cells."""
    rows, cells = flags.shape
    padded = np.zeros((rows, 3 * cells), np.uint8)
    padded[:, cells : 2 * cells] = flags
    return np.ndarray((rows, 2 * cells, cells), np.uint8, padded, strides=(3 * cells, 1, 1))


def _cover(decks: Array, corners: Array) -> Array:
    """For each outline and cell, how many of these corners put one of these decks on it."""
    shifted = _slid(corners)[np.arange(len(decks)), corners.shape[1] - decks.T]
    cover: Array = shifted.sum(axis=0, dtype=np.min_scalar_type(len(shifted)))
    return cover


def chances_afloat(rules: Ruleset, trail: Trail, random: Random) -> Array:
    """For each cell, in proportion to the chance of a deck. A ship that is hit stays, or goes anywhere."""
    hits, size = trail.cells[trail.hit].tolist(), rules.width * rules.height
    # At the latest hit, and now.
    unfired = np.ones((2, size), bool)
    unfired[0, trail.cells[: trail.hit.nonzero()[0].max(initial=-1) + 1]] = unfired[1, trail.cells] = False
    # An owner who has stayed before, as far as hits close together show, is likely to stay again.
    steps = pairwise(divmod(cell, rules.width) for cell in hits)
    stays = (0.3 + sum(max(abs(a - c), abs(b - d)) <= _NEAR for (a, b), (c, d) in steps)) / max(len(hits), 1)
    sample = random.sample(range(_OUTLINES), _AT_ONCE)
    decks, corners = (part.take(sample, 0) for part in _outlines(msgspec.json.encode(rules)))
    alive = decks[:, len(hits) :]
    could, can = np.bitwise_and.reduce(_slid(unfired)[:, size + alive.T], 1) & corners
    chances: Array = ((1 - stays) / np.maximum(could.sum(axis=1), 1)) @ _cover(alive, can)
    if hits:
        corner = hits[-1] - decks[:, len(hits) - 1]
        stayed = (corner >= 0) & (can[np.arange(_AT_ONCE), corner] > 0)
        chances += stays * np.bincount((corner[:, None] + alive)[stayed].ravel(), minlength=size)
    return chances


@lru_cache(maxsize=8)
def _styles(text: bytes) -> tuple[Array, Array]:
    """For each style and cell: its liking, and its chance of a deck before any shot."""
    decks, corners = _outlines(text)
    first = (1 / corners.sum(axis=1)) @ _cover(decks, corners)
    likings = np.maximum(first / first.max(), _FLOOR) ** (_POWERS[:, None] - 1)
    return likings, likings * first


def liking_from_shots(rules: Ruleset, trail: Trail) -> Array:
    """For each cell, how much likelier a deck is than by chance, given where this owner has been hit."""
    (likings, styles), (cells, hit) = _styles(msgspec.json.encode(rules)), trail
    fired = styles[:, cells]
    left = styles.sum(axis=1, keepdims=True) - fired.cumsum(axis=1) + fired
    chance = np.clip((rules.decks - hit.cumsum() + hit) * fired / (left + 1e-9), 1e-4, 0.99)
    fit = np.log(np.where(hit, chance, 1 - chance)).sum(axis=1)
    belief = _SHARES * np.exp(fit - fit.max()) / (styles.sum(axis=1) - fired.sum(axis=1) + 1e-9)
    liking: Array = belief @ likings
    return liking
