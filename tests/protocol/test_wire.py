import json
from hashlib import sha256

import jsonschema
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seabattle_engine import PRESETS
from seabattle_protocol import limits
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.hashing import canonical, seal
from seabattle_protocol.lines import pack
from seabattle_protocol.schema import json_schema
from tests.support.cli import ROOT
from tests.support.games import logged_game


def test_canonical_json_follows_rfc_8785():
    value = {"\ufb33": 1, "\U0001f600": [None, True], "a": '\x0f\n"\\/\x7f€', "1": {"b": 2, "a": -3}}
    assert (
        canonical(value).decode()
        == '{"1":{"a":-3,"b":2},"a":"\\u000f\\n\\"\\\\/\x7f€","\U0001f600":[null,true],"\ufb33":1}'
    )


@given(st.text(), st.text())
def test_a_sealed_event_hashes_as_the_protocol_says_whatever_text_it_holds(before, after):
    event = {"at": before + '"hash":"",', "type": after, "seq": 1}
    digest, body = seal("abc", dict(event))
    plain = json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert digest == sha256(b"abc" + plain.encode()).hexdigest()
    assert body == canonical(event | {"hash": digest})


def test_packed_messages_stay_within_the_limit_and_keep_their_order():
    lines = [bytes([65 + n % 26]) * 141_000 for n in range(30)]
    bodies = list(pack(lines))
    assert len(bodies) == 5 and max(map(len, bodies)) <= limits.MESSAGE_BYTES
    assert b"\n".join(bodies).split(b"\n") == lines


def test_the_published_schema_is_current():
    assert json.loads((ROOT / "docs/protocol.schema.json").read_text()) == json_schema(), "run `make schema`"


@pytest.mark.parametrize("name", PRESETS)
def test_real_lines_fit_the_schema_and_follow_again_from_the_log(name):
    history, prompts = logged_game(PRESETS[name], seed=1)
    stream = GameStream.opening(history)
    assert list(stream.replay(history)) == prompts
    validator = jsonschema.Draft202012Validator(json_schema())
    for line in [*(line for _, line in prompts[:8]), stream.game_over(0), history[-1].body]:
        validator.validate(msgspec.json.decode(line))
    assert not validator.is_valid({"type": "fire", "game": "g-1", "turn": 1, "cell": "x"})
