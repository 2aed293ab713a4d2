import io
import json

import pytest

from seabattle_audit import AuditError, verify
from seabattle_engine import PRESETS
from seabattle_protocol.hashing import chain, commitment
from seabattle_protocol.signing import Signer
from tests.support.cli import ROOT, Cli, of_type
from tests.support.games import SIGNER, logged_game

SAMPLE = ROOT / "tests/cases/signed-game.jsonl"


def game(name="traditional", seed=1):
    return [json.loads(entry.body) for entry in logged_game(PRESETS[name], seed, f"g-{seed}")[0]]


def audit(lines, keys=()):
    return verify(io.BytesIO("".join(json.dumps(line) + "\n" for line in lines).encode()), keys)


def resealed(lines, signer=SIGNER):
    """What a dishonest arena could do: make every hash and signature fit again."""
    heads = {}
    for line in lines:
        kind = "game" if "game" in line else "tournament"
        seq, previous = heads.get(line[kind], (0, ""))
        if line["type"] == "receipt":
            line |= json.loads(signer.receipt(kind, line[kind], previous))
            continue
        line |= {"seq": seq + 1} | ({"commitment": commitment(line["secret"])} if "secret" in line else {})
        line["hash"] = chain(previous, {k: v for k, v in line.items() if k not in ("hash", "secret")})
        heads[line[kind]] = seq + 1, line["hash"]
    return lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
def test_another_implementations_export_holds_however_it_is_saved(encoding, newline):
    found = verify(io.BytesIO(SAMPLE.read_text().replace("\n", newline).encode(encoding)))
    assert (found.games, found.moves) == (1, 187)


@pytest.mark.parametrize("name", PRESETS)
def test_our_games_hold(name):
    assert audit(resealed(game(name)), [SIGNER.key]).games == 1


@pytest.mark.parametrize(
    ("forge", "seq", "problem"),
    [
        (lambda g: g[9].update(cell=[9, 9]), 10, "hash does not match"),
        (lambda g: g[9].update(secret={"x": 1}), 10, "does not match its commitment"),
        (lambda g: g[1]["secret"]["units"].reverse(), 2, "does not match its commitment"),
        (lambda g: g[2].pop("secret"), 3, "secret is missing"),
        (lambda g: g.pop(20), 22, "seq 21 should come here"),
        (lambda g: g.__delitem__(slice(30, None)), 30, "cut off"),
        (lambda g: g.pop(), None, "receipt is missing"),
        (lambda g: g[-1].update(signature="00" * 64), None, "signature does not hold"),
        (lambda g: g[-1].update(hash=g[5]["hash"]), None, "not for the last"),
    ],
)
def test_a_forgery_is_named_by_its_game_and_seq(forge, seq, problem):
    lines = game()
    last = lines[-2]["seq"]
    forge(lines)
    with pytest.raises(AuditError, match=problem) as failure:
        audit(lines)
    assert (failure.value.stream, failure.value.seq) == ("g-1", seq or last)


@pytest.mark.parametrize(
    ("name", "cheat", "problem"),
    [
        (
            "traditional",
            lambda g: next(e for e in g if e.get("result") == "hit").update(result="miss"),
            "by the rules",
        ),
        ("traditional", lambda g: g[-2].update(winner=1 - g[-2]["winner"]), "by the rules"),
        ("traditional", lambda g: g[3].update(seat=1 - g[3]["seat"]), "not the turn"),
        ("traditional", lambda g: g[1]["secret"]["units"].pop(), "illegal"),
        ("traditional", lambda g: g.pop(-3), "does not end here"),
        ("traditional", lambda g: g[0]["rules"].update(width=10**9), "not lawful"),
        ("salvo", lambda g: g[4].update(hits=g[4]["hits"] + 1), "by the rules"),
        (
            "flying-dutchman",
            lambda g: of_type(g, "dutchman_moved")[0]["secret"].update(by=[50, 0]),
            "illegal",
        ),
    ],
)
def test_a_signed_lie_fails_the_replay(name, cheat, problem):
    lines = game(name)
    cheat(lines)
    with pytest.raises(AuditError, match=problem):
        audit(resealed(lines))


