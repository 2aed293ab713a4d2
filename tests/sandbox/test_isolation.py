import json
import secrets
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil

from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.waiting import until

pytestmark = needs_sandbox

SETTINGS = """
build = "python probe.py --daemon > built.json"
run = "(cat built.json; python probe.py --daemon; touch probe.py || echo read-only) >&2; exec python bot.py"
"""


def processes_with(word):
    return [one for one in psutil.process_iter(["cmdline"]) if word in (one.info["cmdline"] or ())]


def test_a_bot_and_its_build_reach_nothing_outside_and_leave_nothing_behind(user):
    mark, daemon, spy = secrets.token_hex(8), secrets.token_hex(8), user.folder / "spy"
    spy.mkdir()
    echo_bot(user, "spy/bot")
    echo_bot(user, "rival")
    user.write("spy/bot.toml", SETTINGS)
    user.write("spy/probe.py", Path(__file__).with_name("probe.py").read_bytes())
    user.run("organiser", "token")
    litter = [user.folder / "litter", Path("/tmp", mark), Path("/dev/shm", mark)]
    with ExitStack() as held:
        server = held.enter_context(socket.create_server(("127.0.0.1", 0)))
        abstract = held.enter_context(socket.socket(socket.AF_UNIX))
        abstract.bind("\0" + mark)
        abstract.listen()
        waiting = [
            *user.prefix,
            sys.executable,
            "-c",
            "import os; print(os.getpid(), flush=True); input()",
            mark,
        ]
        other = held.enter_context(subprocess.Popen(waiting, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        held.callback(other.communicate, b"\n")
        targets = {
            "home": str(user.folder / "home/organiser.token"),
            "rival": str(user.folder / "rival.py"),
            "port": server.getsockname()[1],
            "pid": int(other.stdout.readline()),
            "mark": mark,
            "daemon": daemon,
            "litter": list(map(str, litter)),
        }
        user.write("spy/targets.json", json.dumps(targets))

        rules = small_rules(user)
        match = user.json(
            "match", "spy", "rival.py", "--sandbox", "--games", 1, "--rules", rules, PRIVATE="x"
        )
        log = (user.folder / f"home/runs/{match['id']}/{match['id']}-1.spy.log").read_text()
        in_build, in_game = (json.loads(line) for line in log.splitlines() if line.startswith("{"))
        assert in_build == in_game == {"worked": [], "root": False}
        assert "read-only" in log
        assert not any(path.exists() for path in litter)
        until(lambda: not processes_with(daemon), 5)

        # The same probe outside a sandbox shows that each attempt can work.
        for path in litter:
            held.callback(path.unlink, missing_ok=True)
        probe = [*user.prefix, sys.executable, spy / "probe.py"]
        *_, said = (subprocess.check_output(probe, env=user.env | {"PRIVATE": "x"}) for _ in range(2))
        assert len(json.loads(said)["worked"]) == 8


def test_an_arena_inside_a_toolchains_folder_stays_hidden(cli):
    """A sandbox sees the Python that we run in, and its packages."""
    packages = cli.folder / "site-packages"
    packages.mkdir()
    (packages / "extra.py").touch()
    home = {"SEABATTLE_HOME": str(packages / "home"), "PYTHONPATH": str(packages)}
    cli.run("organiser", "token", **home)
    echo_bot(cli, start=f"import extra; assert not os.listdir({str(packages / 'home')!r})")
    check = cli.spawn("bot", "check", "mine.py", "--sandbox", "--rules", small_rules(cli), "--json", **home)
    assert cli.finish(check)["ok"]
