import csv
import json
import signal
import sys
from collections import Counter

import psutil
import pytest

from seabattle_competition.means import estimate
from tests.support.programs_of_bots import echo_bot, hello, small_rules
from tests.support.waiting import until

pytestmark = pytest.mark.slow

SWEEP = """
    if prompt["want"] == "fire":
        y, x = divmod("".join(prompt["view"]["enemy"]).index("."), 5)
        answer = json.dumps({"type": "fire", "cell": [x, y]})
"""


@pytest.mark.parametrize(("rules", "cells", "decks"), [("traditional", 100, 18), ("hasbro", 100, 17)])
def test_random_needs_the_shots_that_the_formula_gives(cli, rules, cells, decks):
    (bot,) = cli.json("bot", "measure", "random", "--rules", rules, "--games", 150, "--seed", 1)["bots"]
    assert bot["low"] < decks * (cells + 1) / (decks + 1) < bot["high"] < bot["low"] + 2
    assert sum(bot["histogram"].values()) == 150 and not bot["failures"]


def test_bots_get_the_same_boards_and_a_seed_repeats_them(cli):
    bots = [echo_bot(cli, name, each=SWEEP) for name in ("one", "other")]
    runs = [
        cli.json("bot", "measure", *bots, "--rules", small_rules(cli), "--games", 20, "--seed", 1)
        for _ in "12"
    ]
    assert runs[0]["pairs"] == [{"bot": "one", "rival": "other", "mean_difference": 0, "low": 0, "high": 0}]
    assert runs[0]["bots"][0]["histogram"] == runs[1]["bots"][1]["histogram"]
    assert len(runs[0]["bots"][0]["histogram"]) > 3


def test_the_admiral_needs_fewer_shots_than_hunter(cli):
    said = cli.out("bot", "measure", "admiral", "hunter", "--rules", "hasbro", "--games", 20, "--seed", 1)
    assert "admiral needs fewer shots than hunter" in said and "drawn evenly" in said and "####" in said


@pytest.mark.parametrize("rules", ["salvo:rounds=2", "moving.toml"])
def test_the_target_never_finishes_first(cli, rules):
    cli.write(
        "moving.toml", "width = 4\nheight = 4\nfleet = [{size = 3}]\nmovable = true\nagain_on_hit = false"
    )
    (bot,) = cli.json("bot", "measure", "random", "--rules", rules, "--games", 60, "--seed", 1)["bots"]
    assert not bot["failures"] and list(bot["histogram"])[-1] in ("100", "16")


def test_a_failed_board_counts_as_every_cell_and_a_broken_bot_is_stopped(cli):
    options = ["--rules", small_rules(cli), "--games", 6]
    (bot,) = cli.json("bot", "measure", echo_bot(cli, each="assert (number, shots) != (4, 2)"), *options)[
        "bots"
    ]
    assert bot["failures"] == {"crashed": 1} and "25" in bot["histogram"]
    assert "cleared none" in cli.error(
        "bot", "measure", echo_bot(cli, each="assert not shots"), *options, code=1
    )
    assert "plays from its own machine" in cli.error("bot", "measure", "@far", *options)


def test_the_interval_is_students():
    assert estimate(Counter([1, 3])) == (2, pytest.approx(12.706))
    assert estimate(Counter(range(11)))[1] == pytest.approx(2.228, abs=0.005)


def fixed_hider(cli, name, row):
    units = [[[x, row] for x in range(3)], [[x, 2] for x in range(2)]]
    each = f'if not shots: answer = json.dumps({{"type": "place_fleet", "units": {units}}})'
    return echo_bot(cli, name, each=each)


def test_it_clears_another_bots_fleets_or_a_files_and_writes_a_row_for_each(cli):
    sweep, options = echo_bot(cli, "sweep", each=SWEEP), ("--rules", small_rules(cli), "--games", 6)
    found = cli.json("bot", "measure", sweep, "--fleets", fixed_hider(cli, "low", 4), *options)
    assert (found["fleets"], found["bots"][0]["histogram"]) == ("low", {"23": 6})

    first = cli.json("bot", "measure", sweep, "hunter", "--fleets", "admiral", "--rows", "rows.csv", *options)
    rows = list(csv.DictReader((cli.folder / "rows.csv").read_text().splitlines()))
    assert [(row["board"], row["shooter"]) for row in rows] == [
        (n, bot) for n in "123456" for bot in ("sweep", "hunter")
    ]
    assert (
        len({row["fleet"] for row in rows}) > 1 and len({(row["board"], row["fleet"]) for row in rows}) == 6
    )
    assert Counter(row["shots"] for row in rows[::2]) == first["bots"][0]["histogram"]
    cut = cli.run("bot", "measure", sweep, "--fleets", "rows.csv", *options[:2], "--json")
    assert "--games is cut from 1,000 to 6" in cut.stderr
    again = json.loads(cut.stdout)
    assert (again["games"], again["bots"][0]["histogram"]) == (6, first["bots"][0]["histogram"])
    assert "write over" in cli.error(
        "bot", "measure", sweep, "--fleets", "rows.csv", "--rows", "rows.csv", *options
    )
    assert "cannot read none.csv" in cli.error("bot", "measure", sweep, "--fleets", "none.csv")


