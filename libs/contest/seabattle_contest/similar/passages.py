"""Joins the runs that two hand-ins share into passages that a person can read side by side."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from .findings import Passage
from .prints import RUN, Hashes, Print, among

# A passage goes on across so many tokens that differ, such as a line that was put in.
_GAP = 2 * RUN
_MOST = 100


@dataclass
class _Chain:
    """Runs that follow each other in both hand-ins. Each end is a token of the one and of the other."""

    files: tuple[int, int]
    first: tuple[int, int]
    last: tuple[int, int]
    runs: int = 1


def passages_of(one: Print, other: Print, left_out: Hashes) -> list[tuple[Passage, Passage]]:
    """Give the longest passages, in the order of the first hand-in."""
    shared, here, there = np.intersect1d(one.runs, other.runs, assume_unique=True, return_indices=True)
    kept = ~among(shared, left_out)
    starts = zip(one.starts[here[kept]].tolist(), other.starts[there[kept]].tolist(), strict=True)
    taken, longest = np.zeros(len(one.lines), np.bool_), list[_Chain]()
    for chain in sorted(_chains(one, other, sorted(starts)), key=lambda chain: -chain.runs):
        # An idiom inside a longer passage may also match somewhere else, which shows nothing new.
        if len(longest) < _MOST and (tokens := taken[chain.first[0] : chain.last[0] + RUN]).mean() < 0.5:
            tokens[:] = True
            longest.append(chain)
    longest.sort(key=lambda chain: chain.first)
    return [(_lines(one, chain, 0), _lines(other, chain, 1)) for chain in longest]


def _chains(one: Print, other: Print, starts: list[tuple[int, int]]) -> list[_Chain]:
    chains, near = list[_Chain](), list[_Chain]()
    for here, there in starts:
        files = bisect_right(one.file_ends, here), bisect_right(other.file_ends, there)
        near = [chain for chain in near if here - chain.last[0] <= RUN + _GAP]
        for chain in near:
            if chain.files == files and 0 < there - chain.last[1] <= RUN + _GAP:
                chain.last, chain.runs = (here, there), chain.runs + 1
                break
        else:
            near.append(_Chain(files, (here, there), (here, there)))
            chains.append(near[-1])
    return chains


def _lines(of: Print, chain: _Chain, side: int) -> Passage:
    lines = of.lines[chain.first[side] : chain.last[side] + RUN]
    return Passage(chain.files[side], int(lines.min()), int(lines.max()))
