"""Compares every hand-in with every other, through an index of their runs.

A hand-in's own code is what is left without the starters and what is common. A pair's share is how much of
one bot's own code is in the other, whichever way round that is more. So junk that pads a copy hides nothing.
"""

from collections.abc import Iterator, Sequence
from heapq import nlargest

import numpy as np

from .common import common_runs
from .entries import Entry, may_pair
from .findings import Findings, Match, Why
from .given import free_to_use
from .passages import passages_of
from .prints import RUN, Hashes, Places, Print, among, print_of
from .sources import Allowance, Sources

# A pair shares this much of either's own tokens, and so many more. So a short bot must match nearly whole.
_SHARE, _MORE_TOKENS = 0.45, 25
_FEWEST_TOKENS = _MORE_TOKENS / (1 - _SHARE)
_MOST_PAIRS = 1000


def compare(entries: Sequence[Entry], sources: Sequence[Sources], allowance: Allowance) -> Findings:
    prints = [
        print_of(one, allowance if entry.contest else Allowance())
        for entry, one in zip(entries, sources, strict=True)
    ]
    free = print_of(free_to_use(), Allowance()).runs
    left_out = np.union1d(free, common_runs(entries, prints))
    index, best = _Index(prints, left_out), dict[frozenset[tuple[str, str]], tuple[float, int, int]]()
    for place, entry in enumerate(entries):
        for other, share in index.holders_of(prints[place]):
            if may_pair(entry, entries[other]):
                one, two = sorted((place, other), key=lambda at: _turn(entries[at]))
                # Of two accounts' versions that are equally alike, the earliest say most of who was first.
                owners, found = frozenset((entry.owner, entries[other].owner)), (share, -one, -two)
                best[owners] = max(found, best.get(owners, found))
    matches = [
        Match(-one, -two, share, passages_of(prints[-one], prints[-two], left_out))
        for share, one, two in nlargest(_MOST_PAIRS, best.values())
    ]
    in_class = (place for place, entry in enumerate(entries) if entry.is_in_class)
    gaps = [(place, why) for place in in_class if (why := _gap(prints[place], free, left_out))]
    return Findings(matches, len(best) - len(matches), gaps)


def _turn(entry: Entry) -> tuple[bool, int, str]:
    return not entry.is_in_class, entry.at or 0, entry.bot


def _own(one: Print, left_out: Hashes) -> Places:
    """Count a hand-in's own tokens: those before each token, and last all of them."""
    is_known = among(one.runs, left_out)
    is_own = one.covered_by(~is_known) & ~one.covered_by(is_known)
    return np.concatenate(([0], np.cumsum(is_own)), dtype=np.int32)


def _gap(one: Print, free: Hashes, left_out: Hashes) -> Why | None:
    """Say why it would prove little that a hand-in is in no pair."""
    if not one.is_whole:
        return "partly"
    if one.grammar is None:
        return "unread"
    if _own(one, left_out)[-1] >= _FEWEST_TOKENS:
        return None
    return "little" if _own(one, free)[-1] < _FEWEST_TOKENS else "common"


class _Index:
    """Which hand-ins have each run."""

    def __init__(self, prints: Sequence[Print], left_out: Hashes) -> None:
        kept = [one.runs[~among(one.runs, left_out)] for one in prints]
        holders = np.repeat(np.arange(len(kept), dtype=np.int32), [len(runs) for runs in kept])
        runs = np.concatenate(kept)
        del kept
        self._holders, self._left_out = holders[np.argsort(runs)], left_out
        runs.sort()
        self._runs = runs

    def holders_of(self, one: Print) -> Iterator[tuple[int, float]]:
        """Give those that have enough of a hand-in's own code to be pointed at, each with its share."""
        if (own := _own(one, self._left_out))[-1] < _FEWEST_TOKENS:
            return
        first = np.searchsorted(self._runs, one.runs)
        counts = np.searchsorted(self._runs, one.runs, "right") - first
        rows = np.repeat(first - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        holders, starts = self._holders[rows], np.repeat(one.starts, counts)
        order = np.lexsort((starts, holders))
        holders, starts = holders[order], starts[order]
        # Runs overlap, so each counts only up to the next that the same holder has.
        ends = starts + RUN
        np.minimum(ends[:-1], starts[1:], out=ends[:-1], where=holders[:-1] == holders[1:])
        shared = np.bincount(holders, own[ends] - own[starts])
        for holder in np.flatnonzero(shared >= _SHARE * own[-1] + _MORE_TOKENS).tolist():
            yield holder, float(shared[holder] / own[-1])
