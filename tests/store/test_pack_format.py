"""A pack gives back the very bytes that went in, or says that it is damaged."""

import json
import zlib
from contextlib import suppress
from hashlib import sha256
from random import Random
from typing import get_args

import msgspec
import pytest
from msgspec.structs import replace

from seabattle_engine import PRESETS, Reason
from seabattle_protocol.codec import EventError
from seabattle_store.pack_format import contents_of, ends, pack, sealed, unpack
from tests.support.cli import ROOT
from tests.support.games import eventful_game, logged_game
from tests.support.mutations import MUTATIONS, mutations


def deflated(entries):
    return len(zlib.compress(b"".join(entry.body for entry in entries)))


@pytest.fixture(scope="module")
def game():
    return eventful_game(PRESETS["traditional"], 0, "illegal_commands")


@pytest.mark.parametrize("preset", PRESETS)
def test_games_of_every_ending_come_back_and_lose_their_hashes(preset):
    endings, types = set(), set()
    for seed, reason in enumerate(3 * [None, *get_args(Reason)[2:]]):
        entries = eventful_game(PRESETS[preset], seed, reason, game_id=["g-1", "at", "seq-1", "1"][seed % 4])
        data = pack(entries)
        assert unpack(entries[0].stream, data) == entries
        assert ends(entries[0].stream, data) == [entries[0], *entries[1:][-2:]]
        assert len(data) < deflated(entries) - 25 * (len(entries) - 3)
        endings.add(json.loads(entries[-2].body)["reason"])
        types |= {entry.type for entry in entries}
    assert endings >= set(get_args(Reason)[2:]) and endings & set(get_args(Reason)[:2])
    assert "command_rejected" in types


def test_a_game_that_accuracy_decides_comes_back():
    entries = eventful_game(replace(PRESETS["salvo"], rounds=3), 0)
    assert b'"accuracy"' in entries[-2].body and unpack("g-1", pack(entries)) == entries


def test_whatever_bytes_an_entry_has_come_back(game):
    random = Random(0)
    for body in mutations(game[5].body):
        at = random.randrange(len(game))
        changes = random.choice([*2 * [{"body": body}], {"version": 2}, {"seq": 99}, {"type": "new"}])
        entries = [*game[:at], replace(game[at], **changes), *game[at + 1 :]]
        assert unpack("g-1", pack(entries)) == entries


def test_any_changed_bit_a_cut_and_another_games_pack_are_named(game):
    data = pack(game)
    flipped = [(int.from_bytes(data) ^ 1 << bit).to_bytes(len(data)) for bit in range(8 * len(data))]
    other = pack(logged_game(PRESETS["traditional"], 1, "g-2")[0])
    for damaged in (*flipped, *(data[:size] for size in range(len(data))), data + b"\0", other):
        for read in (unpack, ends):
            with pytest.raises(EventError, match=r"seq 1 of g-1 is damaged.*packed row"):
                read("g-1", damaged)


def test_senseless_contents_under_a_right_checksum_raise_only_our_error(game):
    contents, random = contents_of("g-1", pack(game)), Random(0)

    def with_bytes_changed():
        changed = bytearray(contents)
        for _ in range(random.randint(1, 3)):
            changed[random.randrange(len(changed))] = random.choice([0, 1, 2, 37, random.randrange(256)])
        return changed

    def with_a_value_changed():
        place = whole = msgspec.msgpack.decode(contents)
        while (
            isinstance(place[at := random.randrange(len(place))], list)
            and place[at]
            and random.random() < 0.9
        ):
            place = place[at]
        place[at] = random.choice([None, -1, 2**63 - 1, 1.5, "", b"", b"\0\1\2%", [], [[]], place[at - 1]])
        return msgspec.msgpack.encode(whole)

    for _ in range(5 * MUTATIONS):
        changed = random.choice([with_bytes_changed, with_a_value_changed])()
        with suppress(EventError):
            assert unpack("g-1", sealed("g-1", changed))


def test_packs_of_version_1_still_open():
    """They were made once, and are never made again."""
    stored = json.loads((ROOT / "tests/cases/packs-1.json").read_text())
    for case in stored:
        entries = unpack(case["stream"], bytes.fromhex(case["pack"]))
        text = b"".join(b"%d %d %b %b\n" % (e.seq, e.version, e.type.encode(), e.body) for e in entries)
        assert sha256(text).hexdigest() == case["sha256"]
    assert len(stored) == 7
