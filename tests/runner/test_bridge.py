"""What goes wrong with programs that play over standard input and output."""

import json
import signal
import subprocess
import sys

import psutil
import pytest

from seabattle_runner.processes.logs import HEAD_BYTES
from tests.support.cli import of_type
from tests.support.programs_of_bots import echo_bot, endings, moves_by_game, small_rules
from tests.support.timings import SHORT_OVERTIME
from tests.support.waiting import until

pytestmark = pytest.mark.slow

PLAYED_OUT = "fleet_destroyed"


def match(cli, bot, *options, games=3):
    return cli.json("match", bot, "random", "--rules", small_rules(cli), "--games", games, *options)["id"]


def reasons(cli, tournament):
    return [reason for _, (_, reason) in sorted(endings(cli, tournament).items())]


def test_noise_goes_to_a_bounded_log_and_the_game_goes_on(cli):
    noise = r"""
        out = sys.stdout.buffer
        out.write(b'thinking\r\n\xff\xfe\n{"no":"type"}\n[1]\nsending {"type":"resign"}\n')
        if shots == 1:
            sys.stderr.write("e" * 20_000_000)
            out.write(b"x" * 20_000_000 + b'{"type":"resign"}\n')
        out.write(answer.encode() + (b"\r\n" if shots % 2 else b""))
        out.flush()
        continue
    """
    tournament = match(cli, echo_bot(cli, each=noise), games=2)
    assert reasons(cli, tournament) == [PLAYED_OUT] * 2
    log = cli.out("game", "log", f"{tournament}-2", "mine")
    assert log.startswith("thinking\n\\xff\\xfe\n") and "bytes are left out" in log
    assert len(log) < 2 * HEAD_BYTES + 1000
    assert not of_type(cli.history(tournament), "command_rejected")


def test_a_bot_that_exits_or_falls_silent_loses_that_game_alone(cli):
    cli.env |= SHORT_OVERTIME
    habits = """
        if (number, shots) == (1, 3): sys.exit("out of powder")
        if (number, shots) == (3, 3): time.sleep(600)
    """
    tournament = match(cli, echo_bot(cli, each=habits), "--move-ms", 700, games=4)
    assert reasons(cli, tournament) == ["crashed", PLAYED_OUT, "timeout", PLAYED_OUT]
    assert "out of powder\n[seabattle] no answer" in cli.out("game", "log", f"{tournament}-1", "mine")
    assert "random wins: crashed" in cli.out("game", "show", f"{tournament}-1")
    (listed,) = cli.json("game", "list", "--loser", "mine", "--reason", "timeout")["games"]
    assert listed["id"] == f"{tournament}-3"
    cli.run("audit", "verify", "-", stdin=cli.out("audit", "export", tournament).encode())


def test_a_late_answer_never_lands_in_the_next_game(cli):
    late = """if (number, shots) == (1, 1): time.sleep(0.75); answer = '{"type":"resign"}'"""
    tournament = match(cli, echo_bot(cli, each=late), "--move-ms", 700, games=2)
    assert reasons(cli, tournament) == ["timeout", PLAYED_OUT]


def test_a_slow_start_is_not_charged(cli):
    assert reasons(cli, match(cli, echo_bot(cli, start="time.sleep(2)"), "--move-ms", 500, games=1)) == [
        PLAYED_OUT
    ]


def test_a_bot_may_play_one_game_and_exit(cli):
    assert reasons(cli, match(cli, echo_bot(cli, over="time.sleep(0.2); break"))) == [PLAYED_OUT] * 3


