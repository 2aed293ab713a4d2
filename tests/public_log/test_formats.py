import io
from base64 import b64encode
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seabattle_errors import InputError
from seabattle_protocol.public_log.checkpoints import (
    public_key_in,
    read_checkpoint,
    sign_checkpoint,
    verifier_key,
)
from seabattle_protocol.public_log.tiles import (
    Tile,
    TiledTree,
    bundled,
    bundles_between,
    places_for,
    tile_at,
    unbundled,
)
from seabattle_protocol.public_log.tree import Frontier, leaf_hash, root_by_path
from seabattle_protocol.signing import Signer
from tests.support.games import SIGNER
from tests.support.public_log import roots_of

# The leaves and roots are from the tests of transparency-dev/merkle.
KNOWN_LEAVES = [
    "",
    "00",
    "10",
    "2021",
    "3031",
    "40414243",
    "5051525354555657",
    "606162636465666768696a6b6c6d6e6f",
]
KNOWN_ROOTS = {
    0: "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    1: "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d",
    3: "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77",
    7: "ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c",
    8: "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
}
LEAVES = [b"%d" % number for number in range(70_000)]
SIZES = st.integers(1, 600) | st.integers(65_530, 65_800) | st.integers(1, len(LEAVES))


@pytest.fixture(scope="module")
def large():
    """Its tiles, made as the arena makes them: in steps, each from the tiles at the edge alone."""
    tiles, ends = {}, [0, 1, 255, 256, 257, 1000, 65_535, 65_536, 65_537, len(LEAVES)]
    for start, end in pairwise(ends):
        edge = {place: tiles[place] for place in places_for(start) if place in tiles}
        tiles |= TiledTree(start, edge).extend(LEAVES[start:end])
    return tiles, roots_of(LEAVES)


@pytest.mark.parametrize("size", KNOWN_ROOTS)
def test_known_roots(size):
    leaves, tree, frontier = [*map(bytes.fromhex, KNOWN_LEAVES[:size])], TiledTree(0, {}), Frontier()
    tree.extend(leaves)
    for leaf in leaves:
        frontier.add(leaf_hash(leaf))
    assert tree.root.hex() == frontier.root.hex() == roots_of(leaves)(size).hex() == KNOWN_ROOTS[size]


def test_the_tiles_of_70000_leaves_are_those_that_the_standard_counts(large):
    widths = {place: len(hashes) // 32 for place, hashes in large[0].items()}
    assert widths == {(0, n): 256 for n in range(273)} | {(0, 273): 112, (1, 0): 256, (1, 1): 17, (2, 0): 1}


@given(SIZES, st.data())
def test_a_proof_holds_for_its_own_leaf_and_place_alone(large, size, data):
    (tiles, root_at), index = large, data.draw(st.integers(0, size - 1) | st.just(size - 1))
    tree = TiledTree(size, {place: tiles[place] for place in places_for(size, [index]) if place in tiles})
    path, leaf = tree.path(index), LEAVES[index]
    assert tree.root == root_by_path(leaf, index, size, path) == root_at(size)
    wrong = [
        (b"x", index, size, path),
        (leaf, index ^ 1, size, path),
        (leaf, index, size, [*path, bytes(32)]),
    ]
    assert tree.root not in [root_by_path(*proof) for proof in wrong]


def test_a_tile_has_one_path():
    assert tile_at("0/x001/x234/067.p/8") == Tile(0, 1_234_067, 8)
    assert [tile.path for tile in bundles_between(300, 513)] == ["entries/001", "entries/002.p/1"]
    assert not list(bundles_between(300, 300))
    for path in ("0/1", "00/001", "0/x000/001", "0/001.p/0", "0/001.p/256", "0/001.p/01", "0/001/", "8/000"):
        assert tile_at(path) is None


def test_a_bundle_that_is_cut_gives_its_whole_leaves():
    assert list(unbundled(io.BytesIO(bundled([b"", b"one", b"two"])[:-1]))) == [b"", b"one"]


def test_a_checkpoint_is_believed_only_as_its_key_signed_it():
    signed, other = sign_checkpoint(SIGNER, "log", 5, bytes(32)), Signer(bytes(32)).key
    assert read_checkpoint(signed.note) == signed
    assert (signed.signer_among([other, SIGNER.key]), signed.signer_among([other])) == (SIGNER.key, None)
    assert read_checkpoint(signed.note.replace("\n5\n", "\n6\n")).signer_among([SIGNER.key]) is None
    witnessed = f"{signed.note}— witness {b64encode(bytes(76)).decode()}\n"
    assert read_checkpoint(witnessed).signer_among([SIGNER.key]) == SIGNER.key
    for spoilt in (signed.note[:-1], signed.note.replace("\n5\n", "\n05\n"), signed.note.replace("—", "-")):
        with pytest.raises(InputError):
            read_checkpoint(spoilt)


def test_a_key_is_read_in_either_form():
    text = verifier_key("log", SIGNER.key)
    assert public_key_in(text) == public_key_in(SIGNER.key.upper()) == SIGNER.key
    assert public_key_in(text.replace("log", "other")) is None
