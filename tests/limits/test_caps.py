"""Input at a limit is taken and input past it is refused, in a process with little memory and time."""

import json
import resource
import subprocess
import sys

import pytest

from seabattle_protocol import limits
from tests.support.cli import ROOT
from tests.support.platforms import skip_off_linux
from tests.support.rig import rigged

pytestmark = pytest.mark.slow

MEGABYTES, CPU_SECONDS = 400, 30


def capped(cli, *argv):
    skip_off_linux("a cap on memory")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)

    env = cli.env | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(ROOT)}
    return subprocess.run(argv, cwd=cli.folder, env=env, preexec_fn=cap, capture_output=True, text=True)


def cup(bots, games):
    return f"games = {games}\nbots = {json.dumps(['random'] * bots)}"


@pytest.mark.parametrize(
    ("command", "text", "code", "words"),
    [
        ("fleet check /dev/zero", "", 2, "65,536 bytes"),
        ("tournament check /dev/zero", "", 2, "1,048,576 bytes"),
        ("audit verify /dev/zero", "", 1, "2,097,152 bytes"),
        ("audit journal /dev/zero", "", 2, "not a journal"),
        ("audit watch http://127.0.0.1:1 --state seen --against /dev/zero", "", 2, "400,000 bytes"),
        ("audit verify FILE", "[" * 1_000_000, 1, "16 deep"),
        ("fleet check FILE", "a1-z26 " * 9000, 2, "not along a row"),
        ("fleet check FILE", "a1-a26 " * 9000, 1, "off the board"),
        ("fleet check FILE", "-" * 65_000 + "x", 2, "cannot read"),
        (
            "rules show ./FILE",
            "width = 26\nheight = 26\nfleet = [{size = 26, count = 25, shape = 'joined'}]",
            2,
            "no placement",
        ),
        ("tournament check FILE", cup(1025, 1), 2, "1,024 bots"),
        ("tournament check FILE", cup(2, 1_000_001), 2, "1,000,000"),
        ("tournament check FILE", cup(1024, 2), 2, "1,000,000 games"),
        ("tournament check FILE", cup(1024, 1), 0, "523,776 games"),
        ("match random random --capacity 4097", "", 2, "4096"),
        ("game list --limit 1001", "", 2, "1000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_the_command_line(cli, command, text, code, words):
    cli.write("FILE", text)
    done = capped(cli, "seabattle", *command.split())
    assert (done.returncode, "Traceback" in done.stderr) == (code, False), done.stderr[-500:]
    assert words in done.stdout + done.stderr


def test_the_referee(cli):
    done = capped(
        cli, sys.executable, "-c", "from tests.limits.test_caps import at_the_referee as run; run()"
    )
    assert done.returncode == 0, done.stderr[-2000:]


@rigged
async def at_the_referee(rig):
    def padded(size):
        return b'{"type":"sync","game":"none","x":"'.ljust(size - 2, b"x") + b'"}'

    def nested(depth):
        return b'{"type":"sync","game":"none","x":%b%b}' % (b"[" * (depth - 1), b"]" * (depth - 1))

    line = limits.LINE_BYTES
    for number, (body, code, words) in enumerate(
        [
            (padded(line), "unknown_game", ""),
            (padded(line + 1), "too_large", "65,536"),
            (nested(16), "unknown_game", ""),
            (nested(17), "too_large", "16 deep"),
            ((padded(line - 1) + b"\n") * 16, "unknown_game", ""),
            ((padded(line - 1) + b"\n") * 16 + b" ", "too_large", "1,048,576"),
            (b"x\n" * 9000, "malformed", ""),
            (b"x\n" * limits.MESSAGE_LINES, "flooding", "moved no game"),
            (b"x\n" * 500_000, "too_large", "32,768"),
            (b"[" * limits.MESSAGE_BYTES, "too_large", "65,536"),
            (b'{"type":"hello","capacity":4096}', None, ""),
            (b'{"type":"hello","capacity":4097}', "too_large", "4,096"),
        ]
    ):
        heard = await (await rig.bot(f"bot{number}")).send(body)
        assert (
            0 < len(heard) <= 100 and heard[0].get("code") == code and words in heard[0].get("message", "")
        ), number
    assert (await rig.begin())["want"] == "fire"