def test_hiding_is_how_long_a_bots_fleets_last(cli):
    hiders = fixed_hider(cli, "low", 4), fixed_hider(cli, "high", 0)
    options = (
        "--hiding",
        "--against",
        echo_bot(cli, "sweep", each=SWEEP),
        "--rules",
        small_rules(cli),
        "--games",
        4,
    )
    found = cli.json("bot", "measure", *hiders, *options, "--against", "hunter")
    assert [(row["bot"], row["mean_shots"]) for row in found["bots"] if row["shooter"] == "sweep"] == [
        ("low", 23),
        ("high", 12),
    ]
    assert [(pair["bot"], pair["shooter"]) for pair in found["pairs"]] == [
        ("low", "sweep"),
        ("low", "hunter"),
    ]
    assert "low hides better than high against sweep (+11.00 shots" in cli.out(
        "bot", "measure", *hiders, *options
    )
    broken = echo_bot(cli, "broken", each="assert shots")
    assert "broken failed to hide on board" in cli.error("bot", "measure", broken, *options, code=1)


def test_a_bot_that_hides_moves_its_own_dutchman(cli):
    cli.write(
        "moving.toml", "width = 4\nheight = 4\nfleet = [{size = 3}]\nmovable = true\nagain_on_hit = false"
    )
    hider = echo_bot(cli, each='open("asked", "a").write(prompt["want"] + " ")')
    cli.run(
        "bot", "measure", hider, "--hiding", "--against", "hunter", "--rules", "moving.toml", "--games", 2
    )
    assert Counter((cli.folder / "asked").read_text().split()) == {"place_fleet": 2, "move_dutchman": 4}


# Each of its moves depends on all that it has been shown, and some are illegal.
NOSY = """
import os
from seabattle_sdk import Bot

class Nosy(Bot):
    def __init__(self):
        self.seen = self.random.random()

    def errs(self, view):
        self.random.seed(repr((self.seen, self.random.random(), view.state, view.events[-3:], view.time_ms)))
        self.seen = self.random.random()
        print('{"type":"resign"}')
        return self.seen

    def place_fleet(self, view):
        return [[(0, 0)]] if self.errs(view) < 0.3 else super().place_fleet(view)

    def fire(self, view):
        return (-1, 0) if self.errs(view) < 0.002 else super().fire(view)

    def game_over(self, view):
        with open(os.environ["ENDINGS"], "a") as file:
            file.write(f"{self.seen} {view.won} {view.revealed}\\n")
"""


@pytest.mark.parametrize("rules", ["traditional", "salvo", "land-and-sea", "flying-dutchman"])
def test_a_class_plays_the_same_inside_its_process_as_by_prompts(cli, rules):
    target, found = f"{cli.write('nosy.py', NOSY)}:Nosy", []
    for way, command in (
        ("inside", target),
        ("prompted", f"{sys.executable} -m seabattle_sdk.stdio {target}"),
    ):
        options = ("--rules", rules, "--games", 6, "--seed", 1, "--rows", f"{way}.csv")
        cli.run("bot", "measure", f"nosy={command}", *options, ENDINGS=f"{way}.txt")
        found.append(
            [sorted((cli.folder / f"{way}.{end}").read_text().splitlines()) for end in ("csv", "txt")]
        )
    assert found[0] == found[1] and len(found[0][1]) == 6


def class_bot(cli, name="mine", *, start="", fire="pass", over="pass"):
    """`first` is true for one board of the whole run."""
    source = f"""
import os, sys, time
from seabattle_sdk import Bot
{start}
class Mine(Bot):
    def __init__(self):
        try:
            self.first = not os.mkdir("{name}.first")
        except FileExistsError:
            self.first = False

    def fire(self, view):
        {fire}
        return super().fire(view)

    def game_over(self, view):
        {over}
"""
    return f"{name}={cli.write(f'{name}.py', source)}:Mine"