def test_mixed_keys_fail_unless_both_are_given():
    other = Signer(bytes(32))
    lines = game() + resealed(game(seed=2), other)
    for keys, problem in (((), "mixed keys"), ([SIGNER.key], "not one that you gave")):
        with pytest.raises(AuditError, match=problem):
            audit(lines, keys)
    assert audit(lines, [SIGNER.key, other.key]).games == 2


def test_the_command_says_whether_the_signer_is_verified(cli):
    key = json.loads(SAMPLE.read_text().splitlines()[-1])["key"]
    assert "signer is unverified" in cli.out("audit", "verify", SAMPLE)
    assert "unverified" not in cli.out("audit", "verify", SAMPLE, "--key", key.upper())
    assert "game sample-1, seq 5" in cli.out("audit", "verify", "-", stdin=SAMPLE.read_bytes()[:1900], code=1)
    assert "holds no game" in cli.out("audit", "verify", "-", code=1)
    assert "missing.jsonl" in cli.error("audit", "verify", "missing.jsonl")


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    with Cli(tmp_path_factory.mktemp("cup"), {"SEABATTLE_SIGNING_KEY": bytes(range(32)).hex()}) as cli:
        cup = cli.json(
            "tournament", "run", cli.write("cup.toml", 'games = 2\nbots = ["random", "hunter", "hunter"]')
        )
        return json.dumps(cli.history(cup["id"]))


def without(lines, game_id, *, key="game"):
    return [line for line in lines if line.get(key) != game_id]


def test_a_tournament_holds_in_any_order_of_its_streams(export):
    lines = json.loads(export)
    for ordered in (
        lines,
        sorted(lines, key=lambda line: "game" in line),
        sorted(lines, key=lambda line: "game" not in line),
    ):
        found = audit(ordered)
        assert (found.games, len(found.tournaments)) == (6, 1)


def test_a_dropped_or_swapped_game_is_found(export):
    lines = json.loads(export)
    dropped = of_type(lines, "game_recorded")[2]["game_id"]
    with pytest.raises(AuditError, match=f"{dropped}: the tournament records this game"):
        audit(without(lines, dropped))
    stranger = resealed([line | {"game": dropped} for line in game()])
    with pytest.raises(AuditError, match="not the one that the tournament recorded"):
        audit(stranger + without(lines, dropped))
    with pytest.raises(AuditError, match=r"still to play or to record|not the next one"):
        audit(resealed(without(without(lines, dropped), dropped, key="game_id")))


def test_a_game_must_have_the_version_that_its_tournament_fixed(export):
    lines = json.loads(export)
    lines[0]["players"][0]["version"] = "ab" * 32
    with pytest.raises(AuditError, match="see its versions"):
        audit(resealed(lines))


def test_signed_standings_must_follow_from_the_games(export):
    lines = json.loads(export)
    lines[-2]["standings"].reverse()
    with pytest.raises(AuditError, match="standings do not follow"):
        audit(resealed(lines))
    lines = json.loads(export)
    record = of_type(lines, "game_recorded")[0]
    record["winner"] = 1 - record["winner"]
    with pytest.raises(AuditError, match="see its winner"):
        audit(resealed(lines))


@pytest.mark.parametrize(
    ("action", "problem"),
    [
        ({"type": "tournament_paused"}, "is paused"),
        ({"type": "tournament_cancelled"}, "is cancelled"),
        ({"type": "bot_withdrawn", "bot": "random"}, "which is withdrawn"),
    ],
)
def test_a_game_that_is_scheduled_after_an_action_forbids_it_is_found(export, action, problem):
    lines = json.loads(export)
    first = lines.index(of_type(lines, "game_scheduled")[0])
    lines.insert(first, action | {"tournament": lines[0]["tournament"], "at": 1})
    with pytest.raises(AuditError, match=problem):
        audit(resealed(lines))


@pytest.mark.parametrize(
    ("kept", "winner", "reason"),
    [(2, None, "crashed"), (9, None, "crashed"), (1, None, "illegal_commands"), (2, 0, "illegal_commands")],
)
def test_only_a_double_failure_in_placing_lets_nobody_win(kept, winner, reason):
    lines = game()
    ending = lines[-2] | {"winner": winner, "reason": reason}
    with pytest.raises(AuditError, match="does not end here"):
        audit(resealed([*lines[:kept], ending, lines[-1]]))
