"""The Merkle tree of RFC 6962."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256

HASH_BYTES = 32
EMPTY_ROOT = sha256().digest()


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


@lru_cache(maxsize=1024)  # Most proofs share the upper levels.
def full_root(hashes: bytes) -> bytes:
    """Over hashes that stand end to end, and whose number is a power of two."""
    while len(hashes) > HASH_BYTES:
        pairs = range(0, len(hashes), 2 * HASH_BYTES)
        hashes = b"".join([sha256(b"\1" + hashes[at : at + 2 * HASH_BYTES]).digest() for at in pairs])
    return hashes


def middle_of(start: int, end: int) -> int:
    """Where a subtree of two leaves or more divides: its left side is the largest power of two that fits."""
    return start + (1 << (end - start - 1).bit_length() - 1)


def siblings_of(index: int, size: int) -> list[tuple[int, int]]:
    """The ranges of leaves whose hashes prove that a leaf is in the tree, from the leaf upwards."""
    start, end, siblings = 0, size, []
    while end - start > 1:
        middle = middle_of(start, end)
        siblings.append((middle, end) if index < middle else (start, middle))
        start, end = (start, middle) if index < middle else (middle, end)
    return siblings[::-1]


def root_by_path(leaf: bytes, index: int, size: int, path: Sequence[bytes]) -> bytes | None:
    """The root that an inclusion proof leads to. None if it does not fit that place in such a tree."""
    if not 0 <= index < size or len(siblings := siblings_of(index, size)) != len(path):
        return None
    digest = leaf_hash(leaf)
    for (start, _), sibling in zip(siblings, path, strict=True):
        digest = node_hash(sibling, digest) if start < index else node_hash(digest, sibling)
    return digest


class Frontier:
    """Gives the root of leaves that come one by one, and holds only the tops of its full subtrees."""

    def __init__(self) -> None:
        self.size = 0
        self._tops: list[bytes] = []

    def add(self, digest: bytes) -> None:
        self.size += 1
        for _ in range((self.size & -self.size).bit_length() - 1):
            digest = node_hash(self._tops.pop(), digest)
        self._tops.append(digest)

    @property
    def root(self) -> bytes:
        *others, digest = self._tops or [EMPTY_ROOT]
        for top in reversed(others):
            digest = node_hash(top, digest)
        return digest
