"""Finds the code that so many have that it says nothing of any two: a hand-out, a library, an idiom."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from .entries import Entry
from .prints import Hashes, Print, joined

# So many accounts may be an author and those who copied her, however small their class is.
_LARGEST_RING = 6
# More than so many are no ring, however large it is. This also bounds the work for each run.
_CROWD = 40


def common_runs(entries: Sequence[Entry], prints: Sequence[Print]) -> Hashes:
    """Give the runs that a crowd has, or most of those who write in one language in one contest."""
    versions = defaultdict[tuple[str, str], list[Print]](list)
    for entry, one in zip(entries, prints, strict=True):
        if entry.contest:
            versions[entry.owner].append(one)
    everybody, classes = [], defaultdict[tuple[str, str | None], list[Hashes]](list)
    for (contest, _), own in versions.items():
        everybody.append(runs := np.unique(np.concatenate([one.runs for one in own])))
        for grammar in {one.grammar for one in own}:
            classes[contest, grammar].append(runs)
    found = [_held_by_more(some, max(_LARGEST_RING, len(some) // 2)) for some in classes.values()]
    return np.unique(np.concatenate([_held_by_more(everybody, _CROWD), *found]))


def _held_by_more(accounts: list[Hashes], than: int) -> Hashes:
    runs = joined(accounts, np.uint64)
    runs.sort()
    return np.unique(runs[than:][runs[than:] == runs[:-than]])
