"""An export may be a gzip, in a file or from an arena, and either may be damaged or a bomb."""

import bz2
import gzip
import io
import lzma
import shutil
import threading
import tracemalloc
from contextlib import aclosing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from seabattle_audit import AuditError, verify
from seabattle_audit.public_client import PublicClient
from seabattle_audit.watcher.checkpoint_files import seen_in
from seabattle_bus.address import ArenaAddress
from seabattle_errors import CommandError, InputError, UnavailableError
from tests.support.cli import ROOT

SAMPLE = ROOT / "tests/cases/signed-game.jsonl"
TEXT = SAMPLE.read_bytes()
PACKED = gzip.compress(TEXT, mtime=0)
MB = 2**20


def problem_of(data):
    with pytest.raises(AuditError) as refused:
        verify(io.BytesIO(data))
    return str(refused.value)


@contextmanager
def within_memory(most):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < most
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "data",
    [
        PACKED,
        PACKED + bytes(100_000),
        gzip.compress(TEXT[:1]) + gzip.compress(b"") + gzip.compress(TEXT[1:]),
        gzip.compress(TEXT.decode().replace("\n", "\r\n").encode("utf-16"), 0),
    ],
    ids=["whole", "padded", "joined", "PowerShell"],
)
def test_a_gzip_holds_as_its_text_does(data):
    assert verify(file := io.BytesIO(data)) == verify(io.BytesIO(TEXT)) and not file.closed


def test_the_command_goes_by_the_bytes_and_not_by_the_name(cli):
    for name, data in (("game.jsonl", PACKED), ("game.jsonl.gz", TEXT)):
        assert cli.json("audit", "verify", cli.write(name, data))["moves"] == 187
    assert cli.json("audit", "verify", "-", stdin=PACKED)["moves"] == 187
    assert "gzip that is cut short" in cli.error("audit", "verify", "-", stdin=PACKED[:-1])


def test_a_gzip_that_is_cut_anywhere_is_said_to_be():
    for size in (*range(2, len(PACKED), 499), *range(len(PACKED) - 9, len(PACKED))):
        assert problem_of(PACKED[:size]) == "the file is a gzip that is cut short; get it again"
    assert "cut short" in problem_of(PACKED + PACKED[:10])


def test_damage_is_told_from_forgery():
    forged = (TEXT + b"\n" * MB).replace(b'"seq":9,', b'"seq":8,')
    damaged = gzip.compress(forged)[:-8] + gzip.compress(TEXT + b"\n" * MB)[-8:]
    assert "gzip that is damaged (incorrect data check)" in problem_of(damaged)
    assert problem_of(gzip.compress(forged)) == problem_of(forged)
    assert "gzip that is damaged" in problem_of(PACKED + TEXT)


@pytest.mark.parametrize("filling", [b"\0", b" ", b" " * 99 + b"\n"], ids=["zeros", "spaces", "blank lines"])
def test_a_bomb_is_hardly_read(filling):
    bomb = io.BytesIO(gzip.compress(filling * (10 * MB // len(filling))) * 1000)
    with within_memory(20 * MB), pytest.raises(AuditError, match="over 100 times its size"):
        verify(bomb)
    assert bomb.tell() < MB


def test_another_packing_is_named(tmp_path):
    def archive(kind):
        shutil.make_archive(tmp_path / "game", kind, SAMPLE.parent, SAMPLE.name)
        return (tmp_path / f"game.{kind}").read_bytes()

    for kind, data in {
        "zip": archive("zip"),
        "xz": lzma.compress(TEXT),
        "bzip2": bz2.compress(TEXT),
        "zstd": bytes.fromhex("28b52ffd240001000099e9d851"),
        "tar inside a gzip": gzip.compress(archive("tar")),
        "gzip inside a gzip": gzip.compress(PACKED),
    }.items():
        assert problem_of(data) == f"the file is packed with {kind}; unpack it, and give what it holds"


def test_the_watcher_reads_one_too(cli):
    match = cli.json("match", "random", "random", "--games", 1)["id"]
    packed = gzip.compress(cli.out("audit", "export", match, "--proofs").encode())
    assert seen_in(cli.folder / cli.write("whole", packed)).checkpoints
    with pytest.raises(InputError, match="half is a gzip that is cut short"):
        seen_in(cli.folder / cli.write("half", packed[:-1]))


@contextmanager
def answering(body, status=200):
    """A client of an arena that has one answer, and ends it only by closing the connection."""

    class Answer(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.headers["Accept-Encoding"] == "gzip" else 406)
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield aclosing(PublicClient(ArenaAddress(f"http://127.0.0.1:{server.server_port}")))
        finally:
            server.shutdown()


async def test_an_answer_that_is_cut_short_is_not_taken_for_whole():
    with answering(PACKED) as opening:
        async with opening as client:
            assert b"".join([part async for part in client.parts("export")]) == TEXT
    with answering(PACKED[:-8]) as opening, pytest.raises(UnavailableError, match="cut short"):
        async with opening as client:
            await client.call("GET", "export", gives=bytes)


@pytest.mark.parametrize(
    ("status", "error", "words"),
    [(200, CommandError, r"checkpoint has over [\d,]+ bytes"), (404, UnavailableError, "over 100 times")],
)
async def test_an_arenas_bomb_meets_the_limits_in_little_memory(status, error, words):
    with answering(gzip.compress(bytes(50 * MB)), status) as opening:
        async with opening as client:
            with within_memory(20 * MB), pytest.raises(error, match=words):
                await client.checkpoint()
