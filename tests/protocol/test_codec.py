import msgspec
import pytest

from seabattle_engine import PRESETS, ShotFired
from seabattle_protocol.codec import Codec, EventError
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from tests.support.games import play_at_random


class Moved(msgspec.Struct, tag="moved", tag_field="type"):
    cells: list[int]


class Stopped(msgspec.Struct, tag="stopped", tag_field="type"):
    pass


CODEC = Codec(Moved | Stopped)


def stored(kind, version, **fields):
    return Entry("s", 4, kind, msgspec.json.encode({"type": kind} | fields), version)


def test_an_unknown_type_is_passed_over():
    known = stored("stopped", 1)
    assert CODEC.decode_all([stored("jumped", 9), known]) == [(known, Stopped())]


@pytest.mark.parametrize("entry", [stored("stopped", 2), stored("moved", 1, cells="all")])
def test_a_later_form_of_a_known_type_is_never_guessed_at(entry):
    with pytest.raises(EventError, match=r"seq 4 of s .* upgrade seabattle"):
        CODEC.decode(entry)


def test_a_shot_that_is_written_from_its_cached_form_has_the_same_bytes():
    game, events = play_at_random(PRESETS["traditional"], 1)
    plain, quick = GameStream("g-1", game.setup), GameStream("g-1", game.setup)
    shots = [event for event in events if isinstance(event, ShotFired)]
    for at, shot in enumerate(shots):
        assert quick.append_answer(shot, at, at % 3) == plain.append(shot, at, elapsed_ms=at % 3)
    assert {shot.result for shot in shots} == {"miss", "hit", "sunk"}
