"""Running a tournament: resuming it, pausing it, and doing without a bot."""

import csv
import io
import json
import signal
import sqlite3
from contextlib import closing, suppress

import pytest

from tests.support.cli import Cli, of_type
from tests.support.programs_of_bots import echo_bot, moves_by_game, small_rules
from tests.support.servers import management
from tests.support.timings import SHORT_LEASE
from tests.support.waiting import until

pytestmark = pytest.mark.slow

# The bot holds its third shot of game 3 until the test lets it go.
GATE = """
    if (number, shots) == (3, 3):
        open("reached", "w").close()
        while not os.path.exists("go"): time.sleep(0.02)
"""


@pytest.fixture
def cli(request, tmp_path):
    """Embedded, unless a test asks for the stack."""
    settings = {}
    if getattr(request, "param", None) == "stack":
        shared = request.getfixturevalue("arena").cli.env
        settings = {
            key: value for key, value in shared.items() if key.startswith("SEABATTLE_") and "HOME" not in key
        }
    with Cli(tmp_path, settings) as command:
        yield command


def begin_until_the_gate(cli, move_ms=60_000):
    bots = json.dumps([echo_bot(cli, each=GATE), "hunter"])
    cup = f'rules = "{small_rules(cli)}"\ngames = 6\nseed = 5\nmove_ms = {move_ms}\nbots = {bots}'
    process, tournament = cli.begin("tournament", "run", cli.write("cup.toml", cup))
    until((cli.folder / "reached").exists)
    return process, tournament


def verified(cli, tournament):
    export = cli.out("audit", "export", tournament)
    cli.run("audit", "verify", "-", stdin=export.encode())
    return [json.loads(line) for line in export.splitlines()]


def test_resume_after_kill_9_ends_as_run_would(cli):
    cli.env |= SHORT_LEASE
    process, tournament = begin_until_the_gate(cli, move_ms=1500)
    process.kill()
    cli.write("go", "")
    resumed = cli.json("tournament", "resume", tournament)
    whole = cli.json("tournament", "run", "cup.toml")
    assert resumed | {"id": "", "seconds": 0} == whole | {"id": "", "seconds": 0}
    assert moves_by_game(verified(cli, tournament)) == moves_by_game(cli.history(whole["id"]))


def reasons(cli, tournament):
    return {end["reason"] for end in of_type(verified(cli, tournament), "game_finished")}


def begin_with_a_short_limit(cli):
    """Its processes take longer to start than a move may, and games are in play until the test ends it."""
    bot = echo_bot(cli, start="time.sleep(0.5)", each='time.sleep(0.05 * (not os.path.exists("go")))')
    cup = f"games = 8\ncapacity = 8\nmove_ms = 300\nbots = {json.dumps([bot, 'random'])}"
    process, tournament = cli.begin("tournament", "run", cli.write("cup.toml", cup))
    until(lambda: '"shot_fired"' in cli.run("audit", "export", f"{tournament}-8", code=None).stdout)
    return process, tournament


@pytest.mark.parametrize("cli", ["stack"], indirect=True)
def test_no_game_is_lost_on_time_through_a_kill_and_a_resume(cli):
    process, tournament = begin_with_a_short_limit(cli)
    process.kill()
    cli.write("go", "")
    cli.run("tournament", "resume", tournament)
    assert reasons(cli, tournament) == {"fleet_destroyed"}


@pytest.mark.parametrize("cli", ["embedded", "stack"], indirect=True)
def test_a_host_that_wakes_from_a_freeze_leaves_its_successor_alone(cli):
    first, tournament = begin_with_a_short_limit(cli)
    database = cli.folder / "home/arena.db"
    while True:
        first.send_signal(signal.SIGSTOP)
        if not (database.exists() and is_locked(database)):
            break
        first.send_signal(signal.SIGCONT)

    def moves():
        return len(cli.history(f"{tournament}-8"))

    frozen_at = moves()
    second = cli.spawn("tournament", "resume", tournament, "--json")
    until(lambda: moves() > frozen_at + 3)
    first.send_signal(signal.SIGCONT)
    assert first.wait(60) == 1
    cli.write("go", "")
    assert cli.finish(second)["games"] == 8 and reasons(cli, tournament) == {"fleet_destroyed"}


def is_locked(path):
    with closing(sqlite3.connect(path, timeout=0)) as database, suppress(sqlite3.OperationalError):
        database.execute("BEGIN IMMEDIATE")
        return False
    return True


@pytest.mark.parametrize("cli", ["stack"], indirect=True)
def test_many_built_ins_lose_nothing_through_ctrl_c_and_a_resume(cli):
    """The host takes longer to connect them all than a move may."""
    rules = 'rules = "single-cell:width=5,height=5,ships=3"'
    cup = cli.write(
        "cup.toml", f'format = "knockout"\n{rules}\ngames = 1\nmove_ms = 50\nbots = {["random"] * 40}'
    )
    process, tournament = cli.begin("tournament", "run", cup)
    until(lambda: '"shot_fired"' in cli.run("audit", "export", f"{tournament}-1", code=None).stdout)
    process.send_signal(signal.SIGINT)
    assert cli.finish(process, code=130)["status"] == "running"
    cli.run("tournament", "resume", tournament)
    assert reasons(cli, tournament) == {"fleet_destroyed"}
    with management(cli.env) as api:
        assert tournament not in api.get("/users").text + api.get("/queues?columns=name").text


