"""A hand-in as its runs: each is so many tokens in a row, and is known by a hash."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .confined import confined
from .sources import Allowance, Sources, grammar_of
from .tokens import parser_of, tokens_of

# Shorter runs are shared by chance, and longer ones are too easily broken by a line that is put in.
RUN = 10

N = TypeVar("N", bound=np.generic)
Hashes = NDArray[np.uint64]
Places = NDArray[np.int32]


@cache
def _hash(*words: object) -> int:
    return int.from_bytes(blake2b(repr(words).encode(), digest_size=8).digest())


_WEIGHTS = np.array([_hash(place) | 1 for place in range(RUN)], np.uint64)


@dataclass
class Print:
    """`runs` are in the order of their hashes, and `starts` has the token at which each first begins.

    A run counts once, so code that repeats itself gains no weight by that.
    """

    runs: Hashes
    starts: Places
    lines: Places  # Of each token.
    file_ends: list[int]  # The token after each file's last.
    grammar: str | None  # That of most of its tokens.
    is_whole: bool

    def covered_by(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Say of each token whether it lies in one of the chosen runs."""
        covered = np.zeros(len(self.lines), np.bool_)
        covered[self.starts[chosen, None] + np.arange(RUN)] = True
        return covered


class _File(NamedTuple):
    runs: Hashes  # One begins at each token, but for the last few.
    lines: Places
    is_whole: bool


def print_of(sources: Sources, allowance: Allowance) -> Print:
    grammars = [grammar_of(path) for path in sources.files]
    for grammar in grammars:
        parser_of(grammar)  # Loaded once, and not in each fork.
    files = confined(_read(sources, allowance.tokens), allowance.seconds)
    edges = [0, *accumulate(len(file.lines) for file in files)]
    starts = (np.arange(len(file.runs), dtype=np.int32) + at for file, at in zip(files, edges, strict=False))
    runs, first = np.unique(joined((file.runs for file in files), np.uint64), return_index=True)
    sizes = Counter[str]()
    for grammar, file in zip(grammars, files, strict=False):
        sizes[grammar] += len(file.lines)
    return Print(
        runs,
        joined(starts, np.int32)[first],
        joined((file.lines for file in files), np.int32),
        edges[1:],
        max(sizes, key=sizes.__getitem__, default=None),
        sources.is_whole and sum(file.is_whole for file in files) == len(grammars),
    )


def _read(sources: Sources, room: int) -> Iterator[_File]:
    for path, data in sources.files.items():
        grammar = grammar_of(path)
        tokens, is_whole = tokens_of(parser_of(grammar), data, room)
        kinds = np.array([_hash(grammar, token.kind) for token in tokens], np.uint64)
        runs = sliding_window_view(kinds, RUN) @ _WEIGHTS if len(kinds) >= RUN else kinds[:0]
        yield _File(runs, np.array([token.line for token in tokens], np.int32), is_whole)
        if not is_whole:
            return
        room -= len(tokens)


def joined(parts: Iterable[NDArray[N]], kind: type[N]) -> NDArray[N]:
    """As `np.concatenate`, but there may be none."""
    return np.concatenate([np.empty(0, kind), *parts])


def among(runs: Hashes, known: Hashes) -> NDArray[np.bool_]:
    """Say of each run whether it is known. Those are sorted, which `np.isin` would do again each time."""
    return np.searchsorted(known, runs, "right") > np.searchsorted(known, runs)
