"""Exports with proofs, and `audit verify` of a file or a URL."""

import io
import json

import jsonschema
import pytest

from seabattle_audit import AuditError, verify
from seabattle_audit.verifier.verification import Audit
from seabattle_protocol.public_log.checkpoints import read_checkpoint, sign_checkpoint
from seabattle_protocol.schema import json_schema
from tests.support.cli import ROOT
from tests.support.forgery import signer_of, with_invented_shot
from tests.support.games import SIGNER

PROOF_TYPES = ("checkpoint", "inclusion")


@pytest.fixture(scope="module")
def export(first_day):
    return first_day.cli.out("audit", "export", first_day.cup, "--proofs")


def verified(lines, keys=()):
    return verify(io.BytesIO("\n".join(map(json.dumps, lines)).encode()), keys)


def test_proofs_only_add_lines(first_day, site, export):
    plain = first_day.cli.out("audit", "export", first_day.cup)
    assert (
        "".join(line for line in export.splitlines(True) if json.loads(line)["type"] not in PROOF_TYPES)
        == plain
    )
    route = f"/api/tournaments/{first_day.cup}/export"
    assert (site.get(route).text, site.get(f"{route}?proofs=true").text) == (plain, export)
    assert verify(io.BytesIO(export.encode())).checkpoints == [site.get("/log/checkpoint").text]
    assert not verify(io.BytesIO(plain.encode())).in_log
    assert export.isascii()


def test_every_line_of_an_export_fits_the_schema(export):
    validator, lines = jsonschema.Draft202012Validator(json_schema()), [*map(json.loads, export.splitlines())]
    lines += map(json.loads, (ROOT / "tests/fixtures/0001/export.jsonl").read_text().splitlines())
    for line in {(line["type"], "game" in line): line for line in lines}.values():
        validator.validate(line)
        assert not validator.is_valid(line | {"hash": 1, "index": -1, "key": 1})


def test_no_proof_can_be_changed_or_left_out(first_day, export):
    lines, key = [*map(json.loads, export.splitlines())], signer_of(first_day.cli).key
    assert verified(lines, [key]).in_log
    places = [place for place, line in enumerate(lines) if line["type"] == "inclusion"]
    for place in places:
        proof = lines[place]
        for changed, problem in [
            ([], "proof of inclusion in the public log is missing"),
            ([proof, proof], "needs a checkpoint, and a receipt"),
            ([proof | {"index": proof["index"] ^ 1}], "does not show it to be in the public log"),
            ([proof | {"path": proof["path"][::-1]}], "does not show it to be in the public log"),
        ]:
            with pytest.raises(AuditError, match=problem):
                verified([*lines[:place], *changed, *lines[place + 1 :]])
    real = read_checkpoint(lines[0]["note"])
    foreign = {"key": SIGNER.key, "note": sign_checkpoint(SIGNER, real.origin, real.size, real.root).note}
    for head, problem in [
        (foreign, "not one that you gave"),
        ({"note": foreign["note"]}, "signature does not hold"),
    ]:
        with pytest.raises(AuditError, match=problem):
            verified([lines[0] | head, *lines[1:]], [key])
    assert len(places) == 4


def test_a_game_that_is_signed_again_is_not_in_the_log(first_day):
    cli, game = first_day.cli, f"{first_day.cup}-1"
    forged, _ = with_invented_shot(cli.out("audit", "export", game), "hunter", signer_of(cli))
    head, *_, proof = map(json.loads, cli.out("audit", "export", game, "--proofs").splitlines())
    lines = [json.loads(entry.body) for entry in forged]
    assert verified(lines, [signer_of(cli).key]).games == 1
    with pytest.raises(AuditError, match=f"game {game}.*does not show it to be in the public log"):
        verified([head, *lines, proof])


def test_verify_takes_the_address_of_a_page_or_a_route(first_day, site, cli):
    cup, key = first_day.cup, site.json("/api/key")["key"]
    for place, games in [
        (f"/#/games/{cup}-1?seq=7", 1),
        (f"#/tournaments/{cup}", 2),
        (f"/#/projector/{cup}?final", 2),
        (f"/api/games/{cup}-2", 1),
        (f"/api/tournaments/{cup}/export", 2),
    ]:
        found = cli.json("audit", "verify", site.url + place)
        assert (found["games"], found["in_log"], found["signer_verified"]) == (games, True, False)
    proved, not_proved = cli.out("audit", "verify", f"{site.url}/#/games/{cup}-1", "--key", key).split(
        "Not proved:"
    )
    assert "in a public log of 4 leaves" in proved and "the bots really made these moves" in not_proved
    plain = first_day.cli.out("audit", "export", cup).encode()
    assert (
        "That it is in the public log" in cli.out("audit", "verify", "-", stdin=plain).split("Not proved:")[1]
    )
    assert "not one that you gave" in cli.out(
        "audit", "verify", f"{site.url}/#/games/{cup}-1", "--key", SIGNER.key, code=1
    )
    assert "give its whole address" in cli.error("audit", "verify", cup)
    assert "names no game" in cli.error("audit", "verify", site.url)
    assert "there is no game" in cli.error("audit", "verify", f"{site.url}/#/games/{cup}-9")
    assert not (cli.folder / "home/signing.key").exists()


def test_reading_the_key_never_makes_one(cli):
    assert "there is no key here" in cli.error("audit", "key", code=1)
    assert not (cli.folder / "home/signing.key").exists()
    assert "64 hex digits" in cli.error("audit", "verify", "-", "--key", "")
    given = cli.run("audit", "key", SEABATTLE_SIGNING_KEY=bytes(range(32)).hex())
    assert given.stdout.split() == [SIGNER.key] and "has signed nothing" in given.stderr


def test_an_arena_cannot_pass_off_another_game_for_the_one_asked_for(first_day):
    audit = Audit([], f"{first_day.cup}-1")
    for line in first_day.cli.out("audit", "export", f"{first_day.cup}-2", "--proofs").splitlines():
        audit.read(line.encode())
    with pytest.raises(AuditError, match="not the history of"):
        audit.conclude()