def test_a_class_that_fails_loses_only_that_board(cli):
    habits = {
        "raises": ("1 / 0", "crashed"),
        "exits": ("sys.exit()", "crashed"),
        "dies": ("os.kill(os.getpid(), 9)", "crashed"),
        "reads": ("input()", "crashed"),
        "sleeps": ("time.sleep(600)", "timeout"),
        "spins": ("sum(range(10**15))", "timeout"),
        "dawdles": ("time.sleep(0.9)", "timeout"),
        "strays": ("return 9, 9", "illegal_commands"),
    }
    bots = [class_bot(cli, name, fire=f"if self.first: {code}") for name, (code, _) in habits.items()]
    bots.append(class_bot(cli, "leaves", over="os._exit(1)"))
    found = cli.json("bot", "measure", *bots, "--rules", small_rules(cli), "--games", 8, "--move-ms", 300)
    rows = {row["bot"]: row for row in found["bots"]}
    assert {name: row["failures"] for name, row in rows.items()} == {
        name: {reason: 1} for name, (_, reason) in habits.items()
    } | {"leaves": {}}
    assert rows["sleeps"]["slowest_ms"] >= 300


def test_a_class_loads_and_finishes_in_its_own_time(cli):
    start = "import atexit; time.sleep(0.7); atexit.register(lambda: time.sleep(1.5) or open('saved', 'w'))"
    bot = class_bot(cli, start=start, fire="time.sleep(0.002)", over="time.sleep(0.5)")
    (row,) = cli.json("bot", "measure", bot, "--rules", small_rules(cli), "--games", 4, "--move-ms", 300)[
        "bots"
    ]
    assert not row["failures"] and row["thinking_ms"] >= 2 and (cli.folder / "saved").exists()


def test_a_class_that_cannot_be_loaded_is_reported_with_its_last_words(cli):
    said = cli.error("bot", "measure", class_bot(cli, start="print('my table'); import no_such_module"))
    assert "cannot start mine: it exited with code 1" in said
    assert "my table" in said and "No module named 'no_such_module'" in said


def test_a_program_gets_as_many_boards_as_it_offers_to_play_and_is_not_charged_for_their_wait(cli):
    bot = echo_bot(
        cli,
        start=f"{hello(games_at_once=8)}; playing = set()",
        each="""
            playing.add(number)
            open("at-once", "a").write(f"{os.getpid()} {len(playing)}\\n")
            time.sleep(0.02 * (len(playing) == 8))
        """,
        over='playing.remove(int(prompt["game"].rpartition("-")[2]))',
    )
    cli.write("tiny.toml", "width = 3\nheight = 2\nfleet = [{size = 2}]")
    cores = len(psutil.Process().cpu_affinity())
    (row,) = cli.json("bot", "measure", bot, "--rules", "tiny.toml", "--games", 31 * cores)["bots"]
    processes, at_once = zip(*map(str.split, (cli.folder / "at-once").read_text().splitlines()), strict=True)
    assert (len(set(processes)), max(map(int, at_once)), row["failures"]) == (cores, 8, {})
    assert row["slowest_ms"] >= 15 and row["thinking_ms"] < 40


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_ctrl_c_or_a_kill_leaves_no_process_of_a_class_that_hangs(cli, sent, code):
    note = 'open("pids", "a").write(f"{os.getpid()} {os.fork() or time.sleep(600)} ")'
    process = cli.spawn(
        "bot", "measure", class_bot(cli, fire=f"{note}; time.sleep(600)"), "--move-ms", 600_000
    )
    pids = until(lambda: (cli.folder / "pids").exists() and (cli.folder / "pids").read_text().split())
    process.send_signal(sent)
    assert process.wait(60) == code
    until(
        lambda: all(
            one.info["status"] == psutil.STATUS_ZOMBIE
            for one in psutil.process_iter(["status"])
            if str(one.pid) in pids
        )
    )


def test_a_program_that_plays_one_game_at_a_time_meets_the_hiders_in_a_fixed_order(cli):
    shooter = echo_bot(cli, each="if shots: assert number >= last; last = number", start="last = 0")
    options = ("--hiding", "--against", shooter, "--rules", small_rules(cli), "--games", 16)
    assert not any(
        row["failures"] for row in cli.json("bot", "measure", "hunter", "random", *options)["bots"]
    )


@pytest.mark.parametrize(("habit", "reason"), [("time.sleep(600)", "timeout"), ("sys.exit(1)", "crashed")])
def test_a_program_that_fails_on_one_of_its_many_boards_loses_only_that(cli, habit, reason):
    bot = echo_bot(cli, start=hello(games_at_once=64), each=f"if (number, shots) == (20, 3): {habit}")
    options = ("--rules", small_rules(cli), "--games", 40, "--move-ms", 300)
    assert cli.json("bot", "measure", bot, *options)["bots"][0]["failures"] == {reason: 1}
