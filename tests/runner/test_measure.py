import csv
import json
from collections import Counter

import pytest

from seabattle_competition.means import estimate
from tests.support.programs_of_bots import echo_bot, small_rules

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