@pytest.mark.parametrize("cli", ["stack"], indirect=True)
def test_a_stopped_tournament_takes_none_of_a_remote_bots_capacity(cli, arena):
    name, url = arena.register()
    hold = 'while prompt["game"].startswith("match") and not os.path.exists("go"): time.sleep(0.02)'
    cli.spawn("bot", "run", echo_bot(cli, "far", each=hold), "--url", url, log="far.log")
    stuck = echo_bot(
        cli, each='while shots and not os.path.exists("next"): open("reached", "w"); time.sleep(0.02)'
    )
    text = (
        f'rules = "{small_rules(cli)}"\ngames = 1\nmove_ms = 60000\nbots = {json.dumps([stuck, f"@{name}"])}'
    )
    process, stopped = cli.begin("tournament", "run", cli.write("cup.toml", text))
    until((cli.folder / "reached").exists)
    process.send_signal(signal.SIGINT)
    cli.finish(process, code=130)

    second, match = cli.begin("match", f"@{name}", "random", "--games", 1, "--move-ms", 60_000)
    until(lambda: f"{match}-1 starts" in (cli.folder / "far.log").read_text())
    third = cli.spawn("match", f"@{name}", "random", "--games", 1, "--rules", "small.toml", log="third.log")
    cli.write("next", "")
    resumed = cli.spawn("tournament", "resume", stopped, "--json", log="resumed.log")
    for log, words in (("resumed.log", f"waiting for @{name} to finish"), ("third.log", "online but busy")):
        until(lambda log=log, words=words: words in (cli.folder / log).read_text())
    assert cli.json("tournament", "status", stopped)["games"] == 0
    cli.write("go", "")
    assert (cli.finish(second)["games"], cli.finish(resumed)["games"], third.wait(60)) == (1, 1, 0)


def test_a_pause_lets_games_in_play_end_and_starts_no_more(cli):
    process, tournament = begin_until_the_gate(cli)
    assert cli.json("tournament", "pause", tournament)["status"] == "paused"
    cli.write("go", "")
    until(lambda: cli.json("tournament", "status", tournament)["games"] == 3)
    assert cli.json("tournament", "resume", tournament) == cli.finish(process)
    kinds = [line["type"] for line in verified(cli, tournament) if "tournament" in line]
    assert kinds[kinds.index("tournament_paused") :][:3] == [
        "tournament_paused",
        "game_recorded",
        "tournament_resumed",
    ]


def test_a_withdrawn_bot_forfeits_the_rest_unrated(cli):
    process, tournament = begin_until_the_gate(cli)
    assert "no bot named" in cli.error("tournament", "withdraw", tournament, "nobody")
    cli.run("tournament", "withdraw", tournament, "mine")
    report = cli.finish(process)
    mine = next(row for row in report["standings"] if row["bot"] == "mine")
    assert (report["games"], report["forfeited"], mine["forfeit_losses"], mine["withdrawn"]) == (
        2,
        4,
        4,
        True,
    )
    assert len(of_type(verified(cli, tournament), "game_forfeited")) == 3


def test_a_tournament_whose_runner_has_gone_can_be_cancelled(cli):
    process, tournament = begin_until_the_gate(cli)
    process.terminate()
    assert cli.finish(process, code=130)["status"] == "running"
    report = cli.json("tournament", "cancel", tournament)
    assert (report["status"], report["games"], report["playing"]) == ("cancelled", 2, 0)
    assert of_type(verified(cli, tournament), "game_finished")[-1]["reason"] == "aborted"
    assert "is cancelled" in cli.error("tournament", "pause", tournament)
    assert "gives no places" in cli.out("tournament", "status", tournament)
    assert "gives no places" in cli.error("contest", "gradebook", "--tournament", tournament)
    assert "no ladder ''" in cli.error("contest", "gradebook", "--ladder", "")


@pytest.mark.parametrize("kind", ['"swiss"\nrounds = 2', '"knockout"', '"gauntlet"'])
def test_each_format_is_forecast_played_verified_and_exported(cli, kind):
    bots = ["hunter", "random", "hunter", "random", "hunter"]
    cup = cli.write(
        "cup.toml", f'format = {kind}\nrules = ["{small_rules(cli)}", "salvo"]\ngames = 1\nbots = {bots}'
    )
    assert cli.json("tournament", "check", cup)["games"] == 8
    tournament = cli.out("tournament", "run", cup).partition(":")[0]
    standings = of_type(verified(cli, tournament), "tournament_finished")[0]["standings"]
    rows = list(csv.DictReader(io.StringIO(cli.out("tournament", "status", tournament, "--csv"))))
    assert [(row["bot"], 2 * float(row["points"])) for row in rows] == [
        (s["bot"], s["half_points"]) for s in standings
    ]
