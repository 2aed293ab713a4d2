"""Classes with parameters, in the commands that name a bot."""

import csv
import subprocess
import sys

import pytest

from tests.support.cli import of_type
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import small_rules
from tests.support.waiting import until

pytestmark = pytest.mark.slow

TUNED = """
    import time
    from seabattle_sdk import Bot

    class Tuned(Bot):
        start, follow, rest, unused = 0, 1.0, 0.0, 0

        def __init__(self):
            self.first = self.start

        def fire(self, view):
            time.sleep(self.rest)
            if not view.shots:
                return self.first, 0
            beside = [cell for hit in view.hits for cell in view.neighbours(hit)]
            return self.random.choice(self.random.random() < self.follow and beside or view.unfired)

    class Crowded(Tuned):
        games_at_once = "many"
"""


@pytest.fixture(autouse=True)
def tuned(cli):
    cli.write("tuned.py", TUNED)


def openings(cli, tournament):
    """Each bot's first cells."""
    history, found = cli.history(tournament), {}
    for game in of_type(history, "game_started"):
        shots = [one for one in of_type(history, "shot_fired") if one["game"] == game["game"]]
        for seat, name in enumerate(game["players"]):
            found.setdefault(name, set()).update([one["cell"][0] for one in shots if one["seat"] == seat][:1])
    return found


def test_two_settings_meet_and_are_rated_apart_and_keep_their_values_when_resumed(cli):
    bots = ["tuned.py:Tuned:start=1,rest=0.003", "tuned.py:Tuned:start=3"]
    cup = cli.write("cup.toml", f"bots = {bots}\ngames = 30\ncapacity = 1\nrules = '{small_rules(cli)}'")
    running, tournament = cli.begin("tournament", "run", cup)
    until(lambda: cli.json("game", "list")["games"])
    running.terminate()
    running.wait()
    assert cli.json("tournament", "resume", tournament)["games"] == 30
    found = openings(cli, tournament)
    assert found == {"tuned-rest-0-003-start-1": {1}, "tuned-start-3": {3}}
    rated = cli.out("ratings", "--rules", "small.toml")
    assert all(name in rated for name in found)


def test_check_and_the_sdks_own_command_take_them(cli):
    assert "Tuned has no parameter strat" in cli.error("bot", "check", "tuned.py:Tuned:strat=1")
    assert "in a bot.toml" in cli.error("bot", "submit", "tuned.py:Tuned:start=1", "--as", "ada")
    match = cli.json("match", "mine=tuned.py:Tuned:start=2", "random", "--games", 1)["id"]
    prompts = cli.out("game", "prompts", f"{match}-1", "--seat", "mine")
    command = [sys.executable, "-m", "seabattle_sdk.stdio", "tuned.py:Tuned:start=4"]
    said = subprocess.run(command, cwd=cli.folder, input=prompts, capture_output=True, text=True).stdout
    assert '"cell":[4,0]' in said.splitlines()[2]


@needs_sandbox
def test_they_are_part_of_a_sandboxed_version_and_of_its_rerun(cli):
    bots = ("tuned.py:Tuned:start=1", "tuned.py:Tuned:start=2")
    report = cli.json("match", *bots, "--sandbox", "--games", 1, "--rules", small_rules(cli))
    assert openings(cli, report["id"]) == {"tuned-start-1": {1}, "tuned-start-2": {2}}
    assert len({row["version"] for row in report["standings"]}) == 2
    assert cli.json("audit", "rerun", f"{report['id']}-1", "--seat", "tuned-start-2")["same"]
    measure = ("bot", "measure", "tuned.py:Tuned", "--vary", "follow=0,1", "--games", 4, "--seed", 1)
    assert cli.json(*measure, "--sandbox")["pairs"] == cli.json(*measure)["pairs"]


def test_values_meet_the_same_boards_and_the_best_is_confirmed_on_new_ones(cli):
    measure = ("bot", "measure", "tuned.py:Tuned:follow=0", "--rules", "hasbro", "--games", 40, "--seed", 1)
    found = cli.json(*measure, "--vary", "follow=0,1,0.05", "--rows", "rows.csv")
    assert [row["parameters"] for row in found["bots"]] == [{"follow": one} for one in ("0", "1", "0.05")]
    assert found["best"] == found["bots"][1]["bot"] and found["pairs"][0]["low"] > 0
    again = [row["bot"] for row in found["confirmation"]["bots"]]
    assert (again[0], again[2]) == (found["best"], "tuned-follow-0")
    fleets = {}
    for row in csv.DictReader((cli.folder / "rows.csv").read_text("utf-8-sig").splitlines()):
        fleets.setdefault(row["board"], set()).add(row["fleet"])
    assert [len(one) for one in fleets.values()] == [1] * 80 and len(set.union(*fleets.values())) == 80

    said = cli.out(*measure, "--vary", "follow=0,1", "--vary", "start=0,5")
    assert "the best of 4 is flattered" in said and "40 new boards" in said
    assert "is better than tuned-follow-0 (unchanged)" in said
    said = cli.out(*measure, "--vary", "follow=0,1")
    assert "follow=1 is better than follow=0" in said and "flattered" not in said
    assert "Does the bot read" in cli.out(*measure, "--vary", "unused=0,1")

    from_file = cli.run(*measure, "--vary", "follow=0,1,0.5", "--fleets", "rows.csv", "--games", 1000)
    assert "the other half are kept" in from_file.stderr and "40 new boards" in from_file.stdout


def test_the_best_hider_is_the_one_that_lasts_longest(cli):
    source = """
        from seabattle_sdk import Bot
        class Row(Bot):
            y = 0
            def place_fleet(self, view): return [[(0, self.y), (1, self.y)]]
            def fire(self, view): return view.unfired[0]
    """
    rules = cli.write("one.toml", "width = 4\nheight = 4\nfleet = [{size = 2}]")
    bot = f"{cli.write('row.py', source)}:Row"
    said = cli.out(
        "bot",
        "measure",
        bot,
        "--hiding",
        "--against",
        bot,
        "--vary",
        "y=0,3,1",
        "--rules",
        rules,
        "--games",
        2,
    )
    assert "y=3 is better than y=1 against row" in said


def test_measure_refuses_what_a_match_refuses(cli):
    for command in (("match", "tuned.py:Crowded", "random"), ("bot", "measure", "tuned.py:Crowded")):
        assert 'games_at_once must be a whole number from 1 to 4,096, not "many"' in cli.error(*command)
    assert "it has follow=1.0" in cli.error("bot", "measure", "tuned.py:Tuned", "--vary", "folow=1,2")
    assert "only a Python class" in cli.error("bot", "measure", "hunter", "--vary", "edge=1,2")
