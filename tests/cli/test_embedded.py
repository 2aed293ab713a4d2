import json
import re
import socket
import subprocess
import sys

import pytest

from seabattle_engine import PRESETS, VARIANTS, ruleset_from_toml
from tests.support.cli import ROOT, of_type
from tests.support.programs_of_bots import echo_bot
from tests.support.waiting import until


def test_a_match_plays_n_games_and_the_first_shot_alternates(cli):
    done = cli.run("match", "hunter", "hunter", "--games", 7, "--json")
    report = json.loads(done.stdout)
    assert (report["games"], done.stderr) == (7, "")
    assert {row["bot"] for row in report["standings"]} == {"hunter", "hunter-2"}
    history = cli.history(report["id"])
    assert report["moves"] == len(of_type(history, "fleet_placed", "shot_fired"))
    assert [game["first"] for game in of_type(history, "game_scheduled")] == [0, 1, 0, 1, 0, 1, 0]
    assert cli.json("tournament", "status", report["id"]) == report
    (ladder,) = cli.json("ratings")["ladders"]
    assert (ladder["rules"], ladder["anchor"], ladder["ratings"][0]["games"]) == ("traditional", "hunter", 7)


def test_ids_and_names_are_read_as_people_type_them(cli):
    match = cli.json("match", "hunter", "random", "--games", 2)["id"]
    typed, game = f" {match.upper()}", f"{match.upper()}-1"
    assert cli.json("tournament", "status", typed)["id"] == match
    assert cli.out("game", "export", typed) == cli.out("game", "export", match)
    assert cli.out("game", "prompts", game, "--seat", "@Hunter")
    assert cli.json("contest", "status", "--tournament", typed)["students"] == []


def test_an_sprt_stops_once_it_is_decided(cli):
    report = cli.json("match", "hunter", "random", "--sprt", 0, 50, "--capacity", 8)
    assert report["match"]["sprt"]["accepted"] == "H1"
    assert report["match"]["sprt"]["games"] <= report["games"] < 100
    cli.run("audit", "verify", "-", stdin=cli.out("audit", "export", report["id"]).encode())


@pytest.mark.slow
def test_the_demo_plays_all_five_variants(cli):
    said = cli.out("demo", "--pace-ms", 0, "--port", 0, "--no-browser")
    assert said.startswith("Watch at http://127.0.0.1:")
    assert all(f"Demo: {variant}" in said for variant in VARIANTS) and said.count("finished: ") == 5


def test_odd_names_in_a_shown_ruleset_read_back_the_same(cli):
    text = (
        'name = "a \\"b\\" \\\\ Флот ⚓ 🚢"\nzones = {a-1 = [0, 0, 9, 9]}\nfleet = [{size = 2, zone = "a-1"}]'
    )
    shown = cli.out("rules", "show", cli.write("odd.toml", text))
    assert ruleset_from_toml(shown) == ruleset_from_toml(text)
    assert ruleset_from_toml(shown + 'base = "salvo"') == ruleset_from_toml(text)


def test_a_shown_ruleset_reads_back_the_same(cli):
    assert ruleset_from_toml(cli.out("rules", "show", "land-and-sea")) == PRESETS["land-and-sea"]
    assert [line.split()[0] for line in cli.out("rules", "list").splitlines()[2:]] == list(PRESETS)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("match random hunter --rules slavo", "did you mean salvo?"),
        ("match random hunter --games 0", "games goes from 1"),
        ("match random hunter --sprt 5 0", "E0 below E1"),
        ("match random @alice", "seabattle serve all"),
        ("tournament run gone.toml", "gone.toml"),
        ("tournament resume gone", "no tournament 'gone'"),
        ("game show ../x", "no game"),
        ("audit export gone", "no game or tournament"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, args, words):
    assert words in cli.error(*args.split())


def test_servers_that_are_down_are_named_without_their_passwords(cli):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        urls = {
            "SEABATTLE_DATABASE_URL": f"postgresql://u:sesame@{address}/d",
            "SEABATTLE_BROKER_URL": f"amqp://u:sesame@{address}/",
        }
        errors = [
            cli.error("match", "random", "hunter", code=1, **urls),
            cli.error("bot", "run", "hunter", "--url", f"amqp://bot.a:sesame@{address}/", code=1),
        ]
    assert all(address in error and "sesame" not in error for error in errors)


def test_help_imports_nothing_heavy():
    code = "import sys, seabattle_cli.commands; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split())
    assert "typer" in loaded and not loaded & {"sqlalchemy", "numpy", "fastapi", "pydantic", "aio_pika"}


LONG_RULES = "width = 26\nheight = 26\ntouching = 'anywhere'\nfleet = [{}]".format(
    f"{{size = 1, kind = '{'k' * 40}'}}," * 670
)


def test_a_ruleset_longer_than_a_bots_line_is_played(cli):
    report = cli.json(
        "match", "random", "hunter", "--games", 1, "--rules", cli.write("long.toml", LONG_RULES)
    )
    assert (
        cli.json("audit", "verify", "-", stdin=cli.out("audit", "export", report["id"]).encode())["games"]
        == 1
    )


def test_a_tournament_whose_first_event_could_not_be_verified_is_refused(cli):
    text = f"bots = ['random', 'hunter']\nrules = {[cli.write('long.toml', LONG_RULES)] * 32}"
    assert "line 2: a tournament's settings may take" in cli.error(
        "tournament", "run", cli.write("cup.toml", text)
    )


@pytest.mark.slow
def test_a_long_run_prints_progress_into_a_file(cli):
    resting = echo_bot(cli, each="while number > 1: time.sleep(1)")
    process = cli.spawn("match", resting, "random", "--games", 1_000_000, "--move-ms", 100_000)
    until(lambda: re.search(r"[1-9].* of 1,000,000 games after", (cli.folder / "spawned.log").read_text()))
    assert process.poll() is None
