"""A watcher's own copy of the public log's leaves, in a file that is one long bundle."""

import os
from collections.abc import Collection, Iterator
from itertools import islice
from typing import BinaryIO

from seabattle_protocol.public_log.checkpoints import Checkpoint
from seabattle_protocol.public_log.tiles import WIDTH, bundled, bundles_between, unbundled
from seabattle_protocol.public_log.tree import EMPTY_ROOT, Frontier, leaf_hash

from ..public_client import PublicClient
from ..verifier.log_contents import LogContents


class LogCopy:
    def __init__(self, file: BinaryIO, sizes: Collection[int], upto: int = 0) -> None:
        """It begins with the file's first `upto` leaves, and notes its root at each of `sizes`."""
        self.contents = LogContents()
        self._file = file
        self._sizes = set(sizes)
        self._frontier = Frontier()
        self._roots = {0: EMPTY_ROOT}
        self._end = 0
        file.seek(0)
        for leaf in islice(unbundled(file), upto):
            self._take(leaf)

    @property
    def size(self) -> int:
        return self._frontier.size

    def leaves(self, start: int = 0) -> Iterator[bytes]:
        self._file.seek(0)
        return islice(unbundled(self._file), start, self.size)

    def agrees_with(self, checkpoint: Checkpoint) -> bool:
        """Its size must be the present one, an earlier `extend`'s, or one of `sizes`."""
        root = self._frontier.root if checkpoint.size == self.size else self._roots.get(checkpoint.size)
        return root == checkpoint.root

    async def extend(self, client: PublicClient, size: int) -> None:
        """It stops short if the arena does not give all the leaves that it should."""
        self._roots[self.size] = self._frontier.root
        self._file.truncate(self._file.seek(self._end))
        for bundle in bundles_between(self.size, size):
            if len(leaves := await client.leaves(bundle)) != bundle.width:
                break
            self._file.write(bundled(new := leaves[self.size % WIDTH :]))
            for leaf in new:
                self._take(leaf)
        self._file.flush()
        os.fsync(self._file.fileno())

    def _take(self, leaf: bytes) -> None:
        self.contents.take(self.size, leaf)
        self._frontier.add(leaf_hash(leaf))
        self._end += 2 + len(leaf)
        if self.size in self._sizes:
            self._roots[self.size] = self._frontier.root
