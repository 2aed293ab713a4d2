"""Other people's tools accept our checkpoints, tiles and proofs."""

import subprocess
from pathlib import Path

import pytest

from tests.support import go
from tests.support.programs_of_bots import small_rules

pytestmark = pytest.mark.slow


def test_gos_note_and_tlog_accept_the_log_and_refuse_a_changed_one(site, tmp_path):
    cli, checker = site.cli, go.build(Path(__file__).with_name("check.go"), tmp_path)
    (tmp_path / "earlier").write_text(site.get("/log/checkpoint").text)
    cup = cli.json("match", "random", "hunter", "--games", 300, "--rules", small_rules(cli))["id"]
    (tmp_path / "export").write_text(cli.out("audit", "export", cup, "--proofs"))
    tiles = ["0/000", "0/001.p/50", "1/000.p/1", "entries/000", "entries/001.p/50"]
    for path in ("checkpoint", *(f"tile/{tile}" for tile in tiles)):
        response = site.get(f"/log/{path}").raise_for_status()
        assert response.headers["content-type"] == (
            "text/plain; charset=utf-8" if path == "checkpoint" else "application/octet-stream"
        )
        (file := tmp_path / "log" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(response.content)
    assert site.get("/log/tile/0/000.p/4").content == (tmp_path / "log/tile/0/000").read_bytes()[:128]
    for beyond in ("0/001", "0/001.p/51", "2/000.p/1", "entries/001.p/51", "entries/x999/x999/x999/x999/999"):
        assert site.get(f"/log/tile/{beyond}").status_code == 404

    def run():
        command = [checker, site.json("/api/key")["log_key"], "log", "earlier", "export"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert (done := run()).stdout.split() == ["4", "306", "302"], done.stderr
    for name, old, new in [
        ("earlier", b"\n4\n", b"\n5\n"),
        ("export", b'"index":9,', b'"index":8,'),
        ("log/tile/entries/000", b"receipt", b"Receipt"),
    ]:
        (tmp_path / name).write_bytes((whole := (tmp_path / name).read_bytes()).replace(old, new))
        assert run().returncode == 1
        (tmp_path / name).write_bytes(whole)