@pytest.mark.parametrize(
    ("bot", "named"),
    [
        ("mine=./gone", "gone"),
        ("mine=python gone.py", "gone.py"),
        ("mine=no-such-program --fast", "no-such-program"),
        ("mine=gone.py:Bot", "gone.py"),
        ("mine=broken.py:Bot", "No module named 'gone'"),
        ("mine=cd gone && ./bot", "gone"),
    ],
)
def test_a_wrong_path_is_named_before_any_game(cli, bot, named):
    cli.write("broken.py", "import gone")
    assert named in cli.error("match", bot, "random")
    assert not (cli.folder / "home/runs").exists()


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_the_run(cli, ending):
    command = echo_bot(cli).partition("=")[2]
    stray = f"{sys.executable} -c 'import os, time; os.setsid(); time.sleep(600)'"
    cli.write(
        "wrap.sh", f"sleep 600 & echo $! >> pids\n{stray} & echo $! >> pids\necho $$ >> pids\n{command}\n"
    )
    process, _ = cli.begin("match", "mine=wrap.sh", "random", "--games", 100_000 if ending else 1)
    children = [int(pid) for pid in (cli.folder / "pids").read_text().split()]
    assert len(children) == 3

    def survivors():
        found = [p for p in psutil.process_iter(["status"]) if p.pid in children]
        return [p for p in found if p.info["status"] != psutil.STATUS_ZOMBIE]

    if ending:
        until(lambda: cli.json("game", "list")["games"])
        assert len(survivors()) == 3
        process.send_signal(ending)
    if ending != signal.SIGKILL:
        report = cli.finish(process, code=130 if ending else 0)
        assert report["status"] == ("cancelled" if ending else "finished")
    until(lambda: not survivors(), 10)


def test_a_seed_gives_the_same_games_at_any_capacity_even_in_two_runs_at_once(cli):
    common = [
        "match",
        echo_bot(cli),
        "hunter",
        "--rules",
        small_rules(cli),
        "--games",
        8,
        "--seed",
        7,
        "--json",
    ]
    runs = [cli.spawn(*common, "--capacity", capacity) for capacity in (1, 4)]
    one, other = (moves_by_game(cli.history(cli.finish(run)["id"])) for run in runs)
    assert one == other
    assert len({json.dumps(moves) for moves in one.values()}) == 8


def test_bots_get_none_of_the_services_secrets(cli):
    bot = echo_bot(cli, start="print(dict(os.environ), file=sys.stderr)")
    tournament = cli.json("match", bot, "random", "--games", 1, SEABATTLE_SIGNING_KEY="ab" * 32)["id"]
    log = cli.out("game", "log", f"{tournament}-1", "mine")
    assert "PYTHONUNBUFFERED" in log and "abab" not in log


@pytest.mark.parametrize("rules", ["salvo", "flying-dutchman"])
def test_game_prompts_gives_the_exact_input_again(cli, rules):
    record = 'open("input", "a").write(line)'
    mistake = """\nif shots == 2: answer = '{"type":"fire","cell":"x"}'"""
    tournament = cli.json(
        "match", "hunter", echo_bot(cli, each=record + mistake, over=record), "--rules", rules, "--games", 1
    )["id"]
    lines = cli.out("game", "prompts", f"{tournament}-1", "--seat", 1)
    assert lines == (cli.folder / "input").read_text()
    views = [json.loads(line).get("view", {}) for line in lines.splitlines()]
    assert any("?" in "".join(view.get("enemy", "")) or len(view.get("outline", "")) == 8 for view in views)
    assert "has a command rejected" in cli.out(
        "game", "show", f"{tournament}-1", "--seq", 150 if rules != "salvo" else 12
    )


def test_an_sdk_bot_may_print_and_its_traceback_is_in_its_log(cli):
    source = """
        from seabattle_sdk import Bot
        class Mine(Bot):
            def fire(self, view):
                print('{"type":"resign"}')
                return view.unfired[0] if len(view.shots) < 2 else 1 / 0
    """
    tournament = match(cli, f"mine={cli.write('random.py', source)}:Mine", games=2)
    assert reasons(cli, tournament) == ["crashed"] * 2
    assert "ZeroDivisionError" in cli.out("game", "log", f"{tournament}-2", "mine")
    prompts = cli.out("game", "prompts", f"{tournament}-2", "--seat", "mine").encode()
    again = subprocess.run(
        [sys.executable, "-P", "-m", "seabattle_sdk.stdio", "random.py:Mine"],
        cwd=cli.folder,
        input=prompts,
        capture_output=True,
    )
    assert b"ZeroDivisionError" in again.stderr
