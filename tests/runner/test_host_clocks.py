"""A local bot is charged for its own time, and for nothing that its host or the machine does."""

import os
import resource
import subprocess
import sys
from contextlib import ExitStack
from statistics import median

import psutil
import pytest

from tests.support.cli import of_type
from tests.support.platforms import skip_off_linux
from tests.support.programs_of_bots import echo_bot, endings
from tests.support.timings import SHORT_OVERTIME

pytestmark = pytest.mark.slow

# A hit ends the turn, or one rival in 36 would win before the bot under test has fired.
TINY = "width = 3\nheight = 3\nfleet = [{size = 2}]\nagain_on_hit = false"
SPIN = """
    def spin(seconds):
        until = time.thread_time() + seconds
        while time.thread_time() < until: pass
"""


def match(cli, bot, *options, rival="random", games=2):
    return cli.json("match", bot, rival, "--rules", cli.write("tiny.toml", TINY), "--games", games, *options)[
        "id"
    ]


def reasons(cli, tournament):
    return {reason for _, reason in endings(cli, tournament).values()}


def charges(cli, tournament):
    return [
        shot["elapsed_ms"] for shot in of_type(cli.history(tournament), "shot_fired") if shot["seat"] == 0
    ]


@pytest.fixture
def one_core():
    """Code that pins a bot to a core, so that the other tests keep the rest."""
    skip_off_linux("pinning to a core")
    return f"os.sched_setaffinity(0, [{max(os.sched_getaffinity(0))}])"


def test_with_four_busy_bots_on_a_core_one_that_needs_half_its_limit_is_in_time(cli, one_core):
    bot = echo_bot(cli, start=f"{SPIN}\n    {one_core}", each="if shots: spin(0.1)")
    tournament = match(cli, bot, "--move-ms", 200, "--capacity", 4, games=4)
    assert reasons(cli, tournament) == {"fleet_destroyed"}
    assert median(charges(cli, tournament)) >= 80  # A host that is kept from its core charges less.


@pytest.mark.parametrize(
    "cheat",
    [
        pytest.param("spin(0.8)", id="by itself"),
        pytest.param("time.sleep(0.8)", id="asleep"),
        pytest.param("list(ThreadPoolExecutor(8).map(lambda _: hash_for(0.1), range(8)))", id="in threads"),
        pytest.param("in_children(lambda: spin(0.1))", id="in processes"),
        pytest.param(
            "in_children(lambda: os.setsid() or spin(0.1))", id="in processes that leave its session"
        ),
    ],
)
def test_one_that_takes_more_than_its_limit_is_late_even_on_a_busy_core(cli, one_core, cheat):
    start = f"""{SPIN}
    import hashlib
    from concurrent.futures import ThreadPoolExecutor
    def hash_for(seconds):
        until = time.thread_time() + seconds
        while time.thread_time() < until: hashlib.sha256(bytes(100_000))
    def in_children(work):
        for pid in [os.fork() or os._exit(work() or 0) for _ in range(8)]: os.waitpid(pid, 0)
    {one_core}
    """
    with ExitStack() as running:
        busy = running.enter_context(
            subprocess.Popen([sys.executable, "-c", f"import os\n{one_core}\nwhile 1: pass"])
        )
        running.callback(busy.kill)
        tournament = match(
            cli, echo_bot(cli, start=start, each=f"if shots: {cheat}"), "--move-ms", 300, games=1
        )
    assert reasons(cli, tournament) == {"timeout"}


def test_a_bot_cannot_report_its_own_time(cli):
    lie = 'time.sleep(0.05); answer = json.dumps(prompt["suggestion"] | {"elapsed_ms": 0})'
    assert min(charges(cli, match(cli, echo_bot(cli, each=lie), games=1))) > 0


@pytest.mark.parametrize(("seconds", "game_ms"), [(0.3, 400), (0.004, 20)])
def test_game_ms_bounds_a_local_bot_however_short_its_moves(cli, seconds, game_ms):
    report = cli.json(
        "match", echo_bot(cli, each=f"time.sleep({seconds})"), "random", "--game-ms", game_ms, "--games", 2
    )
    assert reasons(cli, report["id"]) == {"timeout"}


def test_a_bug_of_the_hosts_own_stops_it_and_costs_no_game(cli):
    broken = """
        import seabattle_cli, seabattle_runner.processes.prompts as prompts
        prompts.Prompter.prompt = lambda *_: 1 / 0
        seabattle_cli.main()
    """
    cup = cli.write(
        "cup.toml", f'rules = "{cli.write("tiny.toml", TINY)}"\ngames = 2\nbots = {[echo_bot(cli), "random"]}'
    )
    assert (
        cli.spawn(cli.write("broken.py", broken), "tournament", "run", cup, program=[sys.executable]).wait(60)
        == 1
    )
    (stopped,) = cli.json("tournament", "list")["tournaments"]
    assert reasons(cli, cli.json("tournament", "resume", stopped["id"])["id"]) == {"fleet_destroyed"}


def test_loading_is_not_charged_to_any_process(cli):
    """Only the second process is slow, and takes longer than placing may."""
    load = """
        try: os.mkdir(f"{__file__}.first")
        except FileExistsError: time.sleep(11)
    """
    cli.write(
        "heavy.py", f"import os, time\nfrom seabattle_sdk import Bot\nif 1:{load}\nclass Heavy(Bot): pass"
    )
    options = ("--rules", cli.write("tiny.toml", TINY), "--games", 4, "--capacity", 2)
    bots = "heavy.py:Heavy", echo_bot(cli, start=load)
    for process, tournament in [cli.begin("match", bot, "random", *options) for bot in bots]:
        cli.finish(process)
        assert reasons(cli, tournament) == {"fleet_destroyed"}
        assert max(event["elapsed_ms"] for event in of_type(cli.history(tournament), "fleet_placed")) < 5000


@pytest.mark.parametrize("rivals", [["random"], ["a", "b"]], ids=["one program", "three programs"])
def test_games_wait_when_the_host_is_short_of_files(cli, rivals):
    bots = [name if name == "random" else echo_bot(cli, name) for name in ("mine", *rivals)]
    cup = cli.write(
        "cup.toml", f'rules = "{cli.write("tiny.toml", TINY)}"\ngames = 24\ncapacity = 24\nbots = {bots}'
    )
    done = subprocess.run(
        ["seabattle", "tournament", "run", cup],
        cwd=cli.folder,
        env=cli.env,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)),
        capture_output=True,
        text=True,
        timeout=150,
    )
    assert done.stderr.count("short of open files") == 1, done.stderr
    assert reasons(cli, done.stdout.partition(":")[0]) == {"fleet_destroyed"}


def test_an_answer_that_the_referee_would_refuse_as_too_long_does_not_hang_the_game(cli):
    cli.env |= SHORT_OVERTIME
    long = """answer = json.dumps({"type": "fire", "cell": [0, 0], "x": "x" * 65_490}) if shots else answer"""
    assert reasons(cli, match(cli, echo_bot(cli, each=long), "--move-ms", 300, games=1)) == {"timeout"}


def test_a_late_process_that_spins_is_stopped(cli):
    each = 'open("pids", "a").write(f"{os.getpid()} ")\nwhile shots: pass'
    assert reasons(cli, match(cli, echo_bot(cli, each=each), "--move-ms", 100, games=4)) == {"timeout"}
    assert not any(map(psutil.pid_exists, map(int, (cli.folder / "pids").read_text().split())))
